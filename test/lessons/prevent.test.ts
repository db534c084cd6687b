import { expect, test } from "bun:test";
import { LessonPlayer } from "../../src/history/lesson-player.ts";
import { addLessons, approve } from "../../src/lessons/queue/decisions.ts";
import { adviseDelivery, grantFor } from "../../src/lessons/queue/grants.ts";
import { describe, reviewQueue } from "../../src/lessons/queue/review.ts";
import { stated } from "../../src/match/facts.ts";
import { Engine } from "../../src/runtime/engine.ts";
import { review } from "../../src/runtime/review/flow.ts";
import { DAY_MS } from "../../src/store/clock.ts";
import { filesIn, sandbox } from "../support/sandbox.ts";
import { absent, fails, resultOf, shell } from "./calls.ts";
import { liveEngine } from "./live.ts";

const REPAIR = [absent("python a.py"), "python3 a.py"];
const SWAP = [fails("npm install", "npm error code EUNSUPPORTEDPROTOCOL"), "pnpm install"];
const SEED = [fails("npm run seed", "Error: DB_URL is not set"), "DB_URL=local npm run seed"];
const HANG = [shell("./sync.sh", "Continue? [y/N]", null), "CI=1 ./sync.sh"];
const session = { id: "later", root: "/project" };

/** A store whose one lesson a person has approved with a delivery. */
function approved(how, calls, options) {
  const live = liveEngine(options);
  live.feed("first", ...calls);
  const [memory] = live.memories("proposed");
  approve(live.store, [memory.id], { as: how });
  let [made, now] = [100, Date.now() + 1000];

  /** Runs a command as a host would. `outcome` gives the result of the line that really ran. */
  function run(command, outcome = shell, { workdir, ...host } = {}) {
    const [call, at] = [`r${made++}`, now++];
    const action = { kind: "shell", command, workdir, exit: null };
    const before = live.engine.handle({
      type: "start",
      call,
      tool: "bash",
      action,
      cwd: "/project",
      session,
      at,
      ...host,
    });
    const ran = before.stop ? { ...shell(command, before.stop), status: "thrown" } : outcome(before.rewrite ?? command);
    const result = { ...resultOf(ran, made), call, started: at, ended: now++ };
    const { text } = live.engine.handle({ type: "result", result, session, at: result.ended });
    live.engine.flush();
    return { ...before, text };
  }
  return { ...live, run, lesson: () => live.store.memories.get(memory.id), skip: (days) => (now += days * DAY_MS) };
}

const onThisMachine = (line) =>
  [REPAIR, SWAP, SEED].map(([failed]) => failed).find(({ action }) => action.command === line) ?? shell(line);

test("a rewrite mends the matching step, tells the model in one line, and is no evidence", () => {
  using live = approved("rewrite", REPAIR);
  const { rewrite, text } = live.run(`echo "python" && python b.py 2>&1 | tail -3`);
  expect(rewrite).toBe(`echo "python" && python3 b.py 2>&1 | tail -3`);
  expect(text).toMatch(/^<hardwon-hint>This ran as .*python3 b\.py.*<\/hardwon-hint>$/);
  expect(live.evidence("call_rewritten")).toMatchObject([{ memory: live.lesson().id }]);

  live.run("python c.py", (line) => fails(line, "Error: DB_URL is not set"));
  live.run("DB_URL=local python3 c.py");
  expect(live.memories("proposed")).toEqual([]);
});

test("an error that refuses no word is prevented only for that very command and directory", () => {
  using live = approved("rewrite", SEED);
  expect(live.run("npm run seed").rewrite).toBe("DB_URL=local npm run seed");
  expect(live.run("npm run seed -- --fast").rewrite).toBeUndefined();
  expect(live.run("npm run build").rewrite).toBeUndefined();
  expect(live.run("npm run seed", shell, { workdir: "web" }).rewrite).toBeUndefined();
});

