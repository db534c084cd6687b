import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { Engine } from "../../src/runtime/engine.ts";
import { play, repair } from "../support/play.ts";
import { lacks } from "../support/programs.ts";
import { repository, sandbox } from "../support/sandbox.ts";
import { launchBrowser, openPage, serveViewer } from "../support/viewer.ts";

describe.skipIf(lacks("chromium"))("the viewer in Chromium", () => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  /** Runs a test on a page of the real viewer, which must end without a console error. */
  async function visit(box, use, { args, options, allowed = [] } = {}) {
    await using viewer = await serveViewer(box, args);
    await using tab = await openPage(browser, viewer.url, options);
    const { page } = tab;
    const click = (name) => page.getByRole("button", { name, exact: true }).last().click();
    const go = (name) => page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name }).click();
    const toast = (text) => page.getByRole("status").getByText(text).waitFor();
    await use({ page, click, go, toast, viewer });
    expect(tab.problems).toEqual(allowed);
  }

  const states = (box) =>
    Object.fromEntries(box.json("memory", "list", "--state", "all").map(({ content, state }) => [content, state]));
  const remember = (box, content) => box.json("memory", "add", "--type", "decision", "--scope", "api", content).id;

  test("a lesson is shown with its evidence, approved, and the approval undone", async () => {
    const box = sandbox();
    play(box, repair("STAGE"));
    await visit(box, async ({ page, click, toast }) => {
      const proposal = page.getByRole("article", { name: "Proposal" });
      await proposal.getByText("Struck 1 time in 1 session").waitFor();
      expect(await proposal.locator("ins").allTextContents()).toEqual(["STAGE=1 "]);
      const promised = await proposal.locator("pre").first().textContent();
      await click("Approve");
      await toast("Approved 1 proposal");
      expect(play(box, repair("STAGE"))[0]).toEndWith(promised);
      await click("Undo");
      await toast("Undone");
      expect(Object.values(states(box))).toEqual(["proposed"]);
    });
  });

  test("a memory is added, edited, blocked, unblocked and deleted, and a snapshot restored", async () => {
    const box = sandbox();
    await visit(box, async ({ page, click, go, toast }) => {
      await go("Memories");
      await click("Add memory");
      await page.getByLabel("Content").fill("Routes use Express");
      await click("Add");
      await toast("Added");
      await go("History");
      await click("New snapshot");
      await page.getByLabel("Name").fill("before");
      await click("Save");
      await toast("Saved a snapshot");

      await go("Memories");
      await page.getByRole("link", { name: "Routes use Express" }).click();
      await click("Edit");
      await page.getByLabel("Content").fill("Routes use Hono");
      await page.getByLabel("Reason").fill("we moved");
      await click("Save");
      await page.locator("pre", { hasText: "- Routes use Hono" }).waitFor();
      expect(await page.locator("del").textContent()).toBe("Express");
      for (const [action, done, state] of [
        ["Block", "Blocked", "blocked"],
        ["Unblock", "Unblocked", "active"],
        ["Delete", "Deleted", "deleted"],
      ]) {
        await click(action);
        await page.getByLabel("Reason").fill("a reason");
        await click(action);
        await toast(new RegExp(`^${done}$`));
        expect(states(box)).toEqual({ "Routes use Express": "superseded", "Routes use Hono": state });
      }

      await go("History");
      await page.getByRole("button", { name: "Preview restore" }).click();
      await page.getByRole("dialog").getByText("superseded → active").waitFor();
      await click("Restore");
      await toast("Restored");
      expect(states(box)).toEqual({ "Routes use Express": "active" });
      await page.getByRole("button", { name: /^Undo restore/ }).click();
      await toast("Undone");
      expect(states(box)["Routes use Hono"]).toBe("deleted");
    });
  });

  test("a whole review is done by keyboard", async () => {
    const box = sandbox();
    play(
      box,
      ["ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN"].flatMap((name) => repair(`VAR_${name}`)),
    );
    const order = box.json("memory", "list", "--state", "proposed").map(({ content }) => content);
    await visit(box, async ({ page, toast }) => {
      const left = (number) => page.getByRole("heading", { name: `${number} to review` }).waitFor();
      const press = async (...keys) => {
        for (const key of keys) await page.keyboard.press(key);
      };
      await left(7);
      await press("a", "r");
      await toast("Rejected 1 proposal");
      await press("e");
      const yaml = await page.locator("textarea:focus").inputValue();
      await page.keyboard.press("Control+a");
      await page.keyboard.insertText(yaml.replace(/say: .*/, "say: Set it, and run again"));
      await press("Control+Enter");
      await left(4);
      await press("x", "j", "x", "m", "Control+Enter");
      await left(3);
      await press("X", "r");
      await toast("Rejected 3 proposals");
      await press("u");
      await left(3);
      await press("X", "a");
      await toast("Approved 3 proposals");
      await page.getByText("Nothing to review").waitFor();
    });
    const all = box.json("memory", "list", "--state", "all");
    const active = all.filter(({ state }) => state === "active").map(({ content }) => content);
    expect(active.sort()).toEqual([order[0], "Set it, and run again", order[3], order[5], order[6]].sort());
    expect(states(box)[order[1]]).toBe("rejected");
  });

  test("markup in a memory and in tool output is shown as plain text", async () => {
    const markup = "<img src=x onerror=alert(1)><b>bold</b>";
    const box = sandbox();
    remember(box, markup);
    play(box, [
      { shell: "./deploy.sh", exit: 1, output: `Error: STAGE is not set\n${markup}` },
      { shell: "STAGE=1 ./deploy.sh" },
    ]);
    await visit(box, async ({ page, go }) => {
      const isText = async () => {
        await page.getByText(markup).first().waitFor();
        expect(await page.locator("main img, main b").count()).toBe(0);
      };
      await isText();
      for (const name of ["Memories", "History", "Context"]) await go(name).then(isText);
      await go("Sessions");
      await page.getByRole("list", { name: "Sessions" }).getByRole("link").click();
      await page.locator("summary").click();
      await isText();
    });
  });

  test("a proposal and evidence from another process arrive without a reload, and do not move the cursor", async () => {
    const box = sandbox();
    await visit(box, async ({ page, go }) => {
      await page.getByText("Nothing to review").waitFor();
      play(box, repair("FIRST_ONE"));
      await page.getByRole("heading", { name: "1 to review" }).waitFor();
      play(box, [...repair("STRONGER"), { session: "b" }, ...repair("STRONGER")]);
      await page.getByRole("heading", { name: "2 to review" }).waitFor();
      expect(await page.getByRole("article").textContent()).toContain("FIRST_ONE");
      await go("Sessions");
      await page.getByText("Failures per 100 calls").waitFor();
      play(box, [{ session: "newcomer" }, { shell: "make test" }]);
      await page.getByRole("link", { name: /newcomer/ }).click();
      await page.getByText("test passed").waitFor();
    });
  });

  test("the agent's change waits as a diff, with its reason", async () => {
    const box = sandbox();
    const id = remember(box, "Routes use Express");
    play(box, [{ tool: "memory_update", args: { id, content: "Routes use Hono", reason: "the user said so" } }]);
    await visit(box, async ({ page, click, toast }) => {
      await page.getByText("Reason: the user said so").waitFor();
      expect([await page.locator("del").textContent(), await page.locator("ins").textContent()]).toEqual([
        "Express",
        "Hono",
      ]);
      await click("Approve");
      await toast("Approved");
    });
    expect(states(box)).toEqual({ "Routes use Express": "superseded", "Routes use Hono": "active" });
  });

  test("an edit of an outdated version gets a conflict that keeps what was typed", async () => {
    const box = sandbox();
    const id = remember(box, "Routes use Express");
    const use = async ({ page, click, toast, viewer }) => {
      await page.getByText("Nothing to review").waitFor();
      await page.goto(`${viewer.origin}/memories/${id}`);
      await click("Edit");
      await page.getByLabel("Content").fill("Routes use Hono");
      await page.getByLabel("Reason").fill("mine");
      box.json("memory", "edit", id, "--content", "Routes use Fastify", "--reason", "theirs");
      await click("Save");
      await page.getByRole("alert").getByText("Conflict").waitFor();
      expect(await page.getByLabel("Content").inputValue()).toBe("Routes use Hono");
      expect(states(box)["Routes use Fastify"]).toBe("active");
      await page.getByLabel("Supersede that version").check();
      await click("Save");
      await toast("Saved as a new version");
    };
    await visit(box, use, { allowed: [expect.stringContaining("409")] });
    expect(states(box)).toMatchObject({ "Routes use Fastify": "superseded", "Routes use Hono": "active" });
  });

  test("projects are switched, an address can be bookmarked, and no page is wider than 400 px", async () => {
    const box = sandbox();
    const other = sandbox({ home: box.home, project: repository() });
    remember(box, "Only in the first");
    remember(other, `Only in the second ${"long".repeat(60)}`);
    play(other, repair("STAGE"));
    const use = async ({ page, go }) => {
      await go("Memories");
      await page.getByText("Only in the first").waitFor();
      await page.getByLabel("Project").selectOption({ index: 1 });
      await page.getByLabel("Search memories").fill("second");
      await page.reload();
      await page.getByText("Only in the second").waitFor();
      expect(page.url()).toMatch(/\/memories\?project=\w+&q=second$/);
      for (const link of await page.getByRole("navigation", { name: "Pages" }).getByRole("link").all()) {
        await link.click();
        await page.locator("main .card, main .boxed, main .empty").first().waitFor();
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(400);
      }
    };
    await visit(box, use, { options: { viewport: { width: 400, height: 800 }, colorScheme: "dark" } });
  });

  test("a recurring error is listed with its sparkline, and shown with its lesson, samples and ledger", async () => {
    const box = sandbox();
    play(box, [...repair("STAGE"), { session: "b" }, ...repair("STAGE")]);
    await visit(box, async ({ page, go }) => {
      await go("Errors");
      await page.getByRole("img", { name: /How often it struck/ }).waitFor();
      await page.getByRole("link", { name: /STAGE is not set.*recurring.*2 times in 2 sessions/ }).click();
      await page.getByText("prefix it with").waitFor();
      expect(await page.getByRole("link", { name: "Open the call in its session" }).count()).toBe(2);
      box.json("ledger", "add", box.json("errors")[0].fingerprint, "--commit", "HEAD", "--action", "Default to dev");
      await page.getByText("Default to dev").waitFor();
    });
  });

  test("10,000 memories and a session of 5,000 calls are paged", async () => {
    const box = sandbox();
    const engine = new Engine(box.open(), "learn");
    const bodies = Array.from({ length: 10_000 }, (_, n) => ({
      type: "context",
      scope: `area${n % 40}`,
      content: `Fact number n${n}`,
      tags: [],
    }));
    engine.store.memories.apply({ action: "import", bodies, approve: true }, { actor: "import" });
    for (let n = 0, at = Date.now(); n < 5000; n++, at++) {
      const result = {
        call: `c${n}`,
        tool: "read",
        action: { kind: "read", path: `f${n}.ts` },
        status: "done",
        output: "",
        started: at,
        ended: at,
        cwd: "/p",
      };
      engine.handle({ type: "result", at, result, session: { id: "long", root: "/p" } });
    }
    engine.close();
    await visit(box, async ({ page, go }) => {
      await go("Memories");
      await page.getByText("1–50 of 10,000").waitFor();
      await page.getByRole("link", { name: "Last" }).click();
      await page.getByText("Fact number n0", { exact: true }).waitFor();
      expect(await page.locator("main li").count()).toBe(50);
      await page.getByLabel("Search memories").fill("n7777");
      await page.getByText("Fact number n7777").waitFor();
      await go("Sessions");
      await page.getByRole("link", { name: "long" }).click();
      await page.getByRole("link", { name: "Last" }).click();
      await page.getByText("f4999.ts").waitFor();
      expect(await page.locator("main li").count()).toBe(200);
    });
  }, 120_000);

  test("with no history, `start` shows the demo, says so, and leaves the store alone", async () => {
    const box = sandbox();
    const use = async ({ page }) => {
      await page.getByText("What the agent gets when this error returns").waitFor();
      expect(await page.getByRole("note").textContent()).toStartWith("This is a demo.");
    };
    await visit(box, use, { args: ["start", "--port", "0"] });
    expect(existsSync(box.home)).toBe(false);
  });
});
