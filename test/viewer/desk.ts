import { afterAll, afterEach, beforeAll, expect } from "bun:test";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { ProjectStore } from "../../src/runtime/project-store.ts";
import { settingsFrom } from "../../src/runtime/settings.ts";
import { systemClock } from "../../src/store/clock.ts";
import { startViewer } from "../../viewer/server/server.ts";
import { body } from "../memory/support.ts";
import { sandbox, tempFolder } from "../support/sandbox.ts";
import { launchBrowser, openPage, rested } from "../support/viewer.ts";

/** One browser, page and server for a file. Each test gets a project of its own, and its store stands for another process. */
export function desk() {
  const home = join(tempFolder(), "store");
  const stores = [];
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  let viewer: Awaited<ReturnType<typeof startViewer>>;
  let tab: Awaited<ReturnType<typeof openPage>>;

  function project(name = "project") {
    const folder = join(tempFolder(), name);
    mkdirSync(folder);
    const box = sandbox({ home, project: folder });
    const store = box.open();
    stores.push(store);
    const apply = (operation, origin = {}) =>
      store.memories.apply(operation, { actor: "person", reason: "a reason", ...origin });
    const propose = (content, rest) => apply({ action: "propose", body: body(content, rest) }, { actor: "agent" }).id;
    return {
      box,
      store,
      apply,
      propose,
      add: (content, origin) => apply({ action: "add", body: body(content) }, origin).id,
      /** Proposals that the queue lists in the order given. */
      queue: (...contents) =>
        contents
          .toReversed()
          .map((content) => propose(content))
          .toReversed(),
      states: (ids) => ids.map((id) => store.memories.find(id)?.state),
      active: () => store.memories.project.index.list({ states: ["active"] }),
      visit: (path = "/review", query = "") =>
        tab.page.goto(`${new URL(viewer.url).origin}${path}?project=${store.project.id}${query}`),
    };
  }

  beforeAll(async () => {
    const settings = settingsFrom({}, "the test");
    const openStore = (one) => new ProjectStore({ home, project: one, settings, clock: systemClock, hosted: false });
    viewer = await startViewer({ home, project: project().store.project, port: 0, openStore });
    browser = await launchBrowser();
    tab = await openPage(browser, viewer.url);
  });
  // Chromium logs each refusal as an error of its own.
  afterEach(() => expect(tab.problems.splice(0).filter((text) => !/status of 40[049]/.test(text))).toEqual([]));
  afterAll(async () => {
    await browser.close();
    await viewer.stop();
    for (const store of stores) store.close();
  });

  const button = (name) => tab.page.getByRole("button", { name, exact: true }).last();
  return {
    project,
    page: () => tab.page,
    button,
    click: (name) => button(name).click(),
    see: (text) => tab.page.getByRole("main").getByText(text).first().waitFor(),
    toast: (text) => tab.page.getByRole("status").filter({ hasText: text }).waitFor(),
    left: (number) => tab.page.getByRole("heading", { name: `${number} to review`, exact: true }).waitFor(),
    rested: () => rested(tab.page),
    async press(...keys) {
      for (const key of keys) await tab.page.keyboard.press(key);
    },
    /** Repeats a key as a keyboard does, 30 times a second. */
    async hold(key, times) {
      for (let n = 0; n < times; n++) await Promise.all([tab.page.keyboard.down(key), Bun.sleep(33)]);
      await tab.page.keyboard.up(key);
    },
  };
}