test("a stop refuses once, and the same command sent again goes through", () => {
  using live = approved("stop", HANG);
  expect(live.run("./sync.sh").stop).toContain("CI=1");
  expect(live.evidence("tool_result").at(-1)).toMatchObject({ status: "UNKNOWN" });
  expect(live.run("./sync.sh").stop).toBeUndefined();
  expect(live.run("CI=1 ./sync.sh --all").stop).toBeUndefined();
  expect(live.evidence("call_stopped")).toHaveLength(1);
});

/** Which of some matches in a row run as typed. */
const checksIn = (live, length, command = "npm install") =>
  Array.from({ length }, (_, n) => (live.run(command, onThisMachine).rewrite ? [] : n + 1)).flat();

test("with no fact to look up, the third match runs as typed, and ever fewer while that fails", () => {
  using live = approved("rewrite", SWAP);
  expect(checksIn(live, 41)).toEqual([3, 12, 39]);
  expect(live.lesson().granted).toBe("rewrite");
});

test("a lesson about a variable runs as typed at the 20th match, since a file may set it too", () => {
  using live = approved("rewrite", SEED);
  expect(checksIn(live, 41, "npm run seed")).toEqual([20]);
});

test("a failure that a look foretells needs no check", () => {
  using live = approved("rewrite", REPAIR);
  live.skip(30);
  expect(checksIn(live, 21, "python a.py")).toEqual([]);
});

test.each([
  [[400], [[1]]],
  [[-400], [[3]]],
  [
    [400, -400],
    [[1], []],
  ],
  [
    [-400, 800],
    [[3], [1]],
  ],
])("jumps of the clock by %j days make at most one check due each", (jumps, checks) => {
  using live = approved("rewrite", SWAP);
  const after = (days) => {
    live.skip(days);
    return checksIn(live, 4);
  };
  expect(jumps.map(after)).toEqual(checks);
});

test("the first match after a week runs as typed; if it passes, the lesson is a hint again and review says so", () => {
  using live = approved("rewrite", SWAP);
  live.skip(8);
  expect(live.run("npm install").rewrite).toBeUndefined();
  expect(live.lesson()).toMatchObject({ state: "active", note: expect.stringContaining("passed as typed") });
  expect(reviewQueue(live.store).map(({ id }) => id)).toEqual([live.lesson().id]);
  expect(live.run("npm install").rewrite).toBeUndefined();
});

test("a lesson stands down at once when its own change fails, and not when the code does", () => {
  using live = approved("rewrite", REPAIR);
  live.run("python a.py", (line) => fails(line, "ValueError: bad row"));
  expect(live.lesson().granted).toBe("rewrite");
  live.run("python a.py", (line) => absent(line));
  expect(live.lesson().granted).toBeUndefined();
  expect(live.lesson().note).toContain("its own change failed");
});

test("the setting `prevent` switches it all off", () => {
  using live = approved("rewrite", REPAIR, { settings: { prevent: false } });
  expect(live.run("python a.py", onThisMachine)).toEqual({ text: expect.stringContaining("fixed here before") });
});

test.each([
  [
    "rewrite",
    "runs as root",
    [fails("npm i -g x", "Error: EACCES: permission denied, mkdir '/usr/lib/x'"), "sudo npm i -g x"],
  ],
  ["rewrite", "no mechanical change", [fails("npm test", "sh: 1: jest: not found", 127), "npm ci", "npm test"]],
  ["stop", "fails quickly", REPAIR],
])("a lesson is refused as a %s with the reason: %s", (how, reason, calls) => {
  expect(() => approved(how, calls)).toThrow(reason);
});

test("no actor but a person can turn a rewrite on", () => {
  using live = liveEngine({ settings: { autoApprove: "all" } });
  live.feed("a", ...SEED);
  const [memory] = live.memories("active");
  expect(memory.granted).toBeUndefined();
  const operation = {
    action: "approve",
    ids: [memory.id],
    granted: { [memory.id]: grantFor(memory, "rewrite", memory.id) },
  };
  for (const actor of ["trigger", "agent", "import"])
    expect(() => live.store.memories.apply(operation, { actor })).toThrow("Only a person");
});

