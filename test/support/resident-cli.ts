/*
 * Runs one command after another for `resident.ts`, with the command line's modules loaded once.
 * A request is a line on descriptor 3, and its exit code is a line on descriptor 4.
 */
import { readSync, writeSync } from "node:fs";
import { join } from "node:path";

const MAIN = join(import.meta.dir, "../../src/cli/main.ts");
const PATIENCE_MS = 60_000;

// Bun would go on giving the HOME that this process started with.
process.getBuiltinModule("node:os").homedir = () => process.env.HOME;

const chunk = Buffer.alloc(2 ** 16);

function nextRequest() {
  const parts = [];
  while (parts.at(-1)?.at(-1) !== 0x0a) {
    const length = readSync(3, chunk);
    if (length === 0) process.exit(0);
    parts.push(Buffer.from(chunk.subarray(0, length)));
  }
  return JSON.parse(Buffer.concat(parts).toString());
}

let commands = 0;
let origin = performance.timeOrigin;
let watchdog: ReturnType<typeof setTimeout>;

function begin() {
  const { args, cwd, env } = nextRequest();
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.argv = [process.execPath, MAIN, ...args];
  process.exitCode = 0;
  // `log` names its session by the start of its process.
  Object.defineProperty(performance, "timeOrigin", { value: ++origin, configurable: true });
  watchdog = setTimeout(() => process.kill(process.pid, "SIGKILL"), PATIENCE_MS).unref();
  // Under a new address, the entry point alone is evaluated again.
  import(`${MAIN}?${++commands}`);
}

// A command is over when a process of its own would have exited.
process.on("beforeExit", () => {
  clearTimeout(watchdog);
  writeSync(4, `${process.exitCode}\n`);
  setImmediate(begin);
});
begin();
