import { expect, test } from "bun:test";
import { body } from "../memory/support.ts";
import { play } from "../support/play.ts";
import { lacks } from "../support/programs.ts";
import { sandbox } from "../support/sandbox.ts";
import { launchBrowser, openPage, serveViewer } from "../support/viewer.ts";

const HIDDEN = "\u202e\u200f\u{e0068}\u{e0100}";
const SPELLED = "\\u{202e}\\u{200f}\\u{e0068}\\u{e0100}";

test.skipIf(lacks("chromium"))(
  "the viewer spells out what is invisible, and lets a person approve what was unread",
  async () => {
    const box = sandbox();
    for (const _ of [1, 2]) play(box, [{ shell: "./deploy.sh", exit: 1, output: `Error: STAGE is not set ${HIDDEN}` }]);
    {
      using store = box.open();
      const unread = body(`Use pnpm${HIDDEN}`, { scope: `a${HIDDEN}`, tags: [`b${HIDDEN}`] });
      store.memories.apply({ action: "propose", body: unread, auto: true }, { actor: "agent" });
    }
    await using browser = await launchBrowser();
    await using viewer = await serveViewer(box);
    await using tab = await openPage(browser, viewer.url);
    const { page } = tab;
    for (const name of ["Errors", "STAGE is not set", "Memories", "Use pnpm"]) {
      await page.getByRole("link", { name }).first().click();
      await page.getByText(SPELLED).first().waitFor();
      expect(await page.locator("body").innerText()).not.toMatch(/\u202e|\u200f|\u{e0068}|\u{e0100}/u);
    }
    await page.getByRole("button", { name: "Approve", exact: true }).click();
    await page.getByText("Approved", { exact: true }).first().waitFor();
    expect(box.json("digest").text).toContain("- Use pnpm\n");
    expect(tab.problems).toEqual([]);
  },
);
