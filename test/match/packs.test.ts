import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { callOf, hasRun, tryExamples } from "../../src/match/examples.ts";
import { stated } from "../../src/match/facts.ts";
import { formSchemas } from "../../src/match/form.ts";
import { match } from "../../src/match/match.ts";
import { problemsOf } from "../../src/match/problems.ts";
import { hintText } from "../../src/prompt/hint.ts";

const PACKS = join(import.meta.dir, "../../packs");
const lessons = readdirSync(PACKS)
  .sort()
  .flatMap((name) => parse(readFileSync(join(PACKS, name), "utf8")));

/** The ids of the lessons that act on an example, the winner first. */
function actingOn(example, needs) {
  const granted = hasRun(example) ? "hint" : "rewrite";
  const candidates = lessons.map((lesson) => ({ lesson, granted, source: "pack", global: true, trust: 0 }));
  const call = callOf(example);
  const facts = example.if === false ? stated() : stated(example.if, needs);
  return call ? match(candidates, call, facts).map(({ candidate }) => candidate.lesson.id) : [];
}

/** A near miss that is the very wall of a neighbouring lesson, which must then answer it. */
const NEIGHBOURS = {
  "gh-pr-head-missing": ["gh-pr-base-missing"],
  "gh-projects-classic-edit": ["gh-projects-classic-view"],
  "git-ref-misnamed": ["git-ref-only-remote"],
};

test("no two lessons of the packs share an id", () => {
  const ids = lessons.map(({ id }) => id);
  expect(ids).toEqual([...new Set(ids)]);
});

describe.each(lessons.map((lesson) => [lesson.id, lesson]))("%s", (id, lesson) => {
  const acting = lesson.examples.filter(({ acts }) => acts !== false);
  const nearMisses = lesson.examples.filter(({ acts }) => acts === false);

  test("has the form of a lesson", () => {
    expect(formSchemas().lesson.parse(lesson)).toEqual(lesson);
    expect([...problemsOf(lesson)]).toEqual([]);
  });

  test("its examples hold", () => expect(tryExamples(lesson).filter(({ problem }) => problem)).toEqual([]));

  test("comes first among all packs where it acts", () => {
    expect(acting).not.toBeEmpty();
    // This one is the answer that is left when no more exact one acts.
    const place = id === "kept-directory" ? -1 : 0;
    for (const example of acting) expect(actingOn(example, lesson.if).at(place), example.run).toBe(id);
  });

  test("no lesson but a known neighbour acts on its near misses", () => {
    expect(nearMisses).not.toBeEmpty();
    expect(nearMisses.flatMap((example) => actingOn(example, lesson.if))).toEqual(NEIGHBOURS[id] ?? []);
  });

  test("what it says fits a hint", () => expect(hintText(lesson.say, 500)).toContain(lesson.say));
});
