import { expect, test } from "bun:test";
import { approveOlder, BSD_DATE, isAnswered } from "../support/packs.ts";
import { play } from "../support/play.ts";
import { lacks } from "../support/programs.ts";
import { quickCli } from "../support/quick-cli.ts";
import { sandbox, writeFiles } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";

const enabled = (box) => box.json("lessons", "packs").flatMap(({ name, enabled }) => (enabled ? name : []));

test("a person sees what a pack would have done, enables it, and can undo and redo that", () => {
  const box = sandbox();
  const check = () => box.json("lessons", "check", BSD_DATE.shell, "--prints", BSD_DATE.output);
  expect([isAnswered(box), check().how, enabled(box)]).toEqual([false, "none", []]);
  expect(box.run(["lessons", "packs"]).stdout).toMatch(/^bsd +off +\d+ lessons +1 failure, such as date -d/m);
  expect(box.run(["lessons", "packs", "bsd"]).stdout).toContain("$ date -d yesterday");
  const { op } = box.json("lessons", "enable", "bsd");
  expect([isAnswered(box), check().lesson, enabled(box)]).toEqual([true, "bsd-date", ["bsd"]]);
  const undo = box.json("memory", "undo", op);
  expect(enabled(box)).toEqual([]);
  box.json("memory", "undo", undo.op);
  expect(enabled(box)).toEqual(["bsd"]);
});

test("an agent, a wrong name and a missing one change nothing", () => {
  const box = sandbox();
  for (const verb of ["enable", "disable"]) {
    expect(box.run(["lessons", verb, "bsd"], { env: { CLAUDE_CODE_CHILD_SESSION: "1" } }).stderr).toContain(
      "agent's shell",
    );
    expect(box.run(["lessons", verb, "bsd", "bds"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("zsh"),
    });
    expect([[], ["bsd", "--all"]].map((rest) => box.run(["lessons", verb, ...rest]).status)).toEqual([2, 2]);
  }
  expect(box.json("memory", "log")).toEqual([]);
});

test("switches are no memories, and a snapshot holds them", () => {
  const box = sandbox();
  box.json("lessons", "enable", "--all", "--rewrites");
  box.json("memory", "snapshot", "on", "--global");
  expect(box.json("memory", "list", "--state", "all")).toEqual([]);
  expect(box.json("memory", "recall", "built-in lessons bsd")).toEqual([]);
  for (const words of [["digest"], ["memory", "export"], ["memory", "recall"]]) {
    const { status, stdout } = box.run(words);
    expect([status, /bsd|packs/.test(stdout)]).toEqual([0, false]);
  }
  box.json("lessons", "disable", "--all");
  box.json("memory", "restore", "on", "--global");
  expect(box.json("lessons", "packs").every(({ enabled, rewrites }) => enabled && rewrites)).toBe(true);
  expect(box.json("status")).toMatchObject({ problems: [], counts: { active: 0 } });
});

test("a memory command shows a pack's lesson, or names the command that switches it", () => {
  const box = sandbox();
  const { op } = box.json("lessons", "enable", "bsd");
  expect(box.json("memory", "show", "bsd-date")).toMatchObject({ id: "bsd-date", pack: "bsd", state: "active" });
  expect(box.json("memory", "history", "bsd-date")).toMatchObject([{ operations: [{ op }] }]);
  for (const words of [["approve"], ["delete"], ["edit", "--content", "Other words"]])
    expect(box.run(["memory", ...words, "bsd-date", "--reason", "no"]).stderr).toContain(
      "hardwon lessons disable bsd-date",
    );
});

test("an error that an enabled pack answers is not reported as having no lesson", () => {
  const box = sandbox();
  for (const _ of [1, 2, 3]) play(box, [BSD_DATE]);
  expect(box.json("report").walls).toHaveLength(1);
  box.json("lessons", "enable", "bsd");
  expect(box.json("report").walls).toEqual([]);
});

test("status and the list name a rewrite that waits", () => {
  const box = sandbox();
  using store = box.open();
  approveOlder(store, "bsd");
  const { packs, next } = box.json("status");
  expect([packs.waiting.includes("bsd-cat"), next]).toEqual([true, "hardwon lessons packs"]);
  expect(box.run(["lessons", "packs"]).stdout).toMatch(/approve: hardwon lessons enable .*bsd-cat.* --rewrites/);
});

test("without a terminal, install prints the command until a person has decided", () => {
  const box = sandbox();
  expect(box.run(["install", "pi"]).stdout).toContain("hardwon lessons enable --all");
  expect(enabled(box)).toEqual([]);
  box.json("lessons", "disable", "zsh");
  expect(box.run(["install", "pi"]).stdout).not.toContain("lessons enable");
});

test.skipIf(lacks("tmux")).each(["y", "n"])("install asks once, and keeps the answer %s", async (key) => {
  const box = sandbox();
  using screen = terminal([process.execPath, quickCli(), "install", "pi"], box.project, box.env);
  await screen.shows("Enable them for this machine?");
  screen.keys(key, "Enter");
  await screen.shows("Exit 0");
  expect(enabled(box).includes("bsd")).toBe(key === "y");
  expect(box.run(["install", "pi"]).stdout).not.toContain("lessons enable");
});

test("`lessons check` names the facts that it looked up, and a built-in lesson that is off and would act", () => {
  const box = sandbox();
  const lesson = "- { id: lock, say: Use pnpm., before: { command: npm ci }, if: { file: pnpm-lock.yaml } }";
  writeFiles(box.project, { "one.yaml": lesson });
  expect(box.run(["lessons", "check", "npm ci", "--file", "one.yaml"]).stdout).toContain(
    "file pnpm-lock.yaml is false",
  );
  const glob = ["lessons", "check", "grep -r x --include=*.ts .", "--prints", "zsh: no matches found: --include=*.ts"];
  expect(box.run(glob).stdout).toMatch(/^No active lesson acts on it\.\n.*hardwon lessons enable zsh-/s);
  expect(box.json(...glob)).toEqual({ how: "none" });
});