test("review recommends a rewrite until the command has passed as typed", () => {
  using live = liveEngine();
  live.feed("a", ...REPAIR);
  const advice = () => adviseDelivery(live.store, live.memories("proposed")[0]);
  expect(advice()).toMatchObject({
    recommended: "rewrite",
    before: "python a.py",
    after: "python3 a.py",
    passed: 0,
    struck: 1,
  });
  live.feed("b", "python b.py");
  expect(advice()).toMatchObject({ recommended: "hint", passed: 1 });
});

test("a backtest does not learn from how a command went that it would have rewritten", () => {
  const engine = new Engine(sandbox().open(), "backtest");
  const calls = [...SWAP, SWAP[0], ...Array(5).fill("npm install")].map((call, n) => resultOf(call, n));
  const player = new LessonPlayer(engine);
  const played = calls.map((result, n) =>
    player.play(n < 2 ? { ...session, id: "first" } : session, result, result.ended),
  );
  const answers = played.slice(3).filter(Boolean);
  engine.close();
  expect(answers).toHaveLength(2);
  expect(answers.every(({ how, passed }) => how === "rewrite" && passed)).toBe(true);
});

test("a taught replacement of a wrapper applies whatever it wraps, and to no argument", () => {
  const box = sandbox();
  box.json("teach", "--replace", "npx", "--with", "pnpm dlx");
  using live = liveEngine({ box });
  const rewriteOf = (command) =>
    live.engine.handle({
      type: "start",
      call: command,
      tool: "bash",
      action: { kind: "shell", command, exit: null },
      cwd: "/project",
      session,
      at: Date.now(),
    }).rewrite;
  expect(["npx cowsay hi", "npx tsc", "echo npx"].map(rewriteOf)).toEqual([
    "pnpm dlx cowsay hi",
    "pnpm dlx tsc",
    undefined,
  ]);
});

test("with no fact, review recommends a rewrite only after the same failure in a second session", () => {
  using live = liveEngine();
  const advice = () => adviseDelivery(live.store, live.memories("proposed")[0]);
  live.feed("a", ...SWAP, SWAP[0]);
  expect(advice()).toMatchObject({ recommended: "hint", reason: expect.stringContaining("one session only") });
  live.feed("b", SWAP[0]);
  expect(advice().recommended).toBe("rewrite");
  live.feed("c", "npm install");
  expect(advice()).toMatchObject({ recommended: "hint", reason: expect.stringContaining("passed as typed") });
});

test.each([
  ["missing", { not: { program: "python" } }, "python3 a.py"],
  ["there", { program: "python" }, undefined],
  ["not known", {}, undefined],
])("a host's look decides, whatever earlier calls showed: the program is %s", (_, facts, to) => {
  using live = approved("rewrite", REPAIR);
  expect(live.run("python a.py", shell, { look: stated(facts) }).rewrite).toBe(to);
});

