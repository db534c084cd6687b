import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { play, repair } from "../support/play.ts";
import { lacks } from "../support/programs.ts";
import { sandbox } from "../support/sandbox.ts";
import { launchBrowser, openPage, rested, serveViewer } from "../support/viewer.ts";

describe.skipIf(lacks("chromium"))("teaching and choosing in Chromium", () => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  async function visit(box, use) {
    await using viewer = await serveViewer(box);
    await using tab = await openPage(browser, viewer.url);
    const { page } = tab;
    const click = (name) => page.getByRole("button", { name, exact: true }).last().click();
    const see = (text) => page.getByText(text).first().waitFor();
    await use({ page, click, see });
    expect(tab.problems).toEqual([]);
  }

  test("an error without a lesson says so, and is taught one, which an edit narrows", async () => {
    const box = sandbox();
    const [failure] = repair("STAGE");
    for (const _ of [1, 2]) play(box, [failure]);
    await visit(box, async ({ page, click, see }) => {
      await page.getByRole("link", { name: "Errors" }).click();
      await page.getByRole("link", { name: "STAGE is not set" }).click();
      await see("This error has no lesson");
      await click("Teach a fix");
      await page.getByLabel("Rewrite the command instead").check();
      await page.getByLabel("Words to replace").fill("npm install");
      await page.getByLabel("Run instead").fill("pnpm install");
      await click("Teach");
      await see("Taught");
      await click("Teach a fix");
      await see("It would have matched 2 past failures");
      await page.getByLabel("Advice").fill("Ask for the <b>stage</b>");
      await page.getByLabel("Text to match").fill("error");
      await see("too short");
      await page.getByLabel("Text to match").fill("stage is not");
      await click("Teach");
      await page.getByRole("link", { name: "Ask for the <b>stage</b>" }).click();
      await click("Edit");
      const editor = page.getByRole("textbox", { name: "Lesson" });
      await editor.fill((await editor.inputValue()).replace("after: {", "after: { program: deploy.sh,"));
      await page.getByLabel("Reason").fill("only there");
      await click("Save");
      await page.getByRole("dialog").waitFor({ state: "detached" });
      await see("any use of deploy.sh");
    });
    expect(box.json("memory", "list").map(({ delivery }) => delivery)).toEqual(["hint", "rewrite"]);
    expect(play(box, [failure, { ...failure, shell: "./other.sh" }])).toEqual([
      expect.stringContaining("<b>stage</b>"),
    ]);
  });

  test("a house rule is made without YAML", async () => {
    const box = sandbox();
    await visit(box, async ({ page, click, see }) => {
      await page.getByRole("link", { name: "Memories" }).click();
      await click("House rule");
      await page.getByLabel("Never edit some files").check();
      await page.getByRole("textbox", { name: "Files" }).fill("gen/");
      await page.getByLabel("What the agent is told").fill("Change the schema.");
      await click("Add");
      await see("Added the rule");
    });
    expect(box.json("lessons", "check", "--edit", "gen/a/b.ts").how).toBe("refuse");
  });

  test("a draft is approved as a rewrite for every project, and made a hint again on its page", async () => {
    const box = sandbox();
    play(box, repair("STAGE"));
    const [{ id }] = box.json("memory", "list", "--state", "proposed");
    await visit(box, async ({ page, click, see }) => {
      expect(await page.getByLabel("Hint after the failure").isChecked()).toBe(true);
      await page.getByLabel("Rewrite the command before it runs").check();
      await see("→ STAGE=1 ./deploy.sh");
      await page.getByLabel("For every project").check();
      await rested(page);
      await page.keyboard.press("a");
      await see("Approved 1 proposal");
      expect(box.json("memory", "list")).toMatchObject([{ id, delivery: "rewrite", global: true }]);
      await page.getByRole("link", { name: "Memories" }).click();
      await page.getByRole("link", { name: "STAGE is not set" }).click();
      await page.getByLabel("Hint after the failure").check();
      await click("Apply");
      await page.getByRole("status").getByText("Changed").waitFor();
    });
    expect(box.json("memory", "list")).toMatchObject([{ id, delivery: "hint", global: true }]);
  });
});
