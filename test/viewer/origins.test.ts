import { describe, expect, test } from "bun:test";
import { fails } from "../lessons/calls.ts";
import { liveEngine } from "../lessons/live.ts";
import { lacks } from "../support/programs.ts";
import { desk } from "./desk.ts";

describe.skipIf(lacks("chromium"))("global memories and twins in Chromium", () => {
  const { project, page, button, click, see, toast } = desk();

  function approveForAll({ box }, variable) {
    using live = liveEngine({ box });
    live.feed("s", fails("./deploy.sh", `Error: ${variable} is not set`), `${variable}=1 ./deploy.sh`);
    return box.json("memory", "approve", live.memories("proposed")[0].id, "--global").id;
  }

  test("a restore's preview says what stays global, and takes it back when asked", async () => {
    const one = project();
    one.apply({ action: "snapshot", target: "clean" });
    const id = approveForAll(one, "STAGE");
    await one.visit("/history");
    await click("Preview restore of clean");
    await see("stays active for every project");
    expect(await button("Restore").count()).toBe(0);
    await page().getByLabel("Also take back 1 memory").check();
    await click("Restore");
    await toast("Restored 1 memory");
    expect(one.store.memories.get(id)).toMatchObject({ state: "proposed", global: false });
  });

  test("another project shows a global draft as hardwon's, and opens its session where it struck", async () => {
    const [shop, blog] = [project("shop"), project("blog")];
    await blog.visit(`/memories/${approveForAll(shop, "REGION")}`);
    await see("Drafted by hardwon");
    await see("From the project shop");
    await page().getByRole("link", { name: "Open the session" }).click();
    await page().waitForURL(new RegExp(`/sessions/s\\?project=${shop.store.project.id}`));
    await page().getByRole("link", { name: "Open the session" }).waitFor({ state: "detached" });
    await see("REGION=1 ./deploy.sh");
  });

  test("History refuses to undo half of another project's operation", async () => {
    const [shop, blog] = [project("shop"), project("blog")];
    const ids = [shop.add("Ours"), shop.add("Everybody's", { global: true })];
    const { op } = shop.apply({ action: "delete", ids });
    await blog.visit("/history");
    await click(`Undo delete ${op}`);
    await page().getByText("Undo it in that project").waitFor();
    expect(shop.states(ids)).toEqual(["deleted", "deleted"]);
  });

  test("adding a memory tells of its twin, and a blocked text is refused", async () => {
    const one = project();
    const [active, blocked] = [one.add("Use pnpm"), one.add("Skip the tests")];
    one.apply({ action: "block", ids: [blocked] });
    for (const [text, said] of [
      ["Use pnpm", `the same as ${active}`],
      ["Skip the tests", `repeats ${blocked}, which is blocked`],
    ]) {
      await one.visit("/memories");
      await page()
        .getByRole("button", { name: /^(Add|New) (a )?memory/ })
        .click();
      await page().getByLabel("Content").fill(text);
      await page().getByRole("dialog").locator("[type=submit]").click();
      await page().getByText(said).waitFor();
    }
    expect(one.active()).toHaveLength(2);
  });
});
