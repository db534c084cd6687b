import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { fillDemo } from "../../src/history/scenario/demo.ts";
import { ProjectStore } from "../../src/runtime/project-store.ts";
import { settingsFrom } from "../../src/runtime/settings.ts";
import { DAY_MS, systemClock } from "../../src/store/clock.ts";
import { Projects } from "../../src/store/projects.ts";
import { startViewer } from "../../viewer/server/server.ts";
import { play, repair } from "../support/play.ts";
import { lacks } from "../support/programs.ts";
import { sandbox, tempFolder } from "../support/sandbox.ts";
import { contrastOf, launchBrowser, openPage } from "../support/viewer.ts";

const failing = (word) => ({ shell: `./${word}.sh`, exit: 1, output: `Error: ${word} is not set\nabout ${word}` });
const redTest = { shell: "make test", exit: 2, output: "Error: the database is not running" };
const reads = (length) => Array.from({ length }, (_, n) => ({ read: `f${n}.ts` }));

describe.skipIf(lacks("chromium"))("what the viewer tells, in Chromium", () => {
  const home = tempFolder();
  const openStore = (project) =>
    new ProjectStore({ home, project, settings: settingsFrom({}, "the test"), clock: systemClock });
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  let viewer: Awaited<ReturnType<typeof startViewer>>;
  let tab: Awaited<ReturnType<typeof openPage>>;
  let demo: ReturnType<Projects["openGone"]>;
  beforeAll(async () => {
    demo = new Projects(home).openGone(fillDemo(home), undefined);
    [browser, viewer] = await Promise.all([launchBrowser(), startViewer({ home, project: demo, openStore, port: 0 })]);
    tab = await openPage(browser, viewer.url, { timezoneId: "Pacific/Honolulu" });
  });
  afterAll(async () => {
    await browser.close();
    await viewer.stop();
    // One test asks for an address that is refused.
    expect(tab.problems.filter((problem) => !problem.includes("status of 400"))).toEqual([]);
  });

  const visit = (project, path, query = "") =>
    tab.page.goto(`${new URL(viewer.url).origin}/${path}?project=${project.id}${query}`);

  /** Each test has a project of its own, in the one store, server and tab. */
  function project() {
    const box = sandbox({ home, project: tempFolder() });
    using store = box.open();
    const { page } = tab;
    const see = (text) => page.getByText(text).first().waitFor();
    const link = (name) => page.getByRole("link", { name }).first();
    const openSession = async () => {
      await visit(store.project, "sessions");
      await page.getByRole("list", { name: "Sessions" }).getByRole("link").first().click();
    };
    return { box, page, see, link, openSession, go: (path, query) => visit(store.project, path, query) };
  }

  function change(box, operation, choice = {}) {
    using store = box.open();
    return store.memories.apply(operation, { actor: "person", ...choice });
  }
  const remember = (box, content) =>
    change(box, { action: "add", body: { type: "decision", scope: "api", content, tags: [] } });

  test("the chart has every day of the reader's calendar, its dates, and failures per 100 calls", async () => {
    const { box, page, see, go } = project();
    const start = Date.parse("2026-03-02T05:00:00Z");
    play(box, [failing("ONE"), ...reads(3)], { start });
    play(box, [failing("ONE"), ...reads(9)], { start: start + 2 * DAY_MS });
    play(box, reads(2), { start: start + 3 * DAY_MS });
    await go("sessions");
    await see("Failures per 100 calls");
    const chart = page.locator("figure").first();
    expect(await chart.locator("title").allTextContents()).toEqual([
      "1 Mar 2026: 25 per 100 (1 of 4 calls failed, 0 repeats)",
      "2 Mar 2026: no calls",
      "3 Mar 2026: 10 per 100 (1 of 10 calls failed, 1 repeat)",
      "4 Mar 2026: 0 per 100 (0 of 2 calls failed, 0 repeats)",
    ]);
    expect(await chart.locator("text").allTextContents()).toEqual(["1 Mar", "2 Mar", "3 Mar", "4 Mar"]);
    const heights = await chart
      .locator("rect.plain, rect.bad")
      .evaluateAll((all) => all.map((bar) => bar.height.baseVal.value));
    expect(Math.max(...heights) / heights.findLast(Boolean)).toBeCloseTo(2.5);
  });

  test("a timeline keeps output with its call across pages, and leads to a call from the strip and from a sample", async () => {
    const { box, page, see, link, go, openSession } = project();
    const long = (word) => ({
      ...failing(word),
      output: `Error: ${word} is not set\n${`about ${word}\n`.repeat(400)}end of ${word}`,
    });
    const start = Date.parse("2026-03-02T20:00:00Z");
    play(box, [long("FIRST"), ...reads(199), long("SECOND"), { days: 1 }, ...reads(40), redTest], { start });
    await openSession();
    await page.locator("summary").click();
    await page.getByRole("button", { name: "Show the whole output" }).click();
    await see("end of FIRST");
    await link("Next").click();
    await see("SECOND is not set");
    const timeline = page.getByRole("region", { name: "Timeline" });
    expect(await timeline.textContent()).not.toContain("FIRST");
    expect(await timeline.getByRole("heading").allTextContents()).toEqual(["2 Mar 2026", "3 Mar 2026"]);

    await page.getByLabel("Only failures").check();
    await see("FIRST is not set");
    expect(await timeline.getByRole("listitem").count()).toBe(3);

    const isOnTheCall = async () => {
      await page.locator("li[aria-current]:focus pre", { hasText: "the database is not running" }).waitFor();
      await see("201–242 of 242");
      const { y } = await page.locator("li[aria-current]").boundingBox();
      expect(y).toBeLessThan(page.viewportSize().height);
    };
    for (const _ of ["once", "again"]) await link("test failed: make test").click().then(isOnTheCall);
    await go("errors", "&all=true");
    await link("the database is not running").click();
    await link("Open the call").click();
    await isOnTheCall();
  });

  test("a long command says that it is folded, and a failure without output says why", async () => {
    const { box, page, see, link, openSession } = project();
    play(box, [
      { shell: "echo one\necho two\necho three\necho four" },
      { shell: `echo ${"word ".repeat(200)}` },
      ...Array(4).fill(redTest),
    ]);
    await openSession();
    const rows = page.getByRole("region", { name: "Timeline" }).getByRole("listitem");
    expect(await rows.first().textContent()).toEndWith("echo three …Show more");
    for (const n of [0, 1]) await rows.nth(n).getByRole("button", { name: "Show more" }).click();
    expect(await rows.first().textContent()).toContain("echo four");
    await see("the rest was not kept");
    await rows.last().locator("summary").click();
    await see("Output is kept only for the first few times");
    await link("More about this error").click();
    await page.getByRole("heading", { name: "the database is not running" }).waitFor();
  });

  test("a rewrite and a stop stand on their own calls, and the first page counts them once nothing waits", async () => {
    const { box, page, see, go, openSession } = project();
    const hang = { shell: "./sync.sh", exit: null, seconds: 120, output: "Continue? [y/N]" };
    const lessons = [
      ...repair("STAGE"),
      { person: "approve", as: "rewrite" },
      hang,
      { shell: "./sync.sh --yes" },
      { person: "approve", as: "stop" },
    ];
    play(box, [...lessons, failing("WALL")], { start: Date.now() - DAY_MS });
    play(box, [
      { facts: { not: { variable: "STAGE" } } },
      { read: "a.ts" },
      { shell: "./deploy.sh" },
      hang,
      failing("WALL"),
    ]);
    await openSession();
    await see("rewritten by a lesson");
    const rewritten = page.getByRole("listitem").filter({ hasText: "rewritten by a lesson" });
    expect(await rewritten.locator(".call").allTextContents()).toEqual([
      expect.stringMatching(/^\w+ \.\/deploy\.sh$/),
      "ran as STAGE=1 ./deploy.sh",
    ]);
    const stopped = page.getByRole("listitem").filter({ hasText: "./sync.sh" });
    expect(await stopped.locator(".badge").allTextContents()).toEqual(["stopped by a lesson"]);

    await go("");
    await see("Nothing to review");
    const counts = page.getByRole("list", { name: "Counts" });
    await counts.waitFor();
    expect(await counts.locator("strong").allTextContents()).toEqual(["4", "1", "2", "0", "0"]);
    await see("2 failed calls in 2 sessions");
    await page.getByRole("button", { name: "Teach a fix" }).click();
    await page.getByLabel("Advice").fill("Set it first");
    await page.getByRole("button", { name: "Teach", exact: true }).click();
    await see("No wall keeps coming back without a lesson");
  });

  test("sessions are told apart by what they did, can be searched, and subagents are marked", async () => {
    const { box, page, see, link, go } = project();
    play(box, [
      { session: "main" },
      ...["src/cart.ts", "src/pay.ts", "src/pay.ts"].map((edit) => ({ edit })),
      { shell: "make migrate" },
      { session: "child", parent: "main" },
      failing("TOKEN"),
    ]);
    await go("sessions");
    await link(/^Edited pay\.ts, cart\.ts/).waitFor();
    const rows = page.getByRole("list", { name: "Sessions" }).getByRole("listitem");
    expect(await rows.filter({ hasText: "subagent" }).allTextContents()).toEqual([
      expect.stringMatching(/^Ran \.\/TOKEN\.sh/),
    ]);
    await page.getByLabel("Search sessions").fill("CART migr");
    await link("TOKEN").waitFor({ state: "detached" });
    expect(await rows.count()).toBe(1);
    await page.getByLabel("Search sessions").fill("100%");
    await see("No session matches");
    await page.getByLabel("Search sessions").fill("token is not");
    await link("TOKEN").click();
    await link("The session that started it").click();
    await page.getByRole("heading", { name: "Edited pay.ts" }).waitFor();
  });

  test("a draft is not called a lesson, and errors are named in plain words", async () => {
    const { box, page, see, link, go } = project();
    play(box, [...repair("STAGE"), { session: "b" }, failing("STAGE"), repair("STAGE")[0]]);
    await go("errors");
    await see("a draft waits for review");
    expect(await page.getByText("has a lesson").count()).toBe(0);
    play(box, [{ person: "approve" }]);
    await link("has a lesson").click();
    await see("Samples");
    expect(await page.getByRole("heading", { level: 1 }).textContent()).toBe("Error: STAGE is not set");
    await go("memories", "&state=nonsense");
    expect(await page.getByRole("alert").textContent()).toBe('Not accepted: "state" is missing or not valid.');
  });

  test("search finds a word from its start", async () => {
    const { box, page, see, go } = project();
    remember(box, "Run the migrations before the tests");
    remember(box, "Immigration forms are in docs/");
    await go("memories");
    await see("Immigration");
    await page.getByLabel("Search memories").pressSequentially("migr");
    await page.getByText("Immigration").waitFor({ state: "detached" });
    await see("Run the migrations");
  });

  test("a thread is closed on the page, even by a double click, and one closed from the command line leaves it", async () => {
    const { box, page, see, go } = project();
    const leave = (content) => ({
      tool: "memory_remember",
      args: { type: "context", scope: "api", status: "open", content },
    });
    play(box, ["Port the cart", "Rename the routes", "Drop the old table"].map(leave));
    await go("memories");
    const rows = page.getByRole("list", { name: "Open threads" }).getByRole("listitem");
    const answered = page.waitForResponse(/threads$/);
    await rows.filter({ hasText: "Rename the routes" }).getByRole("button").dblclick();
    await answered;
    await see("Closed");
    const { threads } = box.json("memory", "recall");
    expect(threads.map(({ text }) => text).sort()).toEqual(["Drop the old table", "Port the cart"]);
    expect(box.run(["memory", "close", threads[0].key, "nope"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("no open thread nope"),
    });
    expect(box.json("memory", "close", threads[0].key.slice(0, 8))).toEqual({ closed: [threads[0]] });
    await page.getByText(threads[0].text).waitFor({ state: "detached" });
    expect(await rows.count()).toBe(2);
  });

  test("an undone row has enough contrast to read, light and dark", async () => {
    const { box, page, go } = project();
    change(box, { action: "undo", target: remember(box, "Routes use Express").op });
    await go("history");
    const time = page
      .getByRole("listitem")
      .filter({ has: page.getByText("undone", { exact: true }) })
      .locator("time");
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      expect(await contrastOf(time)).toBeGreaterThan(4.5);
    }
  });

  test("no page of the demo uses the names that only the files have", async () => {
    const { page } = tab;
    const isPlain = async (shown) => {
      await page.locator(shown).first().waitFor();
      const text = (await page.locator("main").textContent()).replace(/demo\d+-\S*/g, "");
      expect(text.match(/.{0,30}(?:\bT[124]\b|frontier|\btap(?:s|ped)?\b).{0,30}/i)).toBeNull();
    };
    await visit(demo, "review");
    await isPlain("article");
    for (const name of ["Memories", "Errors", "History", "Context", "Report", "Sessions"]) {
      await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name }).click();
      await page.waitForFunction((title) => document.title.includes(title), name);
      await isPlain("main .card, main .boxed, main .empty");
    }
    using store = openStore(demo);
    const marks = {
      t1_evidence: "the retry worked",
      t4_learning: "recovered",
      frontier_tapped: "Picked up unfinished work",
    };
    for (const [ev, words] of Object.entries(marks)) {
      const [{ sid }] = store.evidenceIndex.lines({ ev });
      await visit(demo, `sessions/${sid}`);
      await isPlain(`text=${words}`);
    }
  });
});
