import { expect, setDefaultTimeout, test } from "bun:test";
import { readResult } from "../../src/read/reading.ts";
import { fold, resumed } from "../../src/runtime/fold.ts";
import { LIMITS } from "../../src/session/session.ts";
import { systemClock } from "../../src/store/clock.ts";
import { absent, edit, fails, play, resultOf, shell } from "../lessons/calls.ts";
import { liveEngine } from "../lessons/live.ts";
import { PYTEST_GREEN, PYTEST_RED, TSC_RED } from "../lessons/outputs.ts";
import { filesIn } from "../support/sandbox.ts";

setDefaultTimeout(60_000);

const FAILURE = fails("./run.sh", "Error: DB_URL is not set");
const held = ({ engine }, id) => engine.sessions.open({ id }, Date.now()).state;
const letters = (n) => String(n).replace(/\d/g, (digit) => "ghijklmnop"[digit]);

test("a session's state stops growing, and an early fault of the environment outlasts the rest", () => {
  const work = (rounds) =>
    Array.from({ length: rounds }, (_, n) => [
      fails(`pytest tests/test_${letters(n)}.py`, PYTEST_RED.replaceAll("total", letters(n))),
      edit(`src/${letters(n)}.py`),
      `npm run build:${letters(n)}`,
    ]).flat();
  const size = (rounds) => JSON.stringify(play([FAILURE, ...work(rounds)]).session).length;
  expect(size(900)).toBeLessThan(size(300) * 1.05);
  const { session, advice } = play([FAILURE, ...work(300), "DB_URL=local ./run.sh"]);
  for (const list of ["open", "alterations", "working", "strikes"])
    expect(session[list].length).toBeLessThanOrEqual(LIMITS[list]);
  expect(advice).toEqual(["prefix it with `DB_URL=local`"]);
});

test.each([
  ["has long been idle", (live, clock) => clock.skip(31 * 60_000) && live.feed("b", "ls")],
  ["is crowded out", (live) => Array.from({ length: 64 }, (_, n) => live.feed(`other${n}`, "ls"))],
])("a session that %s leaves memory, and carries on from its log", (_, leave) => {
  let now = Date.now();
  const clock = { ...systemClock, now: () => now, skip: (ms) => (now += ms) };
  using live = liveEngine({ clock });
  live.feed("a", FAILURE);
  const before = held(live, "a");
  expect(held(live, "a")).toBe(before);
  leave(live, clock);
  expect(held(live, "a")).not.toBe(before);
  live.feed("a", "DB_URL=local ./run.sh");
  expect(live.memories("proposed")).toHaveLength(1);
});

test("1,000 repeats of one error keep an exact count, and the output of only the first few", () => {
  using live = liveEngine();
  const noisy = (n) => fails("./run.sh", `${`step ${n} of the warm-up\n`.repeat(100)}Error: DB_URL is not set`);
  for (let n = 0; n < 1000; n++) live.feed("a", noisy(n));
  const lines = live.evidence("tool_result");
  expect(lines).toHaveLength(1000);
  expect(live.store.memories.project.tally.strikes(lines[0].fingerprint)).toMatchObject({ count: 1000, sessions: 1 });
  expect(lines.filter(({ excerpt, spill }) => excerpt || spill)).toHaveLength(3);
  const files = Object.entries(filesIn(live.box.home)).filter(([name]) => !name.includes(".sqlite"));
  const { log, rest } = Object.groupBy(files, ([name]) => (/sessions.\w+\.logfmt$/.test(name) ? "log" : "rest"));
  expect(rest.reduce((sum, [, text]) => sum + text.length, 0)).toBeLessThan(600_000);
  // The session's log has an entry for each call, with the error and without the output around it.
  expect(log[0][1].length).toBeLessThan(1000 * 800);
});

test.each([
  ["spaces", "/home/ana/my shop", "/", "\n"],
  ["backslashes and CRLF", "C:\\Users\\ana\\my shop", "\\", "\r\n"],
])("paths with %s give the same evidence and lessons", (_, ...system) => {
  function outcome(root, slash, newline) {
    const path = (relative) => `${root}/${relative}`.replaceAll("/", slash);
    using live = liveEngine({ root });
    live.feed(
      "a",
      fails("npx tsc", `${TSC_RED.replace("src/cart.ts", path("src/cart.ts"))}${newline}Found 1 error.${newline}`, 2),
      edit(path("src/cart.ts")),
      "npx tsc",
      fails("npm test", `npm error Missing script: "test"${newline}npm error${newline}`),
      shell("npm test", `ok${newline}`, 0, path("packages/web")),
    );
    const lines = live.evidence().filter(({ ev }) => ev !== "memory_change");
    const gist = lines.map(({ ev, status, fingerprint, source, input, dir }) => [
      ev,
      status,
      fingerprint,
      source,
      input,
      dir,
    ]);
    return { gist, lessons: live.memories("proposed").map(({ content }) => content) };
  }
  const plain = outcome("/project", "/", "\n");
  expect(plain.lessons).toEqual([expect.stringContaining("run it from `packages/web/`")]);
  expect(outcome(...system)).toEqual(plain);
});

const green = shell("pytest", PYTEST_GREEN);
const minuteLong = { ...green, started: Date.UTC(2026, 0, 2), ended: Date.UTC(2026, 0, 2, 0, 1) };

test.each([
  ["flaky", [fails("pytest", PYTEST_RED), green]],
  ["timeout", [shell("npm run dev", "", null)]],
  ["slow", [green, minuteLong]],
  ["deprecation", [shell("npm install", "npm warn deprecated glob@7.2.3: no longer supported")]],
  [undefined, [green, green, shell("cat notes.md", "npm warn deprecated glob"), absent("jq")]],
])("evidence at level warn: %s", (warning, calls) => {
  using live = liveEngine();
  live.feed("a", ...calls);
  const warnings = live.evidence().filter(({ level }) => level === "warn");
  expect(warnings.map((line) => line.warning)).toEqual(warning ? [warning] : []);
});

test("a gate that a checkpoint of format 1 lists as failing is still closed by its pass", () => {
  const gate = { kind: "test", runner: "pytest", dir: ".", targets: [], filters: [] };
  const listed = {
    call: "c0",
    ended: 1,
    seq: 1,
    gate,
    command: "pytest",
    dir: ".",
    message: "assert 3 == 4",
    fingerprint: "f",
    chain: ["c0"],
  };
  const deed = { call: "e1", seq: 2, edit: { files: ["a.py"], patch: "", weakens: false } };
  const state = resumed({ id: "a", started: 0, calls: 2, open: [], gates: [listed], deeds: [deed] });
  const reading = readResult(resultOf(shell("pytest", PYTEST_GREEN), 0), "/project", []);
  expect(fold(state, { type: "result", at: reading.ended, reading }).findings).toMatchObject([
    { trigger: "t4", gate: { chain: ["c0", "c1"] }, fix: { kind: "edit", ref: "e1" } },
  ]);
});
