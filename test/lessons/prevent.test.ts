import { expect, test } from "bun:test";
import { playCall } from "../../src/history/foresight.ts";
import { adviseDelivery, grantFor } from "../../src/lessons/choice.ts";
import { approve } from "../../src/lessons/decisions.ts";
import { reviewQueue } from "../../src/lessons/review.ts";
import { Engine } from "../../src/runtime/engine.ts";
import { DAY_MS } from "../../src/store/clock.ts";
import { sandbox } from "../support/sandbox.ts";
import { absent, fails, resultOf, shell } from "./calls.ts";
import { liveEngine } from "./live.ts";

const REPAIR = [absent("python a.py"), "python3 a.py"];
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
  function run(command, outcome = shell, workdir = undefined) {
    const [call, at] = [`r${made++}`, now++];
    const action = { kind: "shell", command, workdir, exit: null };
    const before = live.engine.handle({ type: "start", call, tool: "bash", action, cwd: "/project", session, at });
    const ran = before.stop ? { ...shell(command, before.stop), status: "thrown" } : outcome(before.rewrite ?? command);
    const result = { ...resultOf(ran, made), call, started: at, ended: now++ };
    const { text } = live.engine.handle({ type: "result", result, session, at: result.ended });
    live.engine.flush();
    return { ...before, text };
  }
  return { ...live, run, lesson: () => live.store.memories.get(memory.id), skip: (days) => (now += days * DAY_MS) };
}

const onThisMachine = (line) => (line.startsWith("python ") ? absent(line) : shell(line));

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

test("an error that refuses no word is foreseen only for its subcommand and directory", () => {
  using live = approved("rewrite", [fails("npm run seed", "Error: DB_URL is not set"), "DB_URL=local npm run seed"]);
  expect(live.run("npm run seed -- --fast").rewrite).toBe("DB_URL=local npm run seed -- --fast");
  expect(live.run("npm run build").rewrite).toBeUndefined();
  expect(live.run("npm run seed", shell, "web").rewrite).toBeUndefined();
});

test("a stop refuses once, and the same command sent again goes through", () => {
  using live = approved("stop", HANG);
  expect(live.run("./sync.sh").stop).toContain("CI=1");
  expect(live.evidence("tool_result").at(-1)).toMatchObject({ status: "UNKNOWN" });
  expect(live.run("./sync.sh").stop).toBeUndefined();
  expect(live.run("CI=1 ./sync.sh --all").stop).toBeUndefined();
  expect(live.evidence("call_stopped")).toHaveLength(1);
});

test("every 20th match runs as typed, and the lesson stays while that fails", () => {
  using live = approved("rewrite", REPAIR);
  const asTyped = Array.from({ length: 41 }, (_, n) => (live.run("python a.py", onThisMachine).rewrite ? [] : n + 1));
  expect(asTyped.flat()).toEqual([20, 40]);
  expect(live.lesson().granted).toBe("rewrite");
});

test("the first match after a week runs as typed; if it passes, the lesson is a hint again and review says so", () => {
  using live = approved("rewrite", REPAIR);
  live.skip(8);
  expect(live.run("python a.py").rewrite).toBeUndefined();
  expect(live.lesson()).toMatchObject({ state: "active", note: expect.stringContaining("passed as typed") });
  expect(reviewQueue(live.store).map(({ id }) => id)).toEqual([live.lesson().id]);
  expect(live.run("python a.py").rewrite).toBeUndefined();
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
  live.feed("a", ...REPAIR);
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
  const calls = [...REPAIR, ...Array(21).fill("python a.py")].map((call, n) => resultOf(call, n));
  const answers = calls.flatMap((result) => playCall(engine, session, result, result.ended) ?? []);
  engine.close();
  expect(answers).toHaveLength(19);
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
