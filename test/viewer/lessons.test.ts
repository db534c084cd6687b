import { describe, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { body } from "../memory/support.ts";
import { dropDrafts, INVENTED_FIX, WALL } from "../support/drafting.ts";
import { play, repair } from "../support/play.ts";
import { lacks } from "../support/programs.ts";
import { tempFolder } from "../support/sandbox.ts";
import { desk } from "./desk.ts";

const PUSH = `
- id: push-upstream
  say: Push with \`-u origin HEAD\`.
  before: { command: git push ..., dir: web }
  do: rewrite
  becomes: git push -u origin HEAD ...
`;
const STAGE = `
- id: stage
  say: Run it with \`STAGE=prod\`.
  before: { command: ./migrate.sh }
  do: rewrite
  becomes: STAGE=prod ./migrate.sh
  examples:
    - { run: ./migrate.sh, becomes: STAGE=prod ./migrate.sh }
    - { run: ./other.sh, acts: false }
`;

describe.skipIf(lacks("chromium"))("a lesson in Chromium", () => {
  const { project, page, click, see, toast } = desk();
  const editor = () => page().getByRole("textbox", { name: "Lesson" });
  const retype = async (from, to) => editor().fill((await editor().inputValue()).replaceAll(from, to));
  const told = (text) => page().getByRole("region", { name: "If you save this" }).getByText(text).first().waitFor();
  const rows = (name) => page().getByRole("list", { name }).getByRole("listitem");
  const card = (name) => page().locator(".card", { has: page().getByRole("heading", { name, exact: true }) });

  function withLesson(yaml) {
    const [one, file] = [project(), join(tempFolder(), "lessons.yaml")];
    writeFileSync(file, yaml);
    one.box.json("lessons", "add", file);
    const [{ id }] = one.active();
    const open = () => one.visit(`/memories/${id}`);
    const edit = async () => {
      await open();
      await click("Edit");
      await page().getByLabel("Reason").fill("a reason");
    };
    return { ...one, id, open, edit, check: () => one.box.json("lessons", "check", "./migrate.sh") };
  }

  test("review shows a proposal's trial", async () => {
    const [one, file] = [project(), join(tempFolder(), "lessons.yaml")];
    play(one.box, WALL);
    dropDrafts(one.box);
    writeFileSync(file, JSON.stringify([INVENTED_FIX]));
    one.box.json("lessons", "propose", file);
    await one.visit("/review");
    await see("It would have answered 1 recorded failure, and touched 0 calls that passed. Its fix was never seen");
  });

  test("a wide rewrite shows every command that it changes, and first those that passed as typed", async () => {
    const one = withLesson(PUSH.replace(", dir: web", ""));
    // Its history is from before it was active.
    const undo = one.apply({ action: "delete", ids: [one.id] });
    const failures = Array.from({ length: 25 }, (_, n) => ({
      shell: `git push r${n}`,
      exit: 128,
      output: "fatal: no",
    }));
    play(one.box, [{ shell: "git push --tags" }, { shell: "git status" }, ...failures]);
    one.apply({ action: "undo", target: undo.op });
    await one.open();
    await see("It rewrites git push with any arguments");
    await see("would have touched 26 calls, of which 1 passed as typed");
    const touched = await rows("Commands that it would have touched").allTextContents();
    expect(touched[0]).toBe("$ git push --tagspassed as typed→ git push -u origin HEAD --tags");
    expect(touched.filter((row) => row.includes("passed"))).toHaveLength(1);
    expect(touched.slice(20)).toEqual(["and 6 other commands"]);
    expect(await card("The lesson").locator("pre").textContent()).toContain("becomes: git push -u origin HEAD ...");
  });

  test("the sentence and the YAML follow the reach that is picked", async () => {
    await withLesson(PUSH).open();
    await see("with any arguments, in web, to");
    await page().getByLabel("For every project").check();
    await see("with any arguments, to");
    expect(await card("The lesson").textContent()).not.toContain("dir:");
  });

  test("in Review, the sentence follows the delivery that is picked, and names an overlap", async () => {
    const one = project();
    play(one.box, repair("STAGE"));
    one.box.json("teach", "--replace", "./deploy.sh", "--with", "./ship.sh");
    await one.visit();
    await see("It gives its hint when");
    expect(await card("The lesson").textContent()).toContain("becomes: STAGE=1 ./deploy.sh");
    await page().getByLabel("Rewrite the command").check();
    await see(/it rewrites .*to STAGE=1 \.\/deploy\.sh/i);
    await see(/It overlaps .* wins there/);
  });

  test("an edit of what a rewrite runs is what runs, and its examples are tried as it is typed", async () => {
    const one = withLesson(STAGE);
    await one.edit();
    await told("2 of 2 pass");
    await retype("\n  becomes: STAGE=prod", "\n  becomes: STAGE=dev");
    await told("1 of 2 pass");
    expect(await rows("Examples").allTextContents()).toEqual([
      "$ ./migrate.shfailsit becomes STAGE=dev ./migrate.sh, not STAGE=prod ./migrate.sh",
      "$ ./other.shnear misspasses",
    ]);
    await retype("STAGE=prod", "STAGE=dev");
    await told("It rewrites exactly ./migrate.sh, to STAGE=dev ./migrate.sh");
    expect(one.check()).toMatchObject({ how: "rewrite", to: "STAGE=prod ./migrate.sh" });
    await click("Save");
    await toast("Saved as a new version");
    expect(one.check()).toMatchObject({ how: "rewrite", to: "STAGE=dev ./migrate.sh" });
    await card("Versions").locator("ins", { hasText: "STAGE=dev" }).first().waitFor();
  });

  test("an edit of only the words of a rewrite makes it a hint, and says so before and after", async () => {
    const one = withLesson(STAGE);
    await one.edit();
    await retype("`STAGE=prod`", "`STAGE=dev`");
    await told("gone back to being a hint");
    await told("What it does as a hint");
    await click("Save");
    await toast(/Saved as a new version.*gone back to being a hint/);
    await see("gone back to being a hint");
    expect(one.check()).toMatchObject({ how: "hint", say: "Run it with `STAGE=dev`." });
  });

  test("a bad text gets its line and cause, as text, and is kept when saving it is refused", async () => {
    const one = withLesson(STAGE);
    await one.edit();
    // Longer than an address may be.
    await retype("  do: rewrite", `  <b>do</b>: rewrite\n  # ${"long ".repeat(8000)}`);
    const typed = await editor().inputValue();
    await told("Line 4: <b>do</b>: there is no such key");
    await click("Save");
    await page().getByRole("alert").getByText("there is no such key").waitFor();
    expect(await editor().inputValue()).toBe(typed);
    expect(await page().locator("dialog b").count()).toBe(0);
    expect(one.states([one.id])).toEqual(["active"]);
  });

  test.each([
    ["changed", (id) => ["edit", id, "--words", "x"], "Supersede that version", "rewrite"],
    ["deleted", (id) => ["delete", id], "Add mine as a new memory", "hint"],
  ])("the YAML of a lesson that was %s meanwhile is kept, and can still be saved", async (_, theirs, way, how) => {
    const one = withLesson(STAGE);
    await one.edit();
    await retype("STAGE=prod", "STAGE=dev");
    const typed = await editor().inputValue();
    one.box.json("memory", ...theirs(one.id), "--reason", "theirs");
    await click("Save");
    await page().getByLabel(way).check();
    expect(await editor().inputValue()).toBe(typed);
    await click("Save");
    await toast(/Saved|Added/);
    expect(one.check()).toMatchObject({ how, say: "Run it with `STAGE=dev`." });
  });

  test("a draft's `do` grants nothing, and the editor says so", async () => {
    const one = project();
    play(one.box, repair("STAGE"));
    await one.visit();
    await click("Edit");
    await retype(/^(?: {2}do: .*\n)?( {2}becomes:)/gm, "  do: rewrite\n$1");
    await told("do: rewrite only asks");
    await page().getByLabel("Tags").fill("deploy");
    await click("Save and approve");
    await toast("Edited and approved");
    expect(one.box.json("memory", "list")).toMatchObject([{ delivery: "hint", tags: ["deploy"] }]);
  });

  test("a proposal that replaces a lesson shows what changes in its YAML", async () => {
    const one = withLesson(STAGE);
    const { content, lesson } = one.store.memories.get(one.id);
    const form = { ...lesson.form, before: { command: "./migrate.sh ..." } };
    one.apply(
      { action: "propose", body: body(content, { replaces: one.id, lesson: { ...lesson, form } }) },
      { actor: "agent" },
    );
    await one.visit();
    await see("Proposed change");
    expect(await card("Proposed change").locator("ins, del").allTextContents()).toEqual(["... "]);
  });

  test("teaching a fix that overlaps another says which wins", async () => {
    const one = project();
    for (const _ of [1, 2]) play(one.box, repair("STAGE").slice(0, 1));
    one.box.json("teach", "--replace", "npm install", "--with", "pnpm install");
    await one.visit("/report");
    await click("Teach a fix");
    await page().getByLabel("Rewrite the command instead").check();
    await page().getByLabel("Words to replace").fill("npm");
    await page().getByLabel("Run instead").fill("yarn");
    await click("Teach");
    await toast(/Taught.*It overlaps .*both claim npm install.*wins there/);
  });
});
