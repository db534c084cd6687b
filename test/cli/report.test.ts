import { describe, expect, test } from "bun:test";
import { reportHere } from "../../src/cli/report.ts";
import { DAY_MS } from "../../src/store/clock.ts";
import { claudeCode, HOUR, REPAIR, START, session } from "../history/sessions.ts";
import { absent, fails } from "../lessons/calls.ts";
import { liveEngine } from "../lessons/live.ts";
import { TSC_RED } from "../lessons/outputs.ts";
import { BSD_DATE } from "../support/packs.ts";
import { addLesson, sessions } from "../support/past.ts";
import { play, repair } from "../support/play.ts";
import { lacks } from "../support/programs.ts";
import { quickCli } from "../support/quick-cli.ts";
import { sandbox, writeFiles } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";

const RED = { shell: "npx tsc", exit: 2, output: TSC_RED };
const NOT_APPLIED = { edit: "a.ts", error: "String to replace not found in file." };
const LONG = [
  { command: "./scripts/publish-the-documentation.sh", exit: 1, output: "Error: DOCUMENTATION_BUCKET is not set" },
  { command: "DOCUMENTATION_BUCKET=docs ./scripts/publish-the-documentation.sh" },
];
const sealed = fails("./deploy.sh", "Error: the vault is sealed");
const glob = fails("grep -r cart . --include=*.go", "zsh:1: no matches found: --include=*.go");

test("the report counts what happened, and lists only the recurring errors that no lesson answers", () => {
  using live = liveEngine();
  live.feed("a", absent("python a.py"), "python3 a.py", sealed, glob);
  live.approveAll();
  live.box.json("lessons", "enable", "zsh");
  live.feed("b", absent("python b.py"), "python3 b.py", sealed, sealed, glob);
  live.feed("c", fails("./once.sh", "Error: only this once"));
  const report = live.box.json("report");
  expect(report).toMatchObject({ calls: 10, failures: 8, repeats: 4, prevented: 0, hinted: 2, worked: 1 });
  expect(report.walls).toMatchObject([{ message: "Error: the vault is sealed", calls: 3, sessions: 2, ms: 3000 }]);
  expect(reportHere(live.store, "2027-01-01")).toMatchObject({ calls: 0, walls: [] });

  const [, command] = /teach: +hardwon (.*)/.exec(live.box.run(["report"]).stdout);
  expect(command).toBe(`teach 'THE FIX' --error ${report.walls[0].fingerprint}`);
  live.box.json("teach", "Unseal it first", "--error", report.walls[0].fingerprint);
  expect(reportHere(live.store).walls).toEqual([]);
});

test("--all adds up every project, also from one that has no calls", () => {
  using live = liveEngine();
  live.feed("a", sealed);
  const elsewhere = sandbox({ home: live.box.home });
  expect(elsewhere.run(["report"]).stdout).toContain("No calls have been recorded in this project.");
  expect(elsewhere.json("report", "--all")).toMatchObject({ calls: 1, failures: 1 });
});

test("--all gives the figures of the project that its verdict is about, and not the sum", () => {
  const first = sandbox();
  const calls = (length) => Array.from({ length }, (_, n) => ({ shell: `echo ${n}` }));
  play(first, calls(2));
  play(sandbox({ home: first.home }), calls(2));
  expect(first.run(["report", "--all"]).stdout).toMatch(/too early.*Only\s2\scalls.*of 4 calls/s);
});

test("of many lessons the report lists the busiest and counts the rest, and its JSON has all", () => {
  const box = sandbox();
  for (const name of ["one", "two", "three", "four", "five"])
    addLesson(box, { id: name, say: `Oil ${name}.`, after: { output: `${name} is jammed` } });
  for (const [name, times] of Object.entries({ one: 1, two: 4, four: 2, five: 3 }))
    play(
      box,
      Array.from({ length: times }, (_, n) => [
        { session: name + n },
        { shell: `./${name}.sh`, exit: 1, output: `Error: ${name} is jammed` },
      ]).flat(),
    );
  const { stdout } = box.run(["report"]);
  expect(stdout.match(/Oil \w+/g)).toEqual(["Oil two", "Oil five", "Oil four"]);
  expect(stdout).toContain("and 2 others");
  expect(box.json("report").lessons).toHaveLength(5);
});

