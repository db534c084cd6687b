import { expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findLesson } from "../../src/lessons/deliver/deliver.ts";
import { listPacks, waitingIn } from "../../src/lessons/packs/list.ts";
import { memoryOfPackLesson, switchPacks } from "../../src/lessons/packs/switches.ts";
import { tryPacks, withTrial } from "../../src/lessons/packs/trial.ts";
import { DraftQueue } from "../../src/lessons/queue/queue.ts";
import { retireTwins } from "../../src/lessons/queue/reach.ts";
import { packLessons, packNames } from "../../src/match/packs/index.ts";
import { approveOlder, BSD_DATE, isAnswered } from "../support/packs.ts";
import { play } from "../support/play.ts";
import { git, sandbox } from "../support/sandbox.ts";

const lessonIn = (store, id) =>
  listPacks(store)
    .flatMap(({ lessons }) => lessons)
    .find((one) => one.id === id);

test("no lesson has the name of a pack, since one switch would serve both", () => {
  expect(packLessons().filter(({ lesson }) => packNames().includes(lesson.id))).toEqual([]);
});

test.each([
  ["+bsd", "hint"],
  ["+bsd!", "rewrite"],
  ["+bsd! +bsd", "hint"],
  ["+bsd -bsd-cat", "off"],
  ["-bsd-cat +bsd!", "off"],
  ["-bsd +bsd-cat", "hint"],
  ["+bsd-cat! -bsd", "off"],
  ["+bsd-cat! -bsd +bsd", "hint"],
  ["+bsd-cat +bsd!", "rewrite"],
  ["+bsd-cat! +bsd", "rewrite"],
])("after %s (! is with rewrites) bsd-cat is %s, and each step undoes", (steps, how) => {
  using store = sandbox().open();
  const done = steps.split(" ").map((step) => {
    const before = listPacks(store);
    const to = step.startsWith("+") ? "enabled" : "disabled";
    return { before, op: switchPacks(store, [step.slice(1).replace("!", "")], to, step.endsWith("!")).op };
  });
  expect(lessonIn(store, "bsd-cat")).toMatchObject({ how, waits: false });
  for (const { before, op } of done.toReversed()) {
    store.memories.apply({ action: "undo", target: op }, { actor: "person" });
    expect(listPacks(store)).toEqual(before);
  }
});

test("a rewrite that has changed hints until a person approves it", () => {
  using store = sandbox().open();
  approveOlder(store, "bsd");
  expect(lessonIn(store, "bsd-cat")).toMatchObject({ how: "hint", waits: true });
  expect(lessonIn(store, "bsd-date")).toMatchObject({ how: "hint", waits: false });
  switchPacks(store, ["bsd"], "enabled", true);
  expect(waitingIn(listPacks(store))).toEqual([]);
});

test("a lesson that is looked up by its id may do only what a person approved", () => {
  using store = sandbox().open();
  switchPacks(store, ["bsd"], "enabled");
  expect(findLesson(store, "bsd-cat")).toMatchObject({ id: "bsd-cat", granted: undefined });
  switchPacks(store, ["bsd"], "enabled", true);
  expect(findLesson(store, "bsd-cat").granted).toBe("rewrite");
});

test("the trial counts every strike, also those whose output was not kept, with the packs off", () => {
  const box = sandbox();
  play(box, [...Array(5).fill(BSD_DATE), { shell: "./own.sh", exit: 1, output: "Error: the widget is bent" }]);
  using store = box.open();
  const trial = tryPacks(store, () => undefined);
  const packs = withTrial(listPacks(store), trial);
  expect(trial.failures).toBe(6);
  expect(packs.flatMap(({ lessons }) => lessons).filter(({ answers }) => answers > 0)).toMatchObject([
    { id: "bsd-date", how: "off", answers: 5, sample: { command: BSD_DATE.shell } },
  ]);
});

function released() {
  const fixture = join(import.meta.dir, "../fixtures/release-0.1");
  const box = sandbox();
  git(box.project, "remote", "add", "origin", JSON.parse(readFileSync(`${fixture}/expected.json`, "utf8")).remote);
  cpSync(join(fixture, "store"), box.home, { recursive: true });
  return box;
}

test("a built-in lesson that was approved or rejected as a draft keeps that decision", () => {
  const box = released();
  const cat = { shell: "cat -A Makefile", exit: 1, output: "cat: illegal option -- A\nusage: cat [-belnstuv]" };
  using store = box.open();
  expect(lessonIn(store, "bsd-date")).toMatchObject({ how: "hint", note: "approved as the draft id74" });
  expect(isAnswered(box)).toBe(true);
  switchPacks(store, ["bsd"], "enabled", true);
  expect(lessonIn(store, "bsd-cat")).toMatchObject({ how: "off", note: "turned down as a draft" });
  expect(isAnswered(box, cat)).toBe(false);
  switchPacks(store, ["bsd-cat"], "enabled");
  expect(isAnswered(box, cat)).toBe(true);
  switchPacks(store, ["bsd"], "disabled");
  expect([isAnswered(box), lessonIn(store, "bsd-date").how]).toEqual([false, "off"]);
});

test("a draft that was rejected also silences the lesson that says the same", () => {
  const box = sandbox();
  const editor = { shell: "git commit --amend", exit: 1, output: "error: Terminal is dumb, but EDITOR unset" };
  using store = box.open();
  const { type, scope, tags, content, lesson } = memoryOfPackLesson(
    packLessons().find((one) => one.lesson.id === "git-editor"),
  );
  const queue = new DraftQueue(store, false);
  queue.add({ verdict: "draft", body: { type, scope, tags, content, lesson } });
  queue.flush();
  box.json("memory", "reject", box.json("memory", "list", "--state", "proposed")[0].id);
  switchPacks(store, ["git"], "enabled");
  expect(isAnswered(box, editor)).toBe(false);
  expect(lessonIn(store, "git-editor-opened")).toMatchObject({ how: "off", note: "turned down as a draft" });
  switchPacks(store, ["git-editor-opened"], "enabled");
  expect(isAnswered(box, editor)).toBe(true);
});

test("disabling a lesson silences the one that says the same, until it is enabled again", () => {
  const box = sandbox();
  const editor = { shell: "git commit --amend", exit: 1, output: "error: Terminal is dumb, but EDITOR unset" };
  box.json("lessons", "enable", "git");
  box.json("lessons", "disable", "git-editor");
  expect(isAnswered(box, editor)).toBe(false);
  box.json("lessons", "enable", "git-editor");
  expect(isAnswered(box, editor)).toBe(true);
});

test("a draft that still waits leaves the queue once its pack is on, and that is no refusal", () => {
  using store = released().open();
  retireTwins(store);
  expect(store.memories.get("id86").state).toBe("proposed");
  switchPacks(store, ["bsd"], "enabled");
  retireTwins(store);
  expect([store.memories.get("id86").state, lessonIn(store, "bsd-grep").how]).toEqual(["deleted", "hint"]);
});

test("a pack's rewrite whose command passes as typed goes back to hinting, and waits for a person", () => {
  const box = sandbox();
  box.json("lessons", "enable", "git", "--rewrites");
  const calls = Array(25).fill({ shell: "git rebase --continue" });
  expect(play(box, [{ facts: { not: { variable: "GIT_EDITOR" } } }, ...calls])).toHaveLength(19);
  using store = box.open();
  expect(waitingIn(listPacks(store))).toEqual(["git-editor"]);
});
