import { describe, expect, test } from "bun:test";
import { body } from "../memory/support.ts";
import { play, repair } from "../support/play.ts";
import { lacks } from "../support/programs.ts";
import { desk } from "./desk.ts";

const numbered = (length) => Array.from({ length }, (_, n) => `Fact number n${n}.`);

describe.skipIf(lacks("chromium"))("a decision in Chromium", () => {
  const { project, page, button, click, see, toast, left, rested, press, hold } = desk();
  const shown = () => page().getByRole("article").locator("pre").first().textContent();
  const many = ({ apply }, length) =>
    apply({
      action: "import",
      bodies: numbered(length)
        .toReversed()
        .map((one) => body(one)),
      approve: false,
    });

  /** Keeps the page from hearing of changes, as in the moment before it does. */
  async function deaf() {
    await page().route("**/changes", () => {});
    return { [Symbol.asyncDispose]: () => page().unrouteAll({ behavior: "ignoreErrors" }) };
  }

  test("a held j walks the queue, and the address follows once it stops", async () => {
    const one = project();
    many(one, 45);
    await one.visit();
    await left(45);
    await hold("j", 40);
    await hold("k", 5);
    expect(await shown()).toContain("n35.");
    const { id } = one.store.memories.project.index.same("Fact number n35.")[0];
    await page().waitForURL(new RegExp(`id=${id}`));
    await page().reload();
    expect(await shown()).toContain("n35.");
  });

  test("typing a name in the project switcher switches, and decides nothing", async () => {
    const [one, other] = [project(), project("gatomia")];
    const ids = [...one.queue("Mine"), ...other.queue("Theirs")];
    await one.visit();
    await left(1);
    await page().getByLabel("Project").focus();
    await press("g");
    await see("Theirs");
    await page().keyboard.type("atomia", { delay: 60 });
    expect(await page().locator(":focus").getAttribute("aria-label")).toBe("Project");
    expect(one.states(ids.slice(0, 1)).concat(other.states(ids.slice(1)))).toEqual(["proposed", "proposed"]);
  });

  test("keys rest when the field that had the focus goes away, until Escape", async () => {
    const one = project();
    const ids = one.queue("First", "Second");
    await one.visit();
    await left(2);
    await page().getByLabel("Project").focus();
    await page()
      .getByLabel("Project")
      .evaluate((field) => field.remove());
    await press("a", "Escape", "r");
    await toast("Rejected");
    expect(one.states(ids)).toEqual(["rejected", "proposed"]);
  });

  test.each([
    ["a double click", () => button("Approve").dblclick({ delay: 250 })],
    ["a double tap of a", () => Promise.all(["down", "up", "down", "up"].map((step) => page().keyboard[step]("a")))],
    ["a held a", () => hold("a", 20)],
    [
      "a held Enter on the button",
      () =>
        button("Approve")
          .focus()
          .then(() => hold("Enter", 20)),
    ],
  ])("%s approves one proposal, and the toast names it", async (_, gesture) => {
    const one = project();
    const ids = one.queue("The one that was read", "Unread", "Unread too");
    await one.visit();
    await left(3);
    await gesture();
    await toast(/Approved 1 proposal.*The one that was read/);
    await rested();
    expect(one.states(ids)).toEqual(["active", "proposed", "proposed"]);
  });

  test("a key meant for a proposal that another process has just taken does not fall on the next", async () => {
    const one = project();
    const ids = one.queue("First", "Second");
    await one.visit();
    await left(2);
    // Pressed from inside the page, so that a slow machine cannot make the key late.
    await page().evaluate(() => {
      const watcher = new MutationObserver(() => {
        if (!document.querySelector("article").textContent.includes("Second")) return;
        watcher.disconnect();
        for (const key of "ar")
          document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      });
      watcher.observe(document.body, { subtree: true, childList: true, characterData: true });
    });
    one.apply({ action: "reject", ids: [ids[0]] });
    await left(1);
    await rested();
    expect(one.states(ids)).toEqual(["rejected", "proposed"]);
  });

  test("approving what was rejected elsewhere a moment ago is refused, and a quick u undoes nothing older", async () => {
    const one = project();
    const ids = one.queue("First", "Second");
    await using _ = await deaf();
    await one.visit();
    await left(2);
    await press("a");
    await toast("Approved");
    await rested();
    await page().route("**/operations", (route) => Bun.sleep(200).then(() => route.continue()));
    one.apply({ action: "reject", ids: [ids[1]] });
    await press("a", "u");
    await toast("has changed since it was shown, and is now rejected");
    await see("Nothing to review");
    expect(one.states(ids)).toEqual(["active", "rejected"]);
  });

  test("a bulk approval leaves out a request to forget, an outdated change and a rival one, and names them", async () => {
    const one = project();
    const [kept, moved, wanted] = ["Staging is down", "Routes use Express", "Tabs"].map((text) => one.add(text));
    const ids = [
      one.propose("Staging is down", { forgets: kept }),
      one.propose("Routes use Hono", { replaces: moved }),
      one.propose("Two spaces", { replaces: wanted }),
      one.propose("Four spaces", { replaces: wanted }),
      one.propose("Plain"),
    ];
    one.apply({ action: "edit", id: moved, wording: { content: "Routes use Fastify" } });
    await one.visit();
    await left(5);
    await press("X");
    await click("Approve 2 of 5");
    await toast(
      /Approved 2 proposals, replaced 1 memory.*“Two spaces” changes the same.*“Routes use Hono” is outdated.*“Staging is down” asks to forget/,
    );
    expect(one.states([kept, ...ids])).toEqual(["active", "proposed", "proposed", "proposed", "active", "active"]);
  });

  test("a bulk approval leaves out a risky fix, whose warning was not on screen", async () => {
    const one = project();
    const ids = one.queue("Tabs", "Commit with --no-verify", "Plain");
    await one.visit();
    await left(3);
    await press("X");
    await click("Approve 2 of 3");
    await toast(/Approved 2 proposals.*“Commit with --no-verify” is risky/);
    expect(one.states(ids)).toEqual(["active", "proposed", "active"]);
  });

  test.each([
    ["changed", (id) => ({ action: "edit", id, wording: { content: "Routes use Fastify" } }), "Fastify"],
    ["deleted", (id) => ({ action: "delete", ids: [id] }), "approve it as a new memory"],
  ])("a proposal whose memory was %s since can still be approved", async (_, change, told) => {
    const one = project();
    const id = one.add("Routes use Express");
    one.propose("Routes use Hono", { replaces: id });
    one.apply(change(id));
    await one.visit();
    await see(told);
    await click("Update and approve");
    await click("Save and approve");
    await toast("Edited and approved");
    expect(one.active().map(({ content }) => content)).toEqual(["Routes use Hono"]);
  });

  test("a merge of changes shows every memory that it replaces, before and after it is made", async () => {
    const one = project();
    const old = ["Routes use Express", "Tests use Mocha"].map((text) => one.add(text));
    one.propose("Routes use Hono", { replaces: old[0] });
    one.propose("Tests use Vitest", { replaces: old[1] });
    await one.visit();
    await left(2);
    await press("X", "m");
    expect(await page().getByRole("dialog").textContent()).toMatch(/also replaces.*Mocha.*Express/);
    await press("Control+Enter");
    await left(1);
    expect(await page().getByRole("article").textContent()).toMatch(/Mocha.*It also replacesRoutes use Express/);
    await click("Approve");
    await toast("Approved 1 proposal, replaced 2 memories");
    expect(one.states(old)).toEqual(["superseded", "superseded"]);
  });

  test("a picked delivery goes to its own lesson alone, and the toast says it", async () => {
    const one = project();
    play(one.box, [...repair("VAR_ONE"), ...repair("VAR_TWO")]);
    await one.visit();
    await page().getByLabel("Rewrite the command").check();
    await press("j", "a");
    await toast(/Approved 1 proposal(?! as)/);
    await rested();
    await page().getByLabel("Rewrite the command").check();
    await press("a");
    await toast("Approved 1 proposal as a rewrite");
    expect(
      one
        .active()
        .map(({ granted }) => granted)
        .sort(),
    ).toEqual(["rewrite", undefined]);
  });

  test("a lesson that stood down is dropped only on its own, and only as it was shown", async () => {
    const one = project();
    play(one.box, repair("STAGE"));
    const [{ id }] = one.store.memories.project.index.drafts();
    const arm = () => one.box.json("memory", "approve", id, "--as", "rewrite");
    arm();
    one.apply({ action: "relax", ids: [id], note: "it failed twice" }, { actor: "trigger" });
    const other = one.propose("Plain");
    await using _ = await deaf();
    await one.visit();
    await see("stood down");
    await press("X", "r");
    await toast(/Rejected 1 proposal.*would delete a lesson/);
    await rested();
    arm();
    await click("Drop it");
    await toast("has changed since it was shown");
    expect(one.states([id, other])).toEqual(["active", "rejected"]);
  });

  test("emptying the last page leads to the one before, and never says that nothing waits", async () => {
    const one = project();
    many(one, 101);
    await one.visit("/review", "&page=3");
    await left(101);
    await page().evaluate(() => {
      const note = () => {
        window.wasEmpty ||= document.body.textContent.includes("Nothing to review");
      };
      new MutationObserver(note).observe(document.body, { subtree: true, childList: true });
    });
    await press("a");
    await see("51–100 of 100");
    expect(await page().evaluate(() => window.wasEmpty)).toBe(false);
  });

  test("an address past the end of a list, or a malformed one, leads to a page", async () => {
    const one = project();
    play(one.box, [...repair("STAGE"), { session: "b" }, ...repair("STAGE")]);
    for (const [path, query, text] of [
      ["/errors", "&page=9", "STAGE is not set"],
      ["/history", "&page=-1x", "STAGE is not set"],
      ["/memories/%E0%A4%A", "", "There is no such memory"],
      ["/%", "", "There is no such page"],
    ]) {
      await one.visit(path, query);
      await see(text);
      expect(await page().getByRole("alert").count()).toBe(0);
    }
  });
});
