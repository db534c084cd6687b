import { expect, test } from "bun:test";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Cache } from "../../src/store/cache.ts";
import { foldEach } from "../../src/store/catch-up.ts";
import { encodeLine } from "../../src/store/log.ts";
import { tempFolder } from "../support/sandbox.ts";

const WAIT_MS = 300;

function mirroredLog() {
  const folder = tempFolder();
  const [path, log] = [join(folder, "index.sqlite"), join(folder, "words.logfmt")];
  const fold = foldEach(({ word }) => cache.run("INSERT INTO words VALUES (?)", word) > 0);
  const sources = () => [{ name: "words", path: log, fold }];
  const cache = new Cache({ path, version: 1, schema: "CREATE TABLE words (word)", sources, waitMs: WAIT_MS });
  const append = (word) => appendFileSync(log, encodeLine({ word }));
  return { path, append, words: () => cache.all("SELECT word FROM words").map(({ word }) => word) };
}

test("a query sees what was appended since the last one", () => {
  const { append, words } = mirroredLog();
  expect(words()).toEqual([]);
  append("one");
  expect(words()).toEqual(["one"]);
});

test("queries wait once for a held index, answer from the older state, and catch up when it is free", () => {
  const { path, append, words } = mirroredLog();
  append("one");
  words();
  const holder = new DatabaseSync(path);
  holder.exec("BEGIN IMMEDIATE");
  append("two");
  const started = performance.now();
  for (let query = 0; query < 20; query++) expect(words()).toEqual(["one"]);
  expect(performance.now() - started).toBeLessThan(10 * WAIT_MS);
  holder.close();
  expect(words()).toEqual(["one", "two"]);
});
