import { describe, expect, test } from "bun:test";
import { play, repair } from "../support/play.ts";
import { lacks } from "../support/programs.ts";
import { desk } from "./desk.ts";

describe.skipIf(lacks("chromium"))("finding and acting in Chromium", () => {
  const { project, page, click, see, toast, left, rested, press } = desk();
  const rows = (name) => page().getByRole("list", { name }).getByRole("listitem");

  /** Waits until a list has a row for each text, in order, and no other. */
  async function lists(name, ...texts) {
    await rows(name).nth(texts.length).waitFor({ state: "detached" });
    for (const [at, text] of texts.entries()) await rows(name).nth(at).filter({ hasText: text }).waitFor();
    expect(await rows(name).count()).toBe(texts.length);
  }
  /** From an empty list, so that the rows cannot be those of the last search. */
  async function search(name, query, ...texts) {
    await page().getByLabel(`Search ${name}`).fill("qqqqqq");
    await lists(name);
    await page().getByLabel(`Search ${name}`).fill(query);
    await lists(name, ...texts);
  }

  test("a refused approval leaves the cursor on its proposal, with the delivery that was picked", async () => {
    const one = project();
    play(one.box, [...repair("STAGE"), ...repair("REGION", "./ship.sh")]);
    const [first, second] = one.box.json("memory", "list", "--state", "proposed").map(({ id }) => id);
    await one.visit("/review", `&id=${first}`);
    const rewrite = page().getByLabel("Rewrite the command before it runs");
    await rewrite.check();
    const changeItFirst = async (route) => {
      await left(1);
      one.apply({ action: "undo", target: one.apply({ action: "reject", ids: [first] }).op });
      await route.continue();
    };
    await page().route("**/operations", changeItFirst, { times: 1 });
    await rested();
    await press("a");
    await page().getByText("Conflict").waitFor();
    await left(2);
    await rested();
    expect(await rewrite.isChecked()).toBe(true);
    await press("a");
    await toast("Approved 1 proposal as a rewrite");
    expect(one.states([first, second])).toEqual(["active", "proposed"]);
    expect(one.store.memories.get(first).granted).toBe("rewrite");
  });

  test("a word of any failing test's name finds its session, which opens at the first call that has it", async () => {
    const one = project();
    const names = [...Array.from({ length: 60 }, (_, n) => `adds_line_number_${n}`), "refunds_a_voucher"];
    const failed = names.map((name) => `FAILED tests/test_cart.py::test_${name} - assert 1 == 2`);
    const output = [...failed.slice(0, 30), failed.at(-1), ...failed.slice(30, -1), "=== 61 failed in 0.2s ==="];
    const run = (shell) => ({ shell, exit: 1, output: output.join("\n") });
    play(one.box, [{ shell: "ls" }, run("pytest -q"), run("pytest -x"), { session: "b" }, { shell: "make" }]);
    await one.visit("/sessions");
    await search("sessions", "voucher", "pytest -q");
    await rows("sessions").getByRole("link").click();
    await page().locator(".timeline [aria-current]", { hasText: "pytest -q" }).waitFor();
  });

  test.each([
    ["Überblick", "überblick"],
    ["U\u0308berblick", "überbl"],
    ["Überblick", "u\u0308berblick"],
    ["Straße", "STRASSE"],
    ["Отчёт", "отчёт"],
    ["ΟΔΟΣΤΡΩΜΑ", "οδός"],
    ["İstanbul", "istanbul"],
  ])("%s is found by %s in sessions, errors and memories", async (written, typed) => {
    const one = project();
    play(one.box, [{ shell: `./show.sh ${written}`, exit: 1, output: "Error: no such page" }]);
    one.add(`See the ${written} page`);
    for (const [name, text] of [
      ["sessions", "./show.sh"],
      ["errors", "no such page"],
      ["memories", "See the"],
    ]) {
      await one.visit(`/${name}`, `&q=${encodeURIComponent(typed)}`);
      await lists(name, text);
    }
  });

  test("a memory is found by any id that the command line prints, whatever its state", async () => {
    const one = project();
    one.add("Routes use Hono");
    const { id, op } = one.box.json("memory", "add", "--type", "decision", "--scope", "api", "Die Straße ist lang");
    const [waiting] = one.queue("Tests use Bun");
    await one.visit("/memories");
    for (const query of [id, ` ${id.slice(0, 5)}`, op, "STRASSE"]) {
      await search("memories", query, "ist lang");
      expect(one.box.json("memory", "recall", query)).toMatchObject([{ id }]);
    }
    await search("memories", waiting, /Tests use Bun.*proposed/);
    expect(one.box.json("memory", "recall", waiting)).toEqual([]);
    const [{ name, lessons }] = one.box.json("lessons", "packs");
    await search("memories", lessons[0].id);
    await page()
      .getByRole("link", { name: `is a lesson of the pack ${name}` })
      .click();
    await see(`Pack ${name}`);
  });

  test("one error among hundreds is found by a search, and a filter leaves those with no lesson", async () => {
    const one = project();
    const word = (n) =>
      [...n.toString(26)].map((digit) => String.fromCharCode(65 + Number.parseInt(digit, 26))).join("");
    const fail = (name) => repair(name, `./${name.toLowerCase()}.sh`)[0];
    const twice = [fail("STAGE"), fail("REGION")];
    play(one.box, [
      ...Array.from({ length: 200 }, (_, n) => fail(`KEY_${word(n)}`)),
      ...twice,
      { session: "b" },
      ...twice,
    ]);
    one.box.json("teach", "Ask for it", "--error", "STAGE is not set");
    await one.visit("/errors");
    await see("has a lesson");
    await page().getByLabel("Only those with no lesson").check();
    await lists("errors", "REGION");
    await search("errors", "not key_bc", "KEY_BC is not set");
    await search("errors", "region.sh", "REGION");
    await search("errors", "stage");
    await page().getByLabel("Only those with no lesson").uncheck();
    await lists("errors", "STAGE");
    await search("errors", one.box.json("errors")[0].fingerprint.slice(0, 8), one.box.json("errors")[0].message);
  });

  test("teaching shows the error and its command, and a rewrite starts from that and shows what it would touch", async () => {
    const one = project();
    const line = "cd web && ./deploy.sh eu 2>&1 | tail -5";
    play(one.box, [{ shell: "./deploy.sh us" }, { shell: line, exit: 1, output: "Error: STAGE is not set" }]);
    await one.visit("/errors", "&all=true");
    await rows("errors").getByRole("link").click();
    await click("Teach a fix");
    const dialog = page().getByRole("dialog");
    for (const text of [line, "STAGE is not set"]) await dialog.getByText(text).waitFor();
    await dialog.getByLabel("Rewrite the command instead").check();
    const fields = ["Words to replace", "Run instead"].map((label) => dialog.getByLabel(label));
    for (const field of fields) expect(await field.inputValue()).toBe("./deploy.sh eu");
    await dialog.getByText("would have touched 1 call.").waitFor();
    await fields[0].fill("./deploy.sh | cat");
    await dialog.getByText("must be the start of one command").waitFor();
    await fields[0].fill("./deploy.sh");
    await fields[1].fill("./ship.sh");
    await dialog.getByText("would have touched 2 calls, of which 1 passed as typed").waitFor();
    await dialog.getByText("→ cd web && ./ship.sh eu 2>&1 | tail -5").waitFor();
    await click("Teach");
    await toast("Taught");
    expect(one.box.json("lessons", "check", "./deploy.sh us").to).toBe("./ship.sh us");
  });

  test("a command that holds backticks is one piece of code in a row, and so is one after a message that holds one", async () => {
    const one = project();
    const [failure, fix] = repair("STAGE");
    play(one.box, [{ ...failure, output: "Error: variable `STAGE' is not set" }, fix]);
    one.box.json("teach", "--replace", "tag `date`", "--with", "tag `date -u`");
    await one.visit("/memories", "&state=all");
    await lists("memories", "Use tag", "STAGE");
    const marked = await rows("memories").locator(".wording code").allTextContents();
    expect(marked).toEqual(["tag `date -u`", "tag `date`", "./deploy.sh", "STAGE=1"]);
  });
});
