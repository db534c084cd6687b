import { describe, expect, test } from "bun:test";
import { lastUndoable } from "../../src/memory/versions.ts";
import { body } from "../memory/support.ts";
import { lacks } from "../support/programs.ts";
import { desk } from "./desk.ts";

describe.skipIf(lacks("chromium"))("undoing and editing in Chromium", () => {
  const { project, page, button, click, see, toast, left, rested, press, hold } = desk();
  const undoElsewhere = ({ apply, store }) => apply({ action: "undo", target: lastUndoable(store.memories).op });

  /** A project in which three proposals have just been approved on the page. */
  async function afterThree() {
    const one = project();
    const ids = one.queue("First", "Second", "Third");
    await one.visit();
    for (const name of ["First", "Second", "Third"]) {
      await rested();
      await press("a");
      await toast(name);
    }
    return { one, states: () => one.states(ids) };
  }

  async function startEdit(one, id, content) {
    await one.visit(`/memories/${id}`);
    await click("Edit");
    await page().getByLabel("Content").fill(content);
    await page().getByLabel("Reason").fill("mine");
  }

  test("a redo says so, and the next u takes back the same decision", async () => {
    const { states } = await afterThree();
    await button("Undo").dblclick({ delay: 100 });
    await toast(/Undone: approve.*Third/);
    await click("Redo");
    await toast(/Redone: approve.*Third/);
    await hold("u", 10);
    await toast(/Undone: approve.*Third/);
    expect(states()).toEqual(["active", "active", "proposed"]);
  });

  test("u passes over what was undone elsewhere, and counts every fast press", async () => {
    const { one, states } = await afterThree();
    undoElsewhere(one);
    await press("u", "u", "u");
    await toast("Nothing that you did on this page is left to undo");
    expect(states()).toEqual(["proposed", "proposed", "proposed"]);
    await left(3);
  });

  test("a snapshot's preview shows what became of global memories, and restores them only when asked", async () => {
    const one = project();
    const [id, draft] = [one.add("Staging is down", { global: true }), one.propose("Use pnpm")];
    one.apply({ action: "snapshot", target: "before" });
    await one.visit("/history");
    await click("Preview restore of before");
    await see("There is nothing to restore");
    one.apply({ action: "delete", ids: [id] });
    one.store.memories.applyGlobally({ action: "approve", ids: [draft] }, { actor: "person" });
    await page().getByRole("dialog").getByText("deleted → active").waitFor();
    expect(await button("Restore").count()).toBe(0);
    await page().getByLabel("Also restore 1 global memory").check();
    await click("Restore");
    await toast("Restored 1 memory");
    expect(one.states([id, draft])).toEqual(["active", "active"]);
    await page()
      .getByRole("button", { name: /^Undo restore/ })
      .waitFor();
    const marked = page()
      .getByRole("listitem")
      .filter({ has: page().getByText("global", { exact: true }) });
    expect(await marked.locator("strong").allTextContents()).toEqual(["restore", "approve", "delete", "add"]);
    await press("u");
    await toast("Undone: restore");
    expect(one.states([id])).toEqual(["deleted"]);
  });

  test("an operation with an old time shows up without a reload", async () => {
    const one = project();
    one.add("Of today", { global: true });
    await one.visit();
    await see("Nothing to review");
    using past = one.box.open({ clock: { now: () => Date.UTC(2020, 0), id: () => crypto.randomUUID() } });
    past.memories.apply({ action: "propose", body: body("Of long ago") }, { actor: "trigger" });
    await left(1);
  });

  test("saving over a conflict keeps the other edit's type, scope and tags, and shows them", async () => {
    const one = project();
    const id = one.add("Routes use Express");
    await startEdit(one, id, "Routes use Hono");
    one.apply({ action: "edit", id, wording: { type: "pattern", scope: "web", tags: ["http"] } });
    await click("Save");
    await see("Scope: general → web");
    await page().getByLabel("Supersede that version").check();
    expect(await page().getByLabel("Scope").inputValue()).toBe("web");
    await click("Save");
    await toast("Saved as a new version");
    expect(one.active()).toMatchObject([{ content: "Routes use Hono", type: "pattern", scope: "web", tags: ["http"] }]);
  });

  test("a change that goes out of date while it is reworded keeps the text, and names what it now replaces", async () => {
    const one = project();
    const id = one.add("Routes use Express");
    one.propose("Routes use Koa", { replaces: id });
    await one.visit();
    await click("Edit");
    await page().getByLabel("Content").fill("Routes use Hono");
    one.apply({ action: "edit", id, wording: { content: "Routes use Fastify" } });
    await click("Save and approve");
    await page().getByRole("dialog").getByText("Routes use Fastify").waitFor();
    await page().getByLabel("Go on with").check();
    await click("Save and approve");
    await toast("Edited and approved");
    expect(one.active().map(({ content }) => content)).toEqual(["Routes use Hono"]);
  });

  test.each([
    ["an edit", true, "This is the one before it", "Supersede that version"],
    ["an addition", false, "There is no such memory", "Add mine as a new memory"],
  ])("typed text outlives the undoing of %s elsewhere, and can be saved", async (_, isEdited, behind, way) => {
    const one = project();
    const first = one.add("Routes use Express");
    const id = isEdited ? one.apply({ action: "edit", id: first, wording: { content: "Routes use Koa" } }).id : first;
    await startEdit(one, id, "Routes use Hono");
    undoElsewhere(one);
    await see(behind);
    await click("Save");
    await page().getByLabel(way).check();
    await click("Save");
    await toast("Routes use Hono");
    expect(one.active().map(({ content }) => content)).toEqual(["Routes use Hono"]);
  });

  test("undoing a new version shows the one before, and redoing brings it back", async () => {
    const one = project();
    await startEdit(one, one.add("Routes use Express"), "Routes use Hono");
    await click("Save");
    await see("- Routes use Hono");
    await click("Undo");
    await see("- Routes use Express");
    expect(await page().getByRole("alert").count()).toBe(0);
    await click("Redo");
    await see("- Routes use Hono");
  });
});