test.skipIf(lacks("tmux"))("a narrow terminal gets the report's words, commands and addresses unbroken", async () => {
  const box = sandbox();
  const whole = ["`make oil and grease for all`", "https://example.com/how/to/oil/the-thing"];
  addLesson(box, {
    id: "a",
    say: `Before anything else at all, run ${whole[0]} as ${whole[1]} says.`,
    after: { output: "jammed" },
  });
  sessions(box, 11, repair("STAGE"));
  using screen = terminal([process.execPath, quickCli(), "report"], box.project, box.env, { columns: 50, rows: 60 });
  const text = await screen.shows("Exit 0");
  expect(text.match(/\S+/g)).toEqual(`${box.run(["report"]).stdout} Exit 0`.match(/\S+/g));
  for (const part of whole) expect(text).toContain(part);
});

const approve = (box, text) => {
  const { id } = box.json("memory", "list", "--state", "proposed").find(({ content }) => content.includes(text));
  return box.json("memory", "approve", id, "--as", "hint");
};

describe("the replay", () => {
  test("counts each failure for one group, and follows an approval, a switch and an undo at once", () => {
    const box = sandbox();
    sessions(box, 3, repair("STAGE"));
    sessions(box, 2, [BSD_DATE, NOT_APPLIED, RED]);
    expect(box.json("report")).toMatchObject({
      saved: { active: 0, waiting: 3, packs: 2 },
      cost: { of: 12, walls: 5, everyday: 2, edits: 2 },
      next: "hardwon review",
    });
    const { op } = approve(box, "STAGE");
    expect(box.json("report")).toMatchObject({
      saved: { active: 3, waiting: 0, packs: 2 },
      hinted: 0,
      next: "hardwon lessons enable bsd",
    });
    box.json("lessons", "enable", "bsd");
    expect(box.json("report")).toMatchObject({ saved: { active: 5, waiting: 0, packs: 0 }, next: null });
    box.json("memory", "undo", op);
    expect(box.json("report").saved).toEqual({ active: 2, waiting: 3, packs: 0 });
  });

  test("counts a failure once that a lesson and a pack both answer, and none for a house rule", () => {
    const box = sandbox();
    sessions(box, 2, [BSD_DATE, ...repair("STAGE").slice(0, 1)]);
    const { fingerprint } = box.json("report").walls.find(({ message }) => message.includes("illegal"));
    box.json("teach", "Use gdate", "--error", fingerprint);
    addLesson(box, { id: "no-deploy", say: "Ask first.", before: { command: "./deploy.sh" }, do: "refuse" });
    expect(box.json("report").saved).toEqual({ active: 2, waiting: 0, packs: 0 });
  });

  test("finds a wall that is only ever a line's second failure, and counts that call once", () => {
    const box = sandbox();
    const output = "bash: line 1: alpha: command not found\nbash: line 1: beta: command not found";
    sessions(box, 2, [{ shell: "alpha build; beta build", exit: 127, output }]);
    const { walls, cost } = box.json("report");
    expect(walls.map(({ message }) => /alpha|beta/.exec(message)[0]).sort()).toEqual(["alpha", "beta"]);
    expect(cost).toMatchObject({ of: 2, walls: 2 });
    for (const { fingerprint } of walls) box.json("teach", `Install ${fingerprint}`, "--error", fingerprint);
    expect(box.json("report").saved.active).toBe(2);
  });

  test("lists no failed edit as a wall, and does not charge a wait for permission", () => {
    const box = sandbox();
    sessions(box, 2, [NOT_APPLIED, { ...BSD_DATE, seconds: 3600 }]);
    const { walls, cost } = box.json("report");
    expect(walls).toHaveLength(1);
    expect(cost.ms).toBe(240_000);
  });
});

describe("the verdict", () => {
  const stuck = (name) => [{ shell: `./${name}.sh`, exit: 1, output: `Error: ${name} is jammed` }, { shell: "ls" }];
  const calm = (calls) => Array.from({ length: calls }, () => ({ read: "a.ts" }));

  test.each([
    ["is worth using here", 11, repair("STAGE"), "hardwon review"],
    ["too early", 10, repair("STAGE"), "hardwon review"],
    ["little to gain", 9, [...repair("STAGE"), ...calm(40)], null],
    ["little to gain", 11, [...repair("STAGE"), ...calm(200)], null],
    ["little to gain", 20, [RED, NOT_APPLIED, ...calm(20)], null],
    ["too early", 1, Array.from({ length: 12 }, () => repair("STAGE")).flat(), "hardwon review"],
    ["could pay", 7, ["one", "two", "three"].flatMap(stuck), "hardwon draft"],
  ])("is `%s` after %d such sessions (%#)", (verdict, times, steps, next) => {
    const box = sandbox();
    sessions(box, times, steps);
    const { stdout } = box.run(["report"]);
    expect(stdout.split("\n")[0]).toContain(verdict);
    expect(stdout).toContain(next ? `Next: ${next}\n` : "Nothing to do");
    expect(box.json("report").next).toBe(next);
  });

  test("stays good where a rewrite has made the failures stop", () => {
    const box = sandbox();
    box.json("teach", "--replace", "npm install", "--with", "pnpm install");
    sessions(box, 10, [{ shell: "npm install" }, ...calm(30)]);
    expect(box.json("report")).toMatchObject({ failures: 0, prevented: 10, outlook: "pays" });
  });

  test("does not suggest a pack that a person has switched off", () => {
    const box = sandbox();
    sessions(box, 2, [BSD_DATE]);
    box.json("lessons", "disable", "bsd");
    expect(box.json("report")).toMatchObject({ saved: { packs: 2 }, next: null });
  });
});

