import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { dropDrafts, INVENTED_FIX, TRUE, WALL } from "../support/drafting.ts";
import { play } from "../support/play.ts";
import { lacks } from "../support/programs.ts";
import { quickCli } from "../support/quick-cli.ts";
import { filesIn, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";

/** Stands in for Claude Code. It keeps each request, and plays the reply of that number. */
const HOST = `#!/bin/sh
here=$(dirname "$0")
n=$(ls "$here" | grep -c '^request')
cat > "$here/request$n"
. "$here/reply$n"
`;
const HANGS = `trap '' TERM; echo $$ > "$here/pid"; exec sleep 60`;
const FAILS = "echo 'Error: 401 Unauthorized' >&2; exit 1";
const PROSE = "I could not find any.";

function says(answer, usd = 0) {
  const result = typeof answer === "string" ? answer : JSON.stringify(answer);
  const line = { type: "result", subtype: "success", is_error: false, result, total_cost_usd: usd };
  return `cat <<'END'\n${JSON.stringify(line)}\nEND\n`;
}

/** More than one request holds. The wall struck in two sessions, so it is in the first. */
const MANY = [
  ...WALL,
  { session: "b" },
  ...WALL,
  ...[..."abcdefghijk"].flatMap((name) => [
    { shell: `./job-${name}.sh`, exit: 1, output: `job-${name}: jammed` },
    { shell: "ls" },
  ]),
];

function project(replies, steps = WALL) {
  const box = sandbox();
  play(box, steps);
  dropDrafts(box);
  const files = Object.fromEntries(replies.map((reply, n) => [`reply${n}`, reply]));
  const bin = writeFiles(tempFolder(), { claude: HOST, ...files });
  const env = { ...box.env, PATH: `${bin}:/usr/bin:/bin` };
  const command = [process.execPath, quickCli(), "draft", "--host", "claude-code"];
  return {
    ...box,
    bin,
    env,
    command,
    // With `input` it gets a process of its own, which a command that handles signals needs.
    draft: (...flags) => box.run([...command.slice(2), ...flags], { env, input: "" }),
    requests: () => Object.entries(filesIn(bin)).flatMap(([name, text]) => (name.startsWith("request") ? text : [])),
    unsent: () => box.json("draft", "--print").episodes,
    waiting: () => box.json("memory", "list", "--state", "proposed"),
  };
}

describe("consent", () => {
  test("without a terminal or --yes nothing is sent, and --print calls and marks nothing", () => {
    const box = project([says([])]);
    const { status, stderr } = box.draft();
    expect([status, stderr]).toEqual([1, expect.stringMatching(/1 episode \(\d+ KB.*Claude Code.*Add --yes/s)]);
    const { stdout } = box.draft("--print");
    expect([box.requests(), box.unsent()]).toEqual([[], 1]);
    box.draft("--yes");
    expect(box.requests().map((text) => text.trim())).toEqual([stdout.trim()]);
  });

  test.skipIf(lacks("tmux")).each([
    ["", "Nothing was sent", 0],
    ["y", "1 lesson to review", 1],
  ])("in a terminal, the answer %j gives: %s", async (key, outcome, requests) => {
    const box = project([says([TRUE])]);
    using screen = terminal(box.command, box.project, box.env);
    expect(await screen.shows("Send it? [y/N]")).toContain("This sends 1 episode");
    expect(box.requests()).toEqual([]);
    screen.keys(key, "Enter");
    expect(await screen.shows("Exit 0")).toContain(outcome);
    expect(box.requests()).toHaveLength(requests);
  });

  test("a host that is none is named, also when no episode waits", () => {
    const { status, stderr } = sandbox().run(["draft", "--host", "claude", "--yes"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining('"claude" is no host')]);
  });
});

describe("an answer", () => {
  test("that cannot be read is sent back once with the reason, and both requests count in the cost", () => {
    const box = project([says(PROSE, 0.1), says([TRUE], 0.15)]);
    const { status, stdout, stderr } = box.draft("--yes");
    expect([status, stdout]).toEqual([0, expect.stringContaining("1 lesson to review")]);
    expect(stderr).toMatch(/Asking Claude Code, 1 of 1.*It cost \$0\.25\./s);
    expect(box.requests().map((text) => /could not be read: "the answer:1/.test(text))).toEqual([false, true]);
  });

  test("that is bad twice leaves its episodes unsent, and holds up no others", () => {
    const box = project([says(PROSE), says(PROSE), says([])], MANY);
    const { status, stderr } = box.draft("--yes");
    expect([status, stderr]).toEqual([1, expect.stringContaining("10 episodes stayed unsent")]);
    expect([box.requests().length, box.unsent(), box.waiting()]).toEqual([3, 10, []]);
  });

  test("with one bad lesson keeps the others, in its order, as --json", () => {
    const box = project([says([INVENTED_FIX, { id: "bad", says: "?" }, TRUE], 0.001)]);
    const { status, stdout, stderr } = box.draft("--yes", "--json");
    expect(JSON.parse(stdout)).toMatchObject([
      { id: "fix", accepted: true, trial: { fixRan: false } },
      { id: "bad", accepted: false, why: expect.stringContaining("no such key") },
      { id: "quota", accepted: true, trial: { answers: 1, passes: 0, fixRan: true } },
    ]);
    expect([status, box.requests().length]).toEqual([0, 1]);
    expect(stderr).toContain("It cost less than $0.01.");
  });

  test("that invents a fix is marked, also where it names only the command", () => {
    const box = project([says([{ id: "stop", say: INVENTED_FIX.say, before: { command: "./ship.sh" }, do: "stop" }])]);
    box.draft("--yes");
    expect(box.waiting().map(({ warnings }) => warnings)).toEqual([[expect.stringContaining("never seen to run")]]);
  });
});

describe("an episode", () => {
  test("stays unsent when the host fails", () => {
    const box = project([FAILS]);
    const { status, stdout } = box.draft("--yes", "--json");
    expect([status, JSON.parse(stdout).error]).toEqual([1, expect.stringMatching(/not logged in.*1 episode stayed/s)]);
    expect(box.unsent()).toBe(1);
  });

  test("is sent again only with new evidence, which the request then shows", () => {
    const stuck = [WALL[0], { shell: "ls" }];
    const box = project([says([]), says([])], [...stuck, { session: "b" }, ...stuck]);
    box.draft("--yes");
    expect(box.draft("--yes").stdout).toContain("No episode waits");
    play(box, WALL, { start: Date.now() });
    dropDrafts(box);
    box.draft("--yes");
    expect(box.requests().map((text) => text.includes("poolctl free 7"))).toEqual([false, true]);
  });

  test("leaves none of its text in the record of what was sent", () => {
    const box = project([says([])]);
    box.draft("--yes");
    const sent = Object.entries(filesIn(box.home)).filter(([path]) => path.includes("/sent/"));
    expect(sent).toHaveLength(1);
    expect(JSON.stringify(sent)).not.toMatch(/quota|ship/);
  });

  test.each(["SIGINT", "SIGHUP"])("%s, even twice, keeps what was proposed and ends the host", async (signal) => {
    const box = project([says([TRUE]), HANGS], MANY);
    const child = Bun.spawn([...box.command, "--yes"], { cwd: box.project, env: box.env, stderr: "pipe" });
    const file = join(box.bin, "pid");
    while (child.exitCode === null && !(existsSync(file) && readFileSync(file, "utf8"))) await Bun.sleep(20);
    child.kill(signal);
    await Bun.sleep(200);
    child.kill(signal);
    expect(await child.exited).toBe(130);
    expect(await child.stderr.text()).toContain("2 episodes stayed unsent");
    expect(() => process.kill(Number(readFileSync(file, "utf8")), 0)).toThrow();
    expect([box.waiting().map(({ content }) => content), box.unsent()]).toEqual([[TRUE.say], 2]);
  });
});
