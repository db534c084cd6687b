import { type ChildProcessWithoutNullStreams, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import type { Env } from "../store/home.ts";

/**
 * Every child carries this variable and hands it down. Hosts start shells in process groups of their own, and a
 * recorded process id can be reused, so this is the one sure sign that a process is a run's.
 */
const MARK = "HARDWON_CHILD";
const IS_WINDOWS = process.platform === "win32";
const GRACE_MS = 3000;
const POLL_MS = 50;

function environOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/environ`, "latin1");
  } catch {
    // It has just ended, or is another user's.
    return "";
  }
}

function processesOf(mark: string): number[] {
  if (IS_WINDOWS) return [];
  const entry = `${MARK}=${mark}/`;
  const pids = existsSync("/proc/self/environ")
    ? readdirSync("/proc").filter((name) => /^\d+$/.test(name) && environOf(name).includes(entry))
    : (spawnSync("ps", ["axeww", "-o", "pid=,command="], { encoding: "utf8", maxBuffer: 1 << 28 }).stdout ?? "")
        .split("\n")
        .filter((line) => line.includes(entry));
  return pids.map((line) => Number.parseInt(line, 10)).filter((pid) => pid !== process.pid);
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended by itself.
  }
}

function endTree(pid: number): void {
  if (IS_WINDOWS) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
  else signal(-pid, "SIGKILL");
}

/** Ends every process of a run (`RUN`), or of one child (`RUN/CHILD`): politely, and then not. */
export async function endProcesses(mark: string): Promise<void> {
  for (const name of ["SIGTERM", "SIGKILL"] as const) {
    const pids = processesOf(mark);
    if (pids.length === 0) return;
    for (const pid of pids) signal(pid, name);
    for (let waited = 0; waited < GRACE_MS && processesOf(mark).length > 0; waited += POLL_MS) await sleep(POLL_MS);
  }
}

export interface ProcessOptions {
  mark: string;
  cwd: string;
  env: Env;
  input: string;
  abort: AbortSignal;
  onLine(line: string, stream: "stdout" | "stderr"): void;
}

/** Runs a program to its end, and leaves nothing of it running. Throws the abort's reason if it was ended early. */
export async function runProcess(
  [program = "", ...args]: string[],
  { mark, cwd, env, input, abort, onLine }: ProcessOptions,
): Promise<number | null> {
  abort.throwIfAborted();
  // Detached, so that Ctrl-C reaches only this process, which then ends its children in order.
  const child = spawn(program, args, {
    cwd,
    env: { ...env, PWD: cwd, [MARK]: `${mark}/` },
    detached: !IS_WINDOWS,
  }) as ChildProcessWithoutNullStreams;
  child.stdin.on("error", () => {}).end(input);
  for (const stream of ["stdout", "stderr"] as const)
    createInterface({ input: child[stream] }).on("line", (line) => onLine(line, stream));
  const closed = new Promise((resolve) => child.once("close", resolve));
  const [exit = null]: (number | null)[] = await once(child, "exit", { signal: abort }).catch((error) => {
    if (!abort.aborted) throw error;
    return [];
  });
  await endProcesses(mark);
  if (child.pid && abort.aborted) endTree(child.pid);
  await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
  abort.throwIfAborted();
  return exit;
}
