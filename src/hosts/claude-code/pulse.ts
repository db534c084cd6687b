/* Claude Code does not restart a server that has died, and its errors name no cure. This file loads nothing, since it runs after each turn. */
const { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } = process.getBuiltinModule("node:fs");

const DEAD =
  "hardwon's server has stopped, so its hooks fail. Run /mcp and reconnect hardwon, or start Claude Code again.";
const folder = process.env.CLAUDE_PLUGIN_DATA && `${process.env.CLAUDE_PLUGIN_DATA}/servers`;

function isRunning(pid: string): boolean {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

/** Notes this server under the process id of its host, and forgets the hosts that are gone. */
export function noteServer(): void {
  if (!folder) return;
  try {
    mkdirSync(folder, { recursive: true });
    for (const host of readdirSync(folder)) if (!isRunning(host)) rmSync(`${folder}/${host}`, { force: true });
    writeFileSync(`${folder}/${process.ppid}`, String(process.pid));
  } catch {
    // It serves all the same.
  }
}

/** The hook that tells the user, once. */
function checkServer(): void {
  try {
    if (!folder || isRunning(readFileSync(`${folder}/${process.ppid}`, "utf8"))) return;
    rmSync(`${folder}/${process.ppid}`);
    console.log(JSON.stringify({ systemMessage: DEAD }));
  } catch {
    // There was no server, or the user has been told.
  }
}

if (process.argv[2] === "check") checkServer();
