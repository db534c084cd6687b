import { expect, test } from "bun:test";
import { appendFileSync, closeSync, mkdirSync, openSync, renameSync, rmSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { compactTally } from "../../src/memory/tally-files.ts";
import { DAY_MS, isoTime } from "../../src/store/clock.ts";
import { encodeLine } from "../../src/store/log.ts";
import { purge } from "../../src/store/purge.ts";
import { filesIn } from "../support/sandbox.ts";
import { plainSandbox } from "./support.ts";

const TABLES = "strikes struck fixes counters variants failing mended misses threads sessions".split(" ");
const KINDS =
  "strike fix shown worked failed ignored matched checked plain variant failing mended thread settled session".split(
    " ",
  );
const strike = encodeLine({ ts: isoTime(0), ev: "strike", error: "e", sid: "s" });

function tally(closed) {
  const machine = plainSandbox();
  const store = machine.open();
  const { cache } = store.memories.project;
  const path = (name) => join(store.project.folder, name);
  mkdirSync(path("tally"), { recursive: true });
  if (closed) appendFileSync(path("tally/000001.logfmt"), closed);
  const compact = (days, left = Number.POSITIVE_INFINITY) =>
    compactTally(cache, store.project.folder, Date.now() + days * DAY_MS, { left });
  const tables = () =>
    TABLES.map((table) =>
      cache
        .all(`SELECT * FROM ${table}`)
        .map((row) => JSON.stringify(row))
        .sort(),
    );
  const dropIndex = () => {
    cache.close();
    for (const end of ["", "-wal", "-shm"]) rmSync(path(`index.sqlite${end}`), { force: true });
  };
  return {
    machine,
    store,
    cache,
    path,
    compact,
    tables,
    dropIndex,
    size: () => statSync(path("tally/000001.logfmt")).size,
  };
}

test("a compacted tally gives the same index as its lines did, whatever their order and wherever the slices end", () => {
  const name = fc.constantFrom("a", "b");
  const fields = { key: name, error: name, sid: name, root: name, text: name, title: name };
  const mark = fc.record({ ts: fc.nat(5).map(isoTime), ev: fc.constantFrom(...KINDS), ...fields });
  const check = (marks, slice) => {
    const { compact, tables, dropIndex, size, store } = tally(marks.map((one) => encodeLine(one)).join(""));
    const [before, bytes] = [tables(), size()];
    for (let done = 0; done <= marks.length; done += slice) compact(2, slice);
    expect(size()).toBeLessThan(bytes);
    expect(tables()).toEqual(before);
    dropIndex();
    expect(tables()).toEqual(before);
    store.close();
  };
  fc.assert(fc.property(fc.array(mark, { minLength: 200, maxLength: 300 }), fc.integer({ min: 80, max: 300 }), check), {
    numRuns: 20,
  });
});

test("a full tally is closed and compacted a day later, with no rebuild and no loss of an appender that had it open", () => {
  const { store, cache, path, compact, dropIndex, size } = tally();
  const long = encodeLine({ ts: isoTime(0), ev: "strike", error: "e", sid: "s".repeat(4000) });
  const closedAt = 4 << 20;
  const lines = Math.ceil(closedAt / long.length);
  appendFileSync(path("tally.logfmt"), long.repeat(lines));
  const appender = openSync(path("tally.logfmt"), "a");
  cache.all("INSERT INTO mended VALUES ('lost in a rebuild', '')");
  compact(0);
  writeSync(appender, strike);
  closeSync(appender);
  appendFileSync(path("tally.logfmt"), strike);
  compact(0);
  expect(size()).toBeGreaterThan(closedAt);
  compact(2);
  expect(size()).toBeLessThan(2 * long.length);
  expect([store.strikes("e").count, cache.count("mended")]).toEqual([lines + 2, 1]);
  dropIndex();
  expect(store.strikes("e")).toMatchObject({ count: lines + 2, sessions: 2 });
});

test.each([
  ["while it writes the draft", ({ path }) => appendFileSync(path("tally/draft.logfmt"), strike + strike.slice(0, 30))],
  ["before its first note", ({ path }) => rmSync(path("upkeep"), { recursive: true })],
  [
    "after the rename, before the index knows",
    ({ path }) => {
      appendFileSync(
        path("tally/draft.logfmt"),
        encodeLine({ ts: isoTime(0), ev: "strike", error: "e", sid: "s", count: 60 }),
      );
      renameSync(path("tally/draft.logfmt"), path("tally/000001.logfmt"));
    },
  ],
])("what a compaction leaves that is killed %s changes no count", (_, leave) => {
  const one = tally(strike.repeat(100));
  one.compact(2, 40);
  leave(one);
  expect(one.store.strikes("e").count).toBe(100);
  one.compact(2);
  one.dropIndex();
  expect([one.store.strikes("e").count, one.cache.damage()]).toEqual([100, []]);
  expect(one.size()).toBeLessThan(4 * strike.length);
});

test("a purge reaches a compaction that is half done", () => {
  const { machine, store, compact } = tally(
    encodeLine({ ts: isoTime(0), ev: "thread", key: "k", text: "zebra-quartz" }) + strike.repeat(99),
  );
  compact(2, 40);
  store.close();
  purge(machine.home, "zebra-quartz", { apply: true });
  compact(2);
  expect(Object.values(filesIn(machine.home)).filter((bytes) => bytes.includes("zebra"))).toEqual([]);
  expect(store.strikes("e").count).toBe(99);
});
