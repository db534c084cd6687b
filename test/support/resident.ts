import { execFileSync, spawn } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, readSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Both ends of a pipe that blocks, so that a test need not await its commands. */
function pipe(path: string) {
  execFileSync("mkfifo", [path]);
  // Opening one end waits for the other, unless something holds both.
  const both = openSync(path, "r+");
  const ends = { read: openSync(path, "r"), write: openSync(path, "w") };
  closeSync(both);
  return ends;
}

function start() {
  const folder = mkdtempSync(join(tmpdir(), "resident-"));
  const [requests, replies] = ["requests", "replies"].map((name) => pipe(join(folder, name)));
  const outputs = ["stdout", "stderr"].map((name) => join(folder, name));
  const theirs = [...outputs.map((path) => openSync(path, "a")), requests.read, replies.write];
  spawn(process.execPath, [join(import.meta.dir, "resident-cli.ts")], {
    cwd: folder,
    env: { ...process.env, HOME: folder },
    stdio: ["ignore", ...theirs],
  }).unref();
  for (const descriptor of theirs) closeSync(descriptor);
  return { requests: requests.write, replies: replies.read, outputs };
}

function take(path: string) {
  const text = readFileSync(path, "utf8");
  truncateSync(path);
  return text;
}

let resident: ReturnType<typeof start> | undefined;

/**
 * Runs the real command in a process that stays for the next one, and ends with this one. It is not the test's own
 * process, so a command shares no locks, timers, directory or environment with its test.
 */
export function runResident(args: string[], cwd: string, env) {
  const isNew = !resident;
  resident ??= start();
  const { requests, replies, outputs } = resident;
  const forget = () => {
    resident = undefined;
    for (const descriptor of [requests, replies]) closeSync(descriptor);
  };
  try {
    writeFileSync(requests, `${JSON.stringify({ args, cwd, env })}\n`);
  } catch (error) {
    if (error.code !== "EPIPE" || isNew) throw error;
    // Bun ends the processes that are left when a test times out.
    forget();
    return runResident(args, cwd, env);
  }
  const reply = Buffer.alloc(16);
  const length = readSync(replies, reply);
  const [stdout, stderr] = outputs.map(take);
  if (length > 0) return { status: Number(reply.toString("utf8", 0, length)), stdout, stderr };
  forget();
  throw new Error(`The process ended during hardwon ${args.join(" ")}: ${stderr}${stdout}`);
}
