/* The part of the benchmark that runs in a fresh process: `bun one-process.ts TASK DIRECTORY [SESSIONS]`. */
import { Bridge } from "../src/hosts/bridge.ts";
import { timed } from "./measure.ts";
import { failureAt, Synthetic } from "./synthetic.ts";

const [task, directory = "", sessions = "0"] = process.argv.slice(2);
const CALLS_A_SESSION = 100;

const bridge = new Bridge({ host: "opencode-1", directory, notify: () => {} });
const synthetic = new Synthetic(3);
let now = Date.now();
const newSession = (): { id: string } => ({ id: crypto.randomUUID() });

function handle(session: { id: string }): number {
  const result = synthetic.result(++now, directory);
  return timed(() => bridge.handle(session, { type: "result", result }));
}

function playSession(): { digest: number; results: number[] } {
  const session = newSession();
  bridge.handle(session, { type: "turn" });
  const digest = timed(() => bridge.handle(session, { type: "digest" }).text);
  const results = Array.from({ length: CALLS_A_SESSION }, () => handle(session));
  bridge.handle(session, { type: "idle" });
  return { digest, results };
}

function start(session: { id: string }, command: string): { ms: number; acted: boolean } {
  const action = { kind: "shell", command, exit: null } as const;
  let acted = false;
  const ms = timed(() => {
    const reply = bridge.handle(session, {
      type: "start",
      call: `call_${++now}`,
      tool: "bash",
      action,
      cwd: directory,
    });
    acted = reply.rewrite !== undefined;
  });
  return { ms, acted };
}

function startSession(): ReturnType<typeof start>[] {
  const session = newSession();
  return Array.from({ length: CALLS_A_SESSION }, () => start(session, synthetic.command()));
}

function fail(session: { id: string }, at: number): { ms: number; acted: boolean } {
  const { command, output } = failureAt(at);
  const result = {
    ...synthetic.result(++now, directory),
    tool: "bash",
    action: { kind: "shell", command, exit: 1 } as const,
    output,
  };
  let acted = false;
  const ms = timed(() => {
    acted = bridge.handle(session, { type: "result", result }).hint !== undefined;
  });
  return { ms, acted };
}

/** Half of the failures are those of the first five lessons, and no lesson answers the others. */
function failSession(): ReturnType<typeof fail>[] {
  const session = newSession();
  return Array.from({ length: CALLS_A_SESSION }, () => fail(session, synthetic.below(5) + 5000 * synthetic.below(2)));
}

function run(): object {
  if (task === "first-failure") return [fail(newSession(), 1)];
  if (task === "failures") return Array.from({ length: Number(sessions) }, failSession).flat();
  if (task === "first-start") return [start(newSession(), "npm run job0")];
  if (task === "starts") return Array.from({ length: Number(sessions) }, startSession).flat();
  if (task === "first-digest") return { ms: timed(() => bridge.handle(newSession(), { type: "digest" }).text) };
  if (task === "first-result") {
    // A failure, since only that looks for a lesson.
    const result = {
      ...synthetic.result(now, directory),
      action: { kind: "shell", command: "./deploy.sh", exit: 1 } as const,
      output: "Error: STAGE_1 is not set",
    };
    return { ms: timed(() => bridge.handle(newSession(), { type: "result", result })) };
  }
  if (task === "sessions") return Array.from({ length: Number(sessions) }, playSession);
  for (let played = 0; played < Number(sessions); played++) playSession();
  Bun.gc(true);
  return { heapMiB: process.memoryUsage().heapUsed / 2 ** 20 };
}

console.log(JSON.stringify(run()));
bridge.close();
