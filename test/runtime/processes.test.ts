import { expect, test } from "bun:test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { Engine } from "../../src/runtime/engine.ts";
import { DAY_MS } from "../../src/store/clock.ts";
import { shortHash } from "../../src/store/hash.ts";
import { readRecords } from "../../src/store/log.ts";
import { purge } from "../../src/store/purge.ts";
import { fails, resultOf } from "../lessons/calls.ts";
import { liveEngine } from "../lessons/live.ts";
import { sandbox, tempFolder } from "../support/sandbox.ts";

const FAILURE = fails("./run.sh", "Error: DB_URL is not set");
const FIX = "DB_URL=local ./run.sh";

/** Hooks that run as commands: each event has an engine of its own. */
function oneShots(options = {}) {
  const box = sandbox({ project: tempFolder() });
  function within(work) {
    const engine = new Engine(box.open({ hosted: true, ...options }), "live");
    try {
      return work(engine);
    } finally {
      engine.close();
    }
  }
  let now = Date.now();
  function send(event, id = "s", parent = undefined) {
    now += 1000;
    return within((engine) => engine.handle({ at: now, ...event, session: { id, parent, root: "/project" } }));
  }
  const folder = within(({ store }) => store.project.folder);
  return {
    box,
    within,
    send,
    start: (call) => send({ type: "start", call, tool: "bash", action: { kind: "other" }, cwd: "/project" }),
    end: (call, made, more = {}) =>
      send({ type: "result", result: { ...resultOf(made, 0), call, started: now + 1000, ended: now + 1000 }, ...more }),
    state: (id = "s") => within((engine) => engine.sessions.open({ id }, now).catchUp()),
    drafts: () => within(({ store }) => store.memories.project.index.drafts()),
    file: (type, id = "s") => join(folder, "sessions", `${shortHash(id)}.${type}`),
  };
}

test("8 processes that report to one session at once lose nothing, though 3 of them are killed", async () => {
  const { box, state, file } = oneShots();
  const names = ["alpha", "bravo", "carol", "delta", "echo", "golf", "hotel", "india"];
  const CALLS = 60;
  const reporters = names.map((name, n) => {
    const killAfter = n < 3 ? 10 * (n + 1) : undefined;
    const args = [join(import.meta.dir, "reporter.ts"), name, String(killAfter ? 1e6 : CALLS)];
    const child = spawn(process.execPath, args, { cwd: box.project, env: box.env });
    const reporter = { child, out: "", warnings: "", ready: once(child.stdout, "data"), closed: once(child, "close") };
    child.stderr.on("data", (text) => (reporter.warnings += text));
    child.stdout.on("data", (text) => {
      reporter.out += text;
      if (killAfter && reporter.out.includes(`-${killAfter}\n`)) child.kill("SIGKILL");
    });
    return reporter;
  });
  await Promise.all(reporters.map(({ ready }) => ready));
  for (const { child } of reporters) child.stdin.end();
  const ends = await Promise.all(reporters.map(({ closed }) => closed));
  expect(ends.map(([code, signal]) => signal ?? code)).toEqual(["SIGKILL", "SIGKILL", "SIGKILL", 0, 0, 0, 0, 0]);
  expect(reporters.map(({ warnings }) => warnings).join("")).toBe("");

  const handled = reporters.flatMap(({ out }) => out.trim().split("\n").slice(1));
  const entries = [...readRecords(file("logfmt", "shared"))].flatMap(({ fields }) => fields?.entry ?? []);
  const logged = entries.map((entry) => JSON.parse(entry).reading.call);
  const evidence = box.json("evidence", "--ev", "tool_result").map(({ call }) => call);
  for (const calls of [logged, evidence]) {
    expect(handled.filter((call) => !calls.includes(call))).toEqual([]);
    expect(new Set(calls).size).toBe(calls.length);
    // A killed process may have written the call that it was in.
    expect(calls.length).toBeLessThanOrEqual(handled.length + 3);
  }
  const session = state("shared");
  expect(session).toMatchObject({ calls: logged.length, failures: logged.length });
  expect(new Set(session.open.map(({ subject }) => subject))).toEqual(new Set(names.map((name) => `./${name}.sh`)));
  rmSync(file("json", "shared"));
  expect(state("shared")).toEqual(session);
});

