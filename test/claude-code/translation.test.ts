import { expect, test } from "bun:test";
import { basename, dirname, join } from "node:path";
import { signsOfLife } from "../../src/hosts/signs-of-life.ts";
import { play, repair } from "../support/play.ts";
import { git, sandbox, writeFiles } from "../support/sandbox.ts";
import { plugin, trace } from "./support.ts";

async function replay(box, payloads) {
  using send = plugin(box);
  const outputs = [];
  for (const payload of payloads) outputs.push(await send(payload));
  expect(signsOfLife(box.home).read("claude-code").fault).toBeUndefined();
  const evidence = box.json("evidence");
  const results = Object.fromEntries(evidence.filter(({ ev }) => ev === "tool_result").map((one) => [one.call, one]));
  return { outputs, evidence, results };
}
const bash = (hook_event_name, tool_use_id, command, rest = {}) => ({
  hook_event_name,
  tool_name: "Bash",
  tool_use_id,
  tool_input: { command, timeout: 5000 },
  ...rest,
});
const FAILED = { error: "Exit code 1\nError: STAGE is not set" };
function boxWithLesson(how) {
  const box = sandbox();
  const hang = [{ shell: "./check.sh", exit: null, output: "started" }, { shell: "CI=1 ./check.sh" }];
  // This error names no fact, so the rewrite does not depend on the machine.
  const fix = [{ shell: "./deploy.sh", exit: 1, output: "Error: bad STAGE" }, { shell: "STAGE=1 ./deploy.sh" }];
  play(box, { stop: hang, rewrite: fix }[how] ?? repair("STAGE"));
  box.json("memory", "approve", box.json("memory", "list", "--state", "proposed")[0].id, "--as", how);
  return box;
}

test("a recorded session gives its failures, repair, directories, timeout, background command and subagent", async () => {
  const box = sandbox();
  const payloads = trace("hooks-tools.jsonl", box);
  const save = (call, field, text) => {
    const path = payloads.find((one) => one.tool_use_id === call).tool_response[field];
    writeFiles(dirname(path), { [basename(path)]: text });
  };
  save("toolu_16", "backgroundOutputPath", "Error: the port is taken\n\n[exited with code 4]\n");
  const { results, evidence, outputs } = await replay(box, payloads);
  const session = payloads[0].session_id;
  expect(results).toMatchObject({
    toolu_2: { status: "FAIL", output_summary: "Error: environment variable LEDGER_DSN is not set" },
    toolu_3: { status: "PASS" },
    toolu_7: { cmd: "pwd", dir: "sub" },
    toolu_15: { status: "UNKNOWN", warning: "timeout" },
    toolu_16: { status: "FAIL", output_summary: "Error: the port is taken" },
    toolu_18: { status: "FAIL", input: "missing" },
    toolu_21: { status: "PASS", input: "a.txt" },
    toolu_26: { status: "FAIL", sid: `${session}/a1cd1804412c64aff` },
  });
  // `cd sub` began at the root, a `grep` that finds nothing is no failure, and a timeout is not counted again at its end.
  expect([results.toolu_6.dir, results.toolu_5.fingerprint]).toEqual([undefined, undefined]);
  for (const id of ["toolu_15", "toolu_16"])
    expect(evidence.filter(({ ev, call }) => ev === "tool_result" && call.startsWith(id))).toHaveLength(1);
  expect(evidence.filter(({ ev }) => ev === "session_convergence")).toMatchObject([{ sid: session, turns: 1 }]);
  expect(outputs.at(-1).systemMessage).toContain("1 draft waiting for review");
});

test("a failure in front of `&& grep` is a failure, though the host calls it a success", async () => {
  const box = sandbox();
  const { results } = await replay(box, trace("hooks-exits.jsonl", box));
  expect(results.toolu_4).toMatchObject({ status: "FAIL", output_summary: expect.stringContaining("LEDGER_DSN") });
  expect(results.toolu_1).toMatchObject({ warning: "timeout" });
  expect(results.toolu_2.fingerprint).toBeUndefined();
});

test("the end of a batch adds an edit that did not match and the refusals, and nothing twice", async () => {
  const box = sandbox();
  const { evidence } = await replay(box, trace("hooks-batches.jsonl", box));
  expect(evidence.filter(({ ev }) => ev === "tool_result")).toMatchObject([
    { call: "toolu_1", status: "FAIL" },
    { call: "toolu_3", output_summary: "aborted" },
    { call: "toolu_4", output_summary: "aborted" },
    { call: "toolu_7", status: "FAIL", output_summary: "String to replace not found in file." },
  ]);
});

test("a verdict at the end of a long output is read from the file that the host saved", async () => {
  const box = sandbox();
  const noise = "compiling a module\n".repeat(60_000);
  writeFiles(box.user, {
    "out.txt": `${noise}FAILED tests/test_a.py::test_x - assert 1 == 2\n=== 1 failed, 2 passed in 0.1s ===\n`,
  });
  const tool_response = { stdout: noise.slice(0, 30_000), persistedOutputPath: join(box.user, "out.txt") };
  const { results } = await replay(box, [bash("PostToolUse", "c", "pytest | cat", { tool_response })]);
  expect(results.c.status).toBe("FAIL");
});

