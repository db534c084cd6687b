import { expect, test } from "bun:test";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { receiveShared } from "../../src/lessons/team/receive.ts";
import { encodeEntry } from "../../src/memory/journal-format.ts";
import { Engine } from "../../src/runtime/engine.ts";
import { SLICE_LINES } from "../../src/store/catch-up.ts";
import { DAY_MS, isoDay, isoTime } from "../../src/store/clock.ts";
import { journalLock, takeLock } from "../../src/store/lock.ts";
import { encodeLine } from "../../src/store/log.ts";
import { purge } from "../../src/store/purge.ts";
import { add, body, journalPath, plainSandbox } from "../memory/support.ts";
import { filesIn, writeFiles } from "../support/sandbox.ts";

const ts = isoTime(Date.now());
const times = (length, make) => Array.from({ length }, (_, at) => make(at));
const made = (id) => ({ id, standing: { state: "active" }, body: body(`fact ${id}`) });
const operation = (op, effects) => encodeEntry({ op, ts, action: "import", actor: "import", effects });

function host() {
  const machine = plainSandbox();
  const store = machine.open({ hosted: true });
  const engine = new Engine(store, "live");
  const { folder } = store.project;
  mkdirSync(join(folder, "evidence"), { recursive: true });
  const send = (type, more) =>
    engine.handle({ type, at: Date.now(), session: { id: "s", root: machine.project }, ...more }).text;
  const tool = (name, input = {}) => send("tool", { name, input });
  const append = (name, text) => appendFileSync(join(folder, name), text);
  const evidence = (daysAgo, lines) =>
    append(
      `evidence/${isoDay(Date.now() - daysAgo * DAY_MS)}.logfmt`,
      encodeLine({ ts, ev: "tool_result", sid: "old" }).repeat(lines),
    );
  return { machine, store, folder, send, tool, append, evidence };
}

/** Calls `ask` until it gives something, and gives that with the number of calls. */
function until(ask) {
  for (let calls = 1; calls < 50; calls++) {
    const answer = ask();
    if (answer) return { answer, calls };
  }
  throw new Error("It never caught up.");
}

test("hooks index a long journal in slices, never serve what a later line withdraws, and need no tally for a digest", () => {
  const { store, send, tool, append } = host();
  append("journal.logfmt", operation("first", [{ ...made("old"), body: body("Use yarn", { type: "preference" }) }]));
  append(
    "journal.logfmt",
    operation(
      "many",
      times(700, (at) => made(`m${at}`)),
    ),
  );
  append("journal.logfmt", operation("last", [{ id: "old", standing: { state: "deleted" } }]));
  append("tally.logfmt", encodeLine({ ts, ev: "strike", error: "e", sid: "a" }).repeat(6 * SLICE_LINES));
  expect(tool("memory_remember", { content: "Use pnpm" })).toStartWith(
    "Nothing was read or stored. hardwon is still indexing",
  );
  expect(store.memories.find("old")).toBeUndefined();
  const { answer, calls } = until(() => send("digest"));
  expect(calls).toBeGreaterThan(2);
  expect(answer).toContain("fact m699");
  expect(answer).not.toContain("yarn");
  expect(tool("memory_recall", { query: "m5" })).toMatch(/^Counts may be too low.*fact m5/s);
  until(() => !tool("memory_recall").includes("still indexing"));
  expect([store.memories.project.index.total("active"), store.strikes("e").count]).toEqual([700, 6 * SLICE_LINES]);
  expect(send("digest")).toBe(answer);
});

test("a long operation that is torn, or is there twice, counts as it does in one reading", () => {
  const { store, send, append } = host();
  const torn = operation(
    "torn",
    times(400, (at) => made(`t${at}`)),
  );
  const whole = operation(
    "whole",
    times(400, (at) => made(`w${at}`)),
  );
  append(
    "journal.logfmt",
    `${torn.slice(0, -20)}\n${whole}${operation("gone", [{ id: "w399", standing: { state: "deleted" } }])}${whole}`,
  );
  until(() => send("digest"));
  expect(store.memories.project.index.total("active")).toBe(399);
  expect(store.memories.project.cache.damage()).toEqual([{ name: "journal.logfmt", damaged: 1 }]);
});

test("a session that starts during another process's rebuild gets its digest afterwards", () => {
  const { machine, folder, send, append } = host();
  using other = machine.open();
  other.memories.project.cache.sync();
  const rebuilder = new DatabaseSync(join(folder, "index.sqlite"));
  rebuilder.exec("BEGIN IMMEDIATE");
  append("journal.logfmt", operation("one", [made("m1")]));
  expect(send("digest")).toBe("");
  rebuilder.close();
  expect(send("digest")).toContain("fact m1");
});

