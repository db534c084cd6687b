import { describe, expect, test } from "bun:test";
import { BSD_DATE } from "../support/packs.ts";
import { addLesson, sessions } from "../support/past.ts";
import { repair } from "../support/play.ts";
import { lacks } from "../support/programs.ts";
import { desk } from "./desk.ts";

describe.skipIf(lacks("chromium"))("the Report page in Chromium", () => {
  const { project, page, click, see, toast, rested } = desk();
  const replayed = () => page().getByRole("list", { name: "Replay" }).locator("strong").allTextContents();

  test("it gives the terminal's verdict, and its buttons take one step after the other", async () => {
    const { box, visit } = project();
    sessions(box, 10, repair("STAGE"));
    sessions(box, 2, [BSD_DATE]);
    await visit("/report");
    await see("hardwon is worth using here.");
    const { stdout } = box.run(["report"]);
    for (const text of await page().locator(".verdict > *, .padded p").allTextContents())
      expect(stdout.replace(/\s+/g, " ")).toContain(text);
    expect(await replayed()).toEqual(["0", "10", "2", "0"]);

    await click("Review the drafts");
    await rested();
    await page().locator("[aria-keyshortcuts=a]").click();
    await see("hardwon lessons enable bsd");
    expect(await replayed()).toEqual(["10", "0", "2", "0"]);
    await click("Enable bsd");
    await see("Nothing to do now");
    expect(await replayed()).toEqual(["12", "0", "0", "0"]);
  });

  test("an ignored lesson is shown as text, and retired with an undo", async () => {
    const { box, visit, active } = project();
    addLesson(box, { id: "oil", say: "Run `make oil`, <b>now</b>.", after: { output: "is jammed" } });
    sessions(box, 5, [{ shell: "./one.sh", exit: 1, output: "Error: one is jammed" }, "end"]);
    await visit("/report");
    await see("<b>now</b>");
    await see("hinted 5 times (5 not followed)");
    await click("Retire");
    await toast("Retired");
    expect(active()).toEqual([]);
    await click("Undo");
    await see("the agent ignored it 5 times in 5");
  });

  test("where a model could draft the lessons, the button copies that command", async () => {
    const { box, visit } = project();
    const stuck = (name) => [{ shell: `./${name}.sh`, exit: 1, output: `Error: ${name} is jammed` }, { shell: "ls" }];
    sessions(box, 7, ["one", "two", "three"].flatMap(stuck));
    await page().context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await visit("/report");
    await click("Copy the command");
    await see("Copied");
    expect(await page().evaluate(() => navigator.clipboard.readText())).toBe(`hardwon draft --project ${box.project}`);
  });
});
