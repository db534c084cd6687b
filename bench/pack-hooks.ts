import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { launch } from "../src/hosts/hooks/launch.ts";
import { bundleBuilt, type Figure, inPairs, ratio, timed } from "./measure.ts";
import { enablePacks, open } from "./stores.ts";

const PAIRS = 31;
const LINE = "git status --short && npm test -- cart 2>&1 | tail -20";
const RED = "FAIL src/cart.test.ts > rounds the total\nAssertionError: expected 10.01 to be 10\nTests  1 failed (1)";

const event = (name: string, command: string, rest = {}) => ({
  hook_event_name: name,
  tool_name: "Bash",
  tool_input: { command },
  ...rest,
});
const WALL = event("PostToolUseFailure", "cd web && npm test", {
  error: "Exit code 1\nbash: line 1: cd: web: No such file or directory",
});
const EVENTS = {
  "before a call": event("PreToolUse", LINE),
  "after a passing call": event("PostToolUse", LINE, { tool_response: { stdout: "Tests  4 passed (4)", stderr: "" } }),
  "after a failing test": event("PostToolUseFailure", "npm test", { error: `Exit code 1\n${RED}` }),
  "after a wall that a pack answers": WALL,
};

function makeProject(home: string): void {
  mkdirSync(join(home, "project/web"), { recursive: true });
  writeFileSync(join(home, "project/web/package.json"), '{"scripts": {"test": "vitest run"}}');
  execFileSync("git", ["init", "--quiet"], { cwd: join(home, "project") });
  open(home).close();
}

/** One hook of a new session, in a process of its own. Gives what it printed. */
function hook(home: string, payload: object): string {
  const { command, args } = launch("claude-code", "hook");
  const project = join(home, "project");
  const env = { PATH: process.env.PATH, SHELL: "/bin/bash", HOME: home, HARDWON_HOME: join(home, "store") };
  const ids = { session_id: crypto.randomUUID(), tool_use_id: "call_1", cwd: join(project, "web") };
  const input = JSON.stringify({ ...ids, ...payload });
  return execFileSync(command, args, {
    cwd: project,
    env: { ...env, CLAUDE_PROJECT_DIR: project },
    input,
    encoding: "utf8",
  });
}

export async function packHooks(scratch: string): Promise<Figure[]> {
  const [all, none] = [join(scratch, "all"), join(scratch, "none")];
  for (const home of [all, none]) makeProject(home);
  enablePacks(all, { rewrites: true });
  for (const home of [all, none]) {
    hook(home, WALL);
    await bundleBuilt(home);
    if (hook(home, WALL).includes("additionalContext") !== (home === all))
      throw new Error("The wall must be answered with the packs enabled, and only then.");
  }
  const figures: Figure[] = [];
  for (const [when, payload] of Object.entries(EVENTS)) {
    const time = (home: string) => (): number => timed(() => hook(home, payload));
    const pairs = await inPairs(PAIRS, time(all), time(none));
    figures.push(ratio(`a hook ${when}: every pack / none`, pairs, "ms", { atMost: 1.2 }));
  }
  return figures;
}
