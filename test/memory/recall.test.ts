import { afterAll, expect, test } from "bun:test";
import { recallAsTyped } from "../../src/memory/recall.ts";
import { add, plainSandbox } from "./support.ts";

const [MIGRATIONS, DEPLOYMENT, PARSER] = [
  "Run the migrations first",
  "A deployment needs 2 reviews",
  "Änderungen an parseConfig",
];
const store = plainSandbox().open();
for (const content of [MIGRATIONS, DEPLOYMENT, PARSER]) add(store, content);
afterAll(() => store.close());

const found = (query) => recallAsTyped(store.memories, query, { limit: 10 }).map(({ content }) => content);

test("a word is found at every letter that is typed, also past the end of its stem", () => {
  for (const [word, content] of [
    ["migrations", MIGRATIONS],
    ["deployment", DEPLOYMENT],
  ]) {
    for (let end = 1; end <= word.length; end++) expect(found(word.slice(0, end))).toEqual([content]);
  }
});

test.each([
  ["running MIGR", [MIGRATIONS]],
  ["migrated", [MIGRATIONS]],
  ["änd", [PARSER]],
  ["conf", [PARSER]],
  ["gration", []],
  ["migr ", []],
  ['%"*', []],
])("typing %p finds %p", (query, contents) => {
  expect(found(query)).toEqual(contents);
});
