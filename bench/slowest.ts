/* Plays sessions in a fresh process, and prints the hook or tool that took the most CPU: `bun slowest.ts DIRECTORY [TEXT-TO-PURGE]`. */
import { join } from "node:path";
import { Bridge } from "../src/hosts/bridge.ts";
import type { Happening } from "../src/runtime/events.ts";
import { Synthetic } from "./synthetic.ts";

const [directory = "", secret] = process.argv.slice(2);
const SESSIONS = 3;

const faults: string[] = [];
const bridge = new Bridge({
  host: "opencode-1",
  directory,
  notify: (text, level) => level === "warning" && faults.push(text),
});
const synthetic = new Synthetic(process.pid);
let slowest = { ms: 0, what: "" };

function playSession(): void {
  const session = { id: crypto.randomUUID() };
  const tool = (name: string, input: object): Happening => ({ type: "tool", name, input });
  const action = { kind: "shell", command: "./deploy.sh", exit: 1 } as const;
  const failure = { ...synthetic.result(Date.now(), directory), action, output: "Error: STAGE_1 is not set" };
  const happenings: Happening[] = [
    { type: "turn" },
    { type: "digest" },
    { type: "start", call: failure.call, tool: "bash", action, cwd: directory },
    { type: "result", result: failure },
    ...Array.from(
      { length: 10 },
      (): Happening => ({ type: "result", result: synthetic.result(Date.now(), directory) }),
    ),
    tool("memory_recall", {}),
    tool("memory_recall", { query: synthetic.words(2) }),
    tool("memory_remember", { content: synthetic.words(12) }),
    tool("harden", {}),
    { type: "compaction" },
    { type: "idle" },
  ];
  for (const happening of happenings) {
    const before = process.cpuUsage();
    bridge.handle(session, happening);
    const { user, system } = process.cpuUsage(before);
    const ms = (user + system) / 1000;
    if (ms > slowest.ms) slowest = { ms, what: happening.type === "tool" ? happening.name : happening.type };
  }
}

const command = [process.execPath, join(import.meta.dir, "../src/cli/main.ts"), "purge", secret ?? "", "--yes"];
const purge = secret ? Bun.spawn(command, { cwd: directory, stdout: "ignore" }) : undefined;
while (purge?.exitCode === null) {
  playSession();
  await Bun.sleep(100);
}
for (let played = 0; played < SESSIONS; played++) playSession();
bridge.close();
if (purge?.exitCode || faults.length > 0) throw new Error(`A hook or the purge failed: ${faults.join("; ")}`);
console.log(JSON.stringify(slowest));