test("a call in a worktree that the session entered has that worktree as its root", async () => {
  const box = sandbox();
  git(box.project, "worktree", "add", ".claude/worktrees/fix");
  const cwd = join(box.project, ".claude/worktrees/fix");
  const { results } = await replay(box, [bash("PostToolUseFailure", "c", "./deploy.sh", { ...FAILED, cwd })]);
  expect(results.c).toMatchObject({ status: "FAIL" });
  expect(results.c.dir).toBeUndefined();
});

test("a hint goes to the model, and a line to the user; an interrupted call gets neither", async () => {
  using send = plugin(boxWithLesson("hint"));
  expect(await send(bash("PostToolUseFailure", "a", "./deploy.sh", { ...FAILED, is_interrupt: true }))).toEqual({});
  expect(await send(bash("PostToolUseFailure", "b", "./deploy.sh", FAILED))).toEqual({
    systemMessage: expect.stringMatching(/^hardwon: hinted: .*STAGE=1/),
    hookSpecificOutput: {
      hookEventName: "PostToolUseFailure",
      additionalContext: expect.stringContaining("<hardwon-hint>"),
    },
  });
});

test("a rewrite keeps the call's other input and decides no permission, and the user is told once it has run", async () => {
  const box = sandbox();
  const lesson =
    "- { id: stage, say: Set it., before: { command: ./deploy.sh }, do: rewrite, becomes: STAGE=1 ./deploy.sh }";
  await Bun.write(`${box.user}/stage.yaml`, lesson);
  box.json("lessons", "add", `${box.user}/stage.yaml`);
  using send = plugin(box);
  expect(await send(bash("PreToolUse", "a", "./deploy.sh"))).toEqual({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      updatedInput: { command: "STAGE=1 ./deploy.sh", timeout: 5000 },
    },
  });
  expect(await send(bash("PostToolUse", "a", "STAGE=1 ./deploy.sh", { tool_response: { stdout: "ok" } }))).toEqual({
    systemMessage: "hardwon: rewrote the command as `STAGE=1 ./deploy.sh`",
    hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: expect.stringContaining("This ran as") },
  });
});

test("an edit that had no hook before it, as under an older install, is not recorded as refused", async () => {
  const box = sandbox();
  await Bun.write(`${box.user}/gen.yaml`, "- { id: gen, say: Leave it., before: { edit: gen/** }, do: refuse }");
  box.json("lessons", "add", `${box.user}/gen.yaml`);
  const write = { tool_name: "Write", tool_use_id: "a", tool_input: { file_path: "gen/a.ts" }, tool_response: {} };
  const { evidence } = await replay(box, [{ hook_event_name: "PostToolUse", ...write }, { hook_event_name: "Stop" }]);
  expect(evidence.map(({ ev }) => ev)).not.toContain("call_stopped");
});

test("a stop denies the call once", async () => {
  using send = plugin(boxWithLesson("stop"));
  expect(await send(bash("PreToolUse", "a", "./check.sh"))).toMatchObject({
    systemMessage: expect.stringContaining("stopped the command"),
    hookSpecificOutput: { permissionDecision: "deny", permissionDecisionReason: expect.stringContaining("CI=1") },
  });
  expect(await send(bash("PreToolUse", "b", "./check.sh"))).toEqual({});
});

test("the handoff is plain text, and nothing if there is none", async () => {
  using send = plugin(sandbox());
  expect(await send({ hook_event_name: "PreCompact" })).toBe("");
  await send(bash("PostToolUseFailure", "a", "make test", { error: "Exit code 2\nmake: *** [test] Error 1" }));
  expect(await send({ hook_event_name: "PreCompact" })).toMatch(/^Keep these.*\n- still failing: `make test`/);
});

test("the digest leaves out CLAUDE.md's block, and AGENTS.md's only if that is imported", async () => {
  const box = sandbox();
  for (const file of ["AGENTS.md", "CLAUDE.md"]) {
    const { id } = box.json("memory", "add", "--type", "preference", "--scope", "tools", `Stands in ${file}`);
    box.json("memory", "share", id, "--to", join(box.project, file));
  }
  const block = await Bun.file(join(box.project, "CLAUDE.md")).text();
  using send = plugin(box);
  const digestWith = async (line) => {
    writeFiles(box.project, { "CLAUDE.md": `${line}\n${block}` });
    const output = await send({ hook_event_name: "SessionStart", source: "startup", session_id: line });
    return output.hookSpecificOutput?.additionalContext.match(/Stands in \S+/g) ?? [];
  };
  for (const line of ["See AGENTS.md", "Write `x @AGENTS.md y` to import it", "@docs/AGENTS.md"])
    expect(await digestWith(line)).toEqual(["Stands in AGENTS.md"]);
  for (const line of ["@AGENTS.md", "\ufeff@AGENTS.md\r", "Read @./AGENTS.md first"])
    expect(await digestWith(line)).toEqual([]);
});

test("a payload that cannot be read is a fault, which a command hook does not clear", async () => {
  const box = sandbox();
  using server = plugin(box);
  await server({ hook_event_name: "UserPromptSubmit", prompt: "go" });
  expect(await server({ hook_event_name: "Stop", session_id: "" })).toEqual({
    systemMessage: expect.stringContaining("your tools are not affected"),
  });
  const { fault, loaded } = signsOfLife(box.home).read("claude-code");
  using command = plugin(box, { oneShot: true });
  await command({ hook_event_name: "Stop" });
  expect(signsOfLife(box.home).read("claude-code")).toMatchObject({ fault, loaded });
  expect(fault.message).toContain("session_id");
});