test("harden says that it is still indexing, and answers once it has all the evidence", () => {
  const { tool, evidence } = host();
  evidence(1, 3 * SLICE_LINES);
  expect(tool("harden")).toContain("still indexing");
  expect(until(() => tool("harden") === "No error needs hardening.").calls).toBeGreaterThan(1);
});

test("the sweep removes the rows of expired evidence in slices, and keeps the index", () => {
  const { store, folder, send, evidence } = host();
  evidence(200, 2 * SLICE_LINES);
  evidence(1, 3 * SLICE_LINES);
  const rows = () => store.evidenceIndex.cache.count("lines WHERE sid = 'old'");
  expect(rows()).toBe(5 * SLICE_LINES);
  const { ino } = statSync(join(folder, "evidence.sqlite"));
  const left = times(3, () => send("idle") ?? rows());
  expect(left).toEqual([4, 3, 3].map((slices) => slices * SLICE_LINES));
  expect(statSync(join(folder, "evidence.sqlite")).ino).toBe(ino);
});

test("a purge with no match changes nothing, and takes no lock", () => {
  const { machine, store, folder } = host();
  add(store, "kept");
  store.close();
  const before = filesIn(machine.home);
  const release = takeLock(journalLock(folder), 0);
  expect(purge(machine.home, "nowhere-at-all", { apply: true })).toEqual({ files: 0, occurrences: 0 });
  release();
  expect(filesIn(machine.home)).toEqual(before);
});

test("a purge deletes only the index that holds the text, even if no file does any more", () => {
  const { machine, store, folder, append } = host();
  add(store, "kept");
  append("evidence/2020-01-01.logfmt", encodeLine({ ts, ev: "tool_result", sid: "s", cmd: "zebra-quartz" }));
  store.evidenceIndex.cache.sync();
  store.close();
  rmSync(join(folder, "evidence/2020-01-01.logfmt"));
  purge(machine.home, "zebra-quartz", { apply: true });
  expect(["index.sqlite", "evidence.sqlite"].map((name) => existsSync(join(folder, name)))).toEqual([true, false]);
});

test("memory_remember does not keep the host waiting for a held lock", () => {
  const { store, folder, tool } = host();
  add(store, "kept");
  const before = readFileSync(journalPath(store), "utf8");
  const release = takeLock(journalLock(folder), 0);
  const started = performance.now();
  expect(tool("memory_remember", { content: "We deploy on Fridays" })).toContain("Try again");
  expect(performance.now() - started).toBeLessThan(5000);
  release();
  expect(readFileSync(journalPath(store), "utf8")).toBe(before);
});

const teamFile = (lines) => ({
  ".hardwon/lessons.logfmt": times(
    lines,
    (at) => `v=1 id=t${at} ts=${ts} type=context scope=general content="fact ${at}"\n`,
  ).join(""),
});

test("a turn takes 100 of the team's lessons, and the next turn the rest", () => {
  const { machine, store, send } = host();
  writeFiles(machine.project, teamFile(150));
  expect(times(3, () => send("turn") ?? store.memories.project.index.total("proposed"))).toEqual([100, 150, 150]);
});

const teamNote = (at) => `- { id: t${at}, say: fact ${at} }\n`;

test.each([
  ["files", Object.fromEntries(times(150, (at) => [`.hardwon/lessons/t${at}.yaml`, teamNote(at)]))],
  ["entries of one file", { ".hardwon/lessons/all.yaml": times(150, teamNote).join("") }],
])("a turn takes 100 of the team's %s, and the next turn the rest", (_, files) => {
  const { machine, store, send } = host();
  writeFiles(machine.project, files);
  expect(times(3, () => send("turn") ?? store.memories.project.index.total("proposed"))).toEqual([100, 150, 150]);
});

test("a long lesson file is left to a command, and holds up no other", () => {
  const { machine, store, send } = host();
  const long = `${teamNote(0)}# ${"x".repeat(128 * 1024)}\n`;
  writeFiles(machine.project, { ".hardwon/lessons/a.yaml": long, ".hardwon/lessons/b.yaml": teamNote(1) });
  expect(() => send("turn")).toThrow("lessons/a.yaml is over 128 KiB");
  expect(store.memories.project.index.total("proposed")).toBe(1);
  using command = machine.open();
  expect(receiveShared(command).arrived).toBe(1);
  expect(send("turn")).toBeUndefined();
});

test("a team file over the limit is left to a command, and the message names the limit", () => {
  const { machine, send } = host();
  writeFiles(machine.project, teamFile(1001));
  expect(() => send("turn")).toThrow("over 1,000 lines or 512 KiB");
  using store = machine.open();
  expect(receiveShared(store).arrived).toBe(1001);
  expect(send("turn")).toBeUndefined();
});
