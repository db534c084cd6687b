import { expect, test } from "bun:test";
import { join } from "node:path";
import { demandsOf } from "../../src/match/facts.ts";
import { readPacks } from "../../src/match/packs/read.ts";
import { CHECKOUT, sandbox } from "../support/sandbox.ts";

const lessons = readPacks().map(({ lesson }) => lesson);
const idsOf = (isFaulty) => lessons.filter(isFaulty).map(({ id }) => id);

test("`lessons test` passes on every example of the packs", () => {
  const { status, stdout } = sandbox().run(["lessons", "test", join(CHECKOUT, "packs"), "--json"]);
  const passed = lessons.flatMap(({ examples = [] }) => examples).length;
  expect(passed).toBeGreaterThan(0);
  expect({ status, ...JSON.parse(stdout) }).toMatchObject({ status: 0, passed, failures: [] });
});

test("every lesson has an example that it acts on, and a near miss", () => {
  expect(idsOf(({ examples = [] }) => examples.every(({ acts }) => acts === false))).toEqual([]);
  expect(idsOf(({ examples = [] }) => examples.every(({ acts }) => acts !== false))).toEqual([]);
});

test("every rewrite or stop rests on a fact", () => {
  expect(idsOf((lesson) => (lesson.do ?? "hint") !== "hint" && demandsOf(lesson.if).length === 0)).toEqual([]);
});