test("of two hosts on one session, the older overwrites nothing when it closes last", () => {
  const { box, state, drafts, end } = oneShots();
  const [older, newer] = [liveEngine({ box }), liveEngine({ box })];
  older.feed("s", ...Array(150).fill("ls"));
  newer.feed("s", ...Array(150).fill("ls"), FAILURE);
  newer.engine.close();
  older.engine.close();
  expect(state()).toMatchObject({ calls: 301, failures: 1 });
  end("fix", FIX);
  expect(drafts()).toHaveLength(1);
});

test("a process acts only on its own entries", () => {
  const { box } = oneShots();
  using one = liveEngine({ box });
  using other = liveEngine({ box });
  other.feed("s", "ls");
  one.feed("s", FAILURE, FIX);
  other.feed("s", "ls");
  expect([one.evidence("tool_result").length, one.evidence("t1_evidence").length]).toEqual([4, 1]);
});

test.each([
  ["follows the failure", ["+a", "a", "+b", "b"], 1],
  ["was in flight with it", ["+a", "+b", "a", "b"], 0],
  ["is of the same reply", ["reply", "+a", "a", "+b", "b"], 0],
  ["is of the next reply", ["reply", "+a", "a", "reply", "+b", "b"], 1],
])("with a process for each event, a call that %s", (_, events, expected) => {
  const { send, start, end, drafts } = oneShots();
  for (const event of events) {
    if (event === "reply") send({ type: "batch" });
    else if (event.startsWith("+")) start(event.slice(1));
    else end(event, event === "a" ? FAILURE : FIX);
  }
  expect(drafts()).toHaveLength(expected);
});

test("a result that a host reports again counts once, and one that never started not at all", () => {
  const { start, end, state } = oneShots();
  start("a");
  for (const call of ["a", "a", "copied"]) end(call, FAILURE, { ifStarted: true });
  expect(state().calls).toBe(1);
});

test("a hint that one process gave is judged by another", () => {
  const { box, end, drafts } = oneShots();
  end("a", FAILURE);
  end("b", FIX);
  box.json("memory", "approve", drafts()[0].id);
  expect(end("c", FAILURE).text).toContain("DB_URL=local");
  end("d", FIX);
  expect(box.json("evidence", "--ev", "hint_outcome")).toMatchObject([{ result: "worked" }]);
});

test("the user hears of waiting drafts once a day, whichever process ends the turn", () => {
  const { send, end } = oneShots();
  end("a", FAILURE);
  end("b", FIX);
  const told = (more) => send({ type: "idle", ...more }).notices.map(({ topic }) => topic);
  expect([told(), told(), told({ at: Date.now() + 2 * DAY_MS })]).toEqual([["drafts"], [], ["drafts"]]);
});

test("a subagent's subagent works for the root session, in events that name no parent too", () => {
  const { send, state } = oneShots();
  send({ type: "parent" }, "child", "root");
  send({ type: "parent" }, "grandchild", "child");
  send({ type: "turn" }, "grandchild");
  expect(state("grandchild")).toMatchObject({ parent: "root", turns: 1 });
});

test("a torn line, and a checkpoint that is damaged, cost no other call", () => {
  const { end, file, drafts } = oneShots();
  end("a", FAILURE);
  appendFileSync(file("logfmt"), 'v=1 entry="{\\"type');
  appendFileSync(file("json"), "{ not JSON");
  end("b", FIX);
  expect(drafts()).toHaveLength(1);
});

test("a command line too long for a line of the log is still counted", () => {
  const { end, state } = oneShots();
  end(
    "a",
    fails(Array.from({ length: 2000 }, (_, n) => `./step${n}.sh "${'\\"'.repeat(40)}"`).join("; "), "Error: no"),
  );
  expect(state().calls).toBe(1);
});

test.each(["result", "reading", "failure"])("purging %j, a word of the log's own, breaks no entry", (word) => {
  const { box, end, state, file } = oneShots();
  end("a", fails(`./run.sh ${word}`, "Error: DB_URL is not set"));
  purge(box.home, word, { apply: true });
  rmSync(file("json"));
  expect(state().open).toMatchObject([{ subject: `./run.sh ${"*".repeat(word.length)}` }]);
});

test("a session's log expires with the evidence", () => {
  const { send, file } = oneShots({ settings: { retentionDays: 7 } });
  send({ type: "turn" }, "old");
  const then = new Date(Date.now() - 8 * DAY_MS);
  utimesSync(file("logfmt", "old"), then, then);
  send({ type: "idle" });
  expect([existsSync(file("logfmt", "old")), existsSync(file("logfmt"))]).toEqual([false, true]);
});
