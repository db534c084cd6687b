import { describe, expect, test } from "bun:test";
import { listPacks } from "../../src/lessons/packs/list.ts";
import { approveOlder, BSD_DATE, isAnswered } from "../support/packs.ts";
import { play } from "../support/play.ts";
import { lacks } from "../support/programs.ts";
import { desk } from "./desk.ts";

describe.skipIf(lacks("chromium"))("the Packs page in Chromium", () => {
  const { project, page, button, click, see, toast } = desk();
  const link = (name) => page().getByRole("link", { name }).first().click();

  test("it shows what a pack would have done, as text, and switches it with an undo", async () => {
    const { box, visit } = project();
    play(box, [{ ...BSD_DATE, shell: "date -d '<b>yesterday</b>'" }]);
    await visit("/packs");
    await see("would have answered 1 failure");
    await click("Enable all");
    await toast("Enabled");
    expect(isAnswered(box, { ...BSD_DATE, shell: "date -d '<b>today</b>'" })).toBe(true);
    await click("Undo");
    await button("Enable all").waitFor();
    await link(/^bsd/);
    await see("date -d '<b>today</b>'");
    await click("Enable: bsd");
    await click("Disable: bsd-date");
    await see("disabled by itself");
    expect(isAnswered(box)).toBe(false);
    await link("History");
    await link("The built-in lessons: bsd-date");
    await click("Enable: bsd-date");
    await see("enabled by itself");
  });

  test("a changed rewrite waits there until it is allowed", async () => {
    const { store, visit } = project();
    approveOlder(store, "zsh");
    await visit("/packs/zsh");
    await see("its rewrite waits for approval");
    await click("Allow rewrites: zsh-glob");
    await button("Hints only: zsh-glob").waitFor();
    expect(listPacks(store).flatMap(({ lessons }) => lessons.filter(({ id }) => id === "zsh-glob"))).toMatchObject([
      { how: "rewrite", waits: false },
    ]);
  });

  test("a session's hint from a pack leads to its lesson", async () => {
    const { box, store, visit } = project();
    approveOlder(store, "bsd-date");
    play(box, [BSD_DATE]);
    const [{ sid }] = store.evidenceIndex.select("WHERE ev = 'hint_shown'");
    await visit(`/sessions/${sid}`);
    await link("hint shown");
    await see("Pack bsd");
  });
});
