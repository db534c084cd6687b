import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { play, repair } from "../support/play.ts";
import { lacks } from "../support/programs.ts";
import { sandbox } from "../support/sandbox.ts";
import { launchBrowser, openPage, serveViewer } from "../support/viewer.ts";

const waiting = (page, number) => page.getByRole("heading", { name: `${number} to review` }).waitFor();

/** A headless browser shows every tab, so one is hidden by hand. */
const setHidden = (page, hidden) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);

describe.skipIf(lacks("chromium"))("the viewer, left open", () => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  test("more tabs than a browser has connections still work, and one that comes back catches up", async () => {
    const box = sandbox();
    play(box, repair("STAGE"));
    await using viewer = await serveViewer(box);
    await using first = await openPage(browser, viewer.url);
    let page = first.page;
    for (let tabs = 1; tabs < 7; tabs++) {
      await waiting(page, 1);
      await setHidden(page, true);
      page = await page.context().newPage();
      await page.goto(viewer.url);
    }
    await page.getByRole("button", { name: "Approve" }).click();
    await page.getByText("Approved 1 proposal").waitFor();
    await setHidden(first.page, false);
    await first.page.getByText("Nothing to review").waitFor();
    expect(first.problems).toEqual([]);
  });

  test("a tab says that its viewer has stopped, and goes on once the new address has been opened", async () => {
    const box = sandbox();
    await using before = await serveViewer(box);
    await using tab = await openPage(browser, before.url);
    await tab.page.getByText("Nothing to review").waitFor();
    await before.stop();
    await tab.page.getByRole("alert").getByText("Not connected").waitFor();
    play(box, repair("STAGE"));
    await using after = await serveViewer(box, ["viewer", "--port", new URL(before.url).port]);
    await (await tab.page.context().newPage()).goto(after.url);
    await waiting(tab.page, 1);
    expect(await tab.page.getByText("Not connected").count()).toBe(0);
  });

  test("a stale memory and a request to forget a global one name what approving does, and do it", async () => {
    const box = sandbox();
    const add = (...args) => box.json("memory", "add", "--type", "decision", "--scope", "api", ...args).id;
    const [stale, global] = [add("Routes are in src/routes.ts"), add("--global", "Staging is down")];
    using store = box.open();
    store.memories.apply({ action: "stale", ids: [stale], note: "src/routes.ts is gone" }, { actor: "trigger" });
    play(box, [{ tool: "memory_forget", args: { id: global, reason: "it is back" } }]);
    await using viewer = await serveViewer(box);
    await using tab = await openPage(browser, viewer.url);
    const { page } = tab;
    for (const [row, cause, button, done] of [
      [/Routes are in.*stale/, "It is stale: src/routes.ts is gone.", "Keep it", "Kept 1 memory"],
      [/Staging is down.*forget.*global/, "Reason: it is back", "Forget it", "Forgot 1 memory"],
    ]) {
      await page.getByRole("button", { name: row }).click();
      await page.getByText(cause).waitFor();
      await page.getByRole("button", { name: button }).click();
      await page.getByText(done).waitFor();
    }
    expect([stale, global].map((id) => box.json("memory", "show", id).state)).toEqual(["active", "deleted"]);
    expect(tab.problems).toEqual([]);
  });

  test("after following a link by keyboard, the focus is on the new page", async () => {
    const box = sandbox();
    box.json("memory", "add", "--type", "decision", "--scope", "api", "Routes use Hono");
    await using viewer = await serveViewer(box);
    await using tab = await openPage(browser, viewer.url.replace("/?", "/memories?"));
    await tab.page.getByRole("link", { name: "Routes use Hono" }).press("Enter");
    await tab.page.locator("main:focus").waitFor();
    await tab.page.keyboard.press("Tab");
    expect(await tab.page.locator(":focus").textContent()).toBe("← All memories");
  });
});
