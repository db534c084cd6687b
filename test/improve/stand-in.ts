/*
 * Stands in for pi, as far as `improve` can tell: it takes a prompt on stdin, runs the shell commands that the test
 * replies with, and prints the JSON lines that pi's `Headless` reads. `test/hosts/improve.test.ts` runs the real hosts.
 */
const prompt = await Bun.stdin.text();
const rules = Bun.file("AGENTS.md");
const system = (await rules.exists()) ? await rules.text() : "";
const print = (line) => console.log(JSON.stringify(line));

for (let calls = 0; ; calls++) {
  const body = JSON.stringify({ system, text: `${system}\n${prompt}`, calls });
  const { say, shell, usd = 0.01 } = await (await fetch(process.env.SCRIPT_URL, { method: "POST", body })).json();
  print({ type: "message_end", message: { role: "assistant", content: say ?? "", usage: { cost: { total: usd } } } });
  if (!shell) break;

  const call = { toolCallId: `call-${calls}`, toolName: "bash" };
  print({ type: "tool_execution_start", ...call, args: { command: shell } });
  const { stdout, stderr, exitCode } = Bun.spawnSync(["sh", "-c", shell]);
  const content = `${stdout}${stderr}${exitCode ? `\n\nCommand exited with code ${exitCode}` : ""}`;
  print({ type: "tool_execution_end", ...call, result: { content }, isError: exitCode !== 0 });
}
