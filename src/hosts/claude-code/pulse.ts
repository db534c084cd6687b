/*
 * Once the server has died, Claude Code sends it no more hooks, and its errors name no cure. So the server leaves a file at the end of each
 * turn, and a hook beside it takes that away or tells the user. This runs after every turn, and so imports nothing.
 */
const { existsSync, rmSync, writeFileSync } = process.getBuiltinModule("node:fs");

const DEAD = "hardwon's server has stopped, so its hooks fail. Run: /mcp reconnect plugin:hardwon:hardwon";
const PATIENCE_MS = 3000;
/** Both processes are children of the host. */
const pulse = process.env.CLAUDE_PLUGIN_DATA && `${process.env.CLAUDE_PLUGIN_DATA}/pulse-${process.ppid}`;

export function beat(): void {
  if (pulse) writeFileSync(pulse, "");
}

async function check(file: string): Promise<void> {
  const told = `${file}.told`;
  for (const end = Date.now() + PATIENCE_MS; !existsSync(file); await Bun.sleep(5)) {
    if (existsSync(told)) return;
    if (Date.now() < end) continue;
    writeFileSync(told, "");
    return console.log(JSON.stringify({ systemMessage: DEAD }));
  }
  for (const one of [file, told]) rmSync(one, { force: true });
}

if (pulse && process.argv[2] === "check") void check(pulse);