test("a fact is looked up only once the rest matches, and enters the session's log as true or false", () => {
  using live = approved("rewrite", SEED);
  const asked = [];
  const look = ({ name }) => asked.push(name) > 0;
  live.run("npm run build", shell, { look });
  live.run("npm run seed", shell, { look });
  expect(asked).toEqual(["DB_URL"]);
  const logs = Object.entries(filesIn(live.box.home)).filter(([name]) => name.endsWith(".logfmt"));
  const entries = logs.flatMap(([, text]) => text.replaceAll("\\", "").match(/"facts":\{.*?\}/g) ?? []);
  expect(entries).toContain('"facts":{"variable DB_URL":true}');
  for (const entry of entries) expect(entry).toMatch(/^"facts":\{(?:"[^"=]+":(?:true|false|null),?)+\}$/);
});

const SYNC = { id: "sync", say: "It asks.", before: { command: "./sync.sh ..." }, do: "stop" };

test.each([
  ["./sync.sh", true],
  ["./sync.sh --all | tail", true],
  ["./sync.sh --help", false],
  ["./sync.sh --version", false],
  ["yes | ./sync.sh", false],
  ["./sync.sh <<< y", false],
  ["./sync.sh < answers.txt", false],
  ["./sync.sh <<E\ny\nE", false],
  ["./sync.sh # as typed", false],
])("a stop of every use of a script that hangs, on %j: %p", (line, isStopped) => {
  using live = approved("hint", HANG);
  addLessons(live.store, [{ ...SYNC, after: { error: "timeout", command: "./sync.sh ..." } }], {});
  expect(Boolean(live.run(line).stop)).toBe(isStopped);
});

test.each(["yes | ./sync.sh", "./sync.sh < answers.txt"])("a stop that foretells no failure holds for %j", (line) => {
  using live = approved("hint", HANG);
  addLessons(live.store, [SYNC], {});
  expect(live.run(line).stop).toContain("It asks.");
});

test("a line that ends with `# as typed` is not rewritten, and the notice says so", () => {
  using live = approved("rewrite", REPAIR);
  expect(live.run("python a.py").text).toContain("`# as typed`");
  expect(live.run("python a.py # as typed", absent)).toEqual({ text: expect.stringContaining("`python3` instead") });
  expect(live.run("python a.py '# as typed'").rewrite).toBe("python3 a.py '# as typed'");
});

test("the notice keeps a heredoc's lines apart", () => {
  using live = approved("rewrite", REPAIR);
  expect(live.run("python - <<E\na = 1\nb = 2\nE").text).toContain(String.raw`python3 - <<E\na = 1\nb = 2\nE`);
});

test("a rewrite that the host's rules would not let run is left out, and the failure gets the hint", () => {
  using live = approved("rewrite", REPAIR);
  expect(live.run("python a.py", absent, { permits: () => false })).toEqual({
    text: expect.stringContaining("fixed here before"),
  });
});

test.each([
  ["passes", () => shell("rtk python a.py")],
  ["fails with the lesson's error", () => absent("nice python a.py", "python")],
])("when another hook's rewrite runs and %s, the lesson is not named as the cause, credited or blamed", (_, other) => {
  using live = approved("rewrite", REPAIR);
  expect(live.run("python a.py", other).text ?? "").not.toContain("This ran as");
  expect(live.evidence("call_rewritten")).toEqual([]);
  expect(describe(live.store, live.lesson())).toMatchObject({
    delivery: "rewrite",
    counters: { worked: 0, failed: 0 },
  });
});

test.each([
  ["passes", shell, 1],
  ["fails on its merits", (line) => fails(line, "ValueError: bad row"), 1],
  ["fails for its own change", absent, 0],
  ["is denied", (line) => ({ ...shell(line, "", null), status: "aborted" }), 0],
  ["loses to another hook's", () => shell("rtk python a.py"), 0],
])("the report on a rewrite that %s", (_, outcome, prevented) => {
  using live = approved("rewrite", REPAIR);
  live.run("python a.py", outcome);
  expect(live.box.json("report").prevented).toBe(prevented);
});

test.each([
  ["CI=1 ./sync.sh", 1],
  ["./sync.sh", 0],
  ["./sync.sh # as typed", 0],
])("the report on a stop that `%s` follows", (next, prevented) => {
  using live = approved("stop", HANG);
  for (const line of ["./sync.sh", next, next]) live.run(line);
  expect(live.box.json("report").prevented).toBe(prevented);
});

test.each([
  ["approve", "active"],
  ["reject", "rejected"],
])("a lesson that has gone back to hinting waits in review until a person says %s", async (answer, state) => {
  using live = approved("rewrite", REPAIR);
  live.run("python a.py", absent);
  const cards = [];
  await review(live.store, { ask: async (card) => cards.push(card) && answer, say() {} });
  expect(cards).toHaveLength(1);
  expect(JSON.stringify(cards)).toContain("its own change failed");
  expect([live.lesson().state, reviewQueue(live.store)]).toEqual([state, []]);
});