describe("retirement", () => {
  const offered = (box) => box.json("report").lessons.flatMap(({ say, retire }) => (retire ? say : []));
  const work = [{ shell: "ls" }];

  test("is offered for a lesson that had its chance and never acted, but not for a house rule or a global lesson", () => {
    const box = sandbox();
    addLesson(box, { id: "idle", say: "Start the database.", after: { output: "ECONNREFUSED" } });
    addLesson(box, { id: "far", say: "Log in.", after: { output: "not logged in" } }, "--global");
    addLesson(box, { id: "rare", say: "Ask first.", before: { command: "git push --force" }, do: "refuse" });
    sessions(box, 20, work, Date.now());
    expect(offered(box)).toEqual([]);
    sessions(box, 1, work, Date.now() + 31 * DAY_MS);
    expect(offered(box)).toEqual(["Start the database."]);

    const [, command] = /not acted in 21 sessions: hardwon (.*)/.exec(box.run(["report"]).stdout);
    box.json(...command.split(" "));
    expect(
      box
        .json("report")
        .lessons.map(({ summary }) => summary)
        .sort(),
    ).toEqual(["has not acted", "has not been needed"]);
  });

  test("is offered for what the agent ignores, and not for what works or cannot be seen to be followed", () => {
    const box = sandbox();
    const failing = (name) => ({ shell: `./${name}.sh`, exit: 1, output: `Error: ${name} is jammed` });
    addLesson(box, { id: "a", say: "Run `make oil`.", after: { output: "one is jammed" } });
    addLesson(box, { id: "b", say: "Run `make grease`.", after: { output: "two is jammed" } });
    addLesson(box, { id: "c", say: "Tell the user.", after: { output: "three is jammed" } });
    addLesson(box, { id: "d", say: "Think twice.", before: { command: "./wipe.sh" }, do: "stop" });
    const mended = [failing("two"), { shell: "make grease" }, { shell: "./two.sh" }];
    sessions(box, 5, [
      ...mended,
      failing("one"),
      failing("three"),
      { shell: "./wipe.sh" },
      { shell: "./wipe.sh" },
      "end",
    ]);
    expect(offered(box).sort()).toEqual(["Run `make oil`.", "Think twice."]);
    const { stdout } = box.run(["report"]);
    for (const text of [
      "hinted 5 times (5 worked)",
      "hinted 5 times (5 not followed)",
      "stopped a call 5 times (5 sent again)",
    ])
      expect(stdout).toContain(text);
  });
});

describe.skipIf(lacks("tmux"))("the first screen of `start`", () => {
  function started(projects) {
    const box = sandbox();
    for (const [name, calls] of Object.entries(projects))
      for (let n = 0; n < 11; n++) {
        const one = session(`${name}${n}`, calls, { directory: `/gone/${name}`, start: START + n * HOUR });
        writeFiles(box.user, { [`.claude/projects/${name}/${n}.jsonl`]: claudeCode(one) });
      }
    const command = [process.execPath, quickCli(), "start", "--no-open", "--port", "0"];
    return terminal(command, box.project, box.env, { columns: 80, rows: 24 });
  }

  test("holds the verdict and the next step of the project with most to gain, and asks nothing", async () => {
    using screen = started({ blog: [{ command: "ls" }], shop: [...REPAIR, ...LONG] });
    const text = await screen.shows("Ctrl-C");
    expect(text).toMatch(
      /Of 1 other project[\s\S]*shop: hardwon is worth using here[\s\S]*Next: .*hardwon review --project/,
    );
  });

  test("offers the packs where they are the next step, and then says what is left", async () => {
    using screen = started({ shop: [{ command: BSD_DATE.shell, exit: 1, output: BSD_DATE.output }] });
    expect(await screen.shows("for this machine?")).toMatch(/worth using here[\s\S]*answer 11 of those calls/);
    screen.keys("y", "Enter");
    expect(await screen.shows("Ctrl-C")).toMatch(/Enabled bsd[\s\S]*Nothing to do now/);
  });
});
