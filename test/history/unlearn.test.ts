import { expect, setDefaultTimeout, test } from "bun:test";
import { appendFileSync, mkdirSync, readFileSync, renameSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { compactTally } from "../../src/memory/tally-files.ts";
import { DAY_MS } from "../../src/store/clock.ts";
import { encodeLine } from "../../src/store/log.ts";
import { fails } from "../lessons/calls.ts";
import { liveEngine } from "../lessons/live.ts";
import { filesIn, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";
import { FAILURE, HOUR, LESSON, opencode1, REPAIR, START, session } from "./sessions.ts";

setDefaultTimeout(120_000);

const exported = (...sessions) =>
  writeFiles(tempFolder(), Object.fromEntries(sessions.map((one) => [`${one.id}.json`, opencode1(one)])));
const later = (hours) => ({ start: START + hours * HOUR });
const PYTHON = [
  { command: "python a.py", output: "bash: python: command not found", exit: 127 },
  { command: "python3 a.py" },
];
const LONG = { command: "./build.sh", output: `${"compiling a module\n".repeat(400)}Error: out of widgets`, exit: 1 };
const HISTORY = [session("a", [...REPAIR, LONG]), session("b", [...PYTHON, FAILURE], later(1))];

const learn = (box, path) => box.json("learn", path, "--project", box.project);
const waiting = (box) => box.json("memory", "list", "--state", "proposed");

/** All that a user can see of a project, without the ids and times that differ between any two runs. */
const seenIn = (box) => ({
  memories: box
    .json("memory", "list", "--state", "all")
    .map(({ content, state, global, strikes, counters }) => ({ content, state, global, strikes, counters })),
  evidence: box.json("evidence"),
  counts: box.json("status").counts,
  errors: box.json("errors").map(({ fingerprint, count }) => ({ fingerprint, count })),
  threads: box.json("memory", "recall").threads,
});

function firstTime(...paths) {
  const box = sandbox();
  for (const path of paths) learn(box, path);
  return seenIn(box);
}

test("the command that learn prints takes the run back, and the history is then learned as for the first time", () => {
  const [wrong, path] = [sandbox(), exported(...HISTORY)];
  const right = sandbox({ home: wrong.home });
  using store = wrong.open();
  const empty = seenIn(wrong);
  const [, run] = wrong.run(["learn", path, "--project", wrong.project]).stdout.match(/hardwon unlearn (\w+)/);
  const journal = () => readFileSync(join(store.project.folder, "journal.logfmt"), "utf8");
  const written = journal();
  expect(right.run(["unlearn"]).stdout).toMatch(new RegExp(`${run} .* 6 calls +${wrong.project}`));
  expect(right.run(["unlearn", run], { env: { CLAUDE_CODE_CHILD_SESSION: "1" } }).stderr).toContain("only a person");
  expect(JSON.stringify(filesIn(store.project.folder))).toContain("compiling a module");

  expect(right.run(["unlearn", run]).stdout).toContain(`in ${wrong.project}: 2 drafts`);
  expect(JSON.stringify(filesIn(store.project.folder))).not.toContain("compiling a module");
  expect(seenIn(wrong)).toEqual(empty);
  expect(journal()).toStartWith(written);
  expect(wrong.run(["unlearn", run]).stderr).toContain(`There is no run ${run}`);
  expect(wrong.run(["memory", "undo", wrong.json("memory", "log")[0].op]).stderr).toContain("learn that history again");

  for (const box of [right, wrong]) {
    const again = learn(box, path);
    expect(seenIn(box)).toEqual(firstTime(path));
    expect(learn(box, path).run).toBeUndefined();
    box.json("unlearn", again.run);
  }
  expect(wrong.json("unlearn")).toEqual([]);
});

test("what live sessions and other runs wrote stays, also in a tally that was compacted since", () => {
  const box = sandbox();
  using live = liveEngine({ box });
  const { folder } = live.store.project;
  live.feed(
    "live",
    fails(FAILURE.command, FAILURE.output),
    fails("./up.sh", "Error: REGION is not set"),
    "REGION=eu ./up.sh",
  );
  learn(box, exported(session("grown", [FAILURE])));
  const before = seenIn(box);
  const path = exported(session("grown", [FAILURE, ...REPAIR]), session("live", PYTHON, later(1)));
  const { run } = learn(box, path);
  const learned = seenIn(box);
  expect(learned.memories).toHaveLength(3);

  const filler = encodeLine({ ts: "2026-01-01T00:00:00.000Z", ev: "shown", key: "x".repeat(4000) });
  appendFileSync(join(folder, "tally.logfmt"), filler.repeat((4 << 20) / 4000));
  using store = box.open();
  for (const days of [0, 2])
    compactTally(store.memories.project.cache, folder, Date.now() + days * DAY_MS, { left: Infinity });
  expect(readFileSync(join(folder, "tally/000001.logfmt"), "utf8")).toContain(" count=");

  box.json("unlearn", run);
  expect(seenIn(box)).toEqual(before);
  learn(box, path);
  expect(seenIn(box)).toEqual(learned);
  live.feed("live", fails(FAILURE.command, FAILURE.output));
  expect(box.json("status")).toMatchObject({ counts: { calls: learned.counts.calls + 1 } });
});

test("a session that had grown gets back the failure that was open before the run", () => {
  const box = sandbox();
  const paths = [exported(session("a", [FAILURE])), exported(session("a", REPAIR))];
  learn(box, paths[0]);
  box.json("unlearn", learn(box, paths[1]).run);
  expect(waiting(box)).toEqual([]);
  learn(box, paths[1]);
  expect(waiting(box)).toMatchObject([{ content: LESSON }]);
});

test.each([
  [["approve"], "active"],
  [["approve", "--global"], "active"],
  [["reject"], "rejected"],
])("a draft that was decided on with %j stays, and the command says so", ([action, ...flags], state) => {
  const box = sandbox();
  const { run } = learn(box, exported(...HISTORY));
  const { id } = waiting(box).find(({ content }) => content === LESSON);
  box.json("memory", action, id, ...flags);
  expect(box.run(["unlearn", run]).stdout).toMatch(new RegExp(`1 draft,.*stays as it is.*${id} +${state}`, "s"));
  expect(box.json("memory", "list", "--state", "all")).toMatchObject([{ id, state, strikes: { count: 0 } }]);
});

test("restoring a snapshot does not bring back the drafts of a run that was taken back since", () => {
  const box = sandbox();
  const { run } = learn(box, exported(...HISTORY));
  box.json("memory", "snapshot", "learned");
  box.json("unlearn", run);
  box.json("memory", "add", "Added later.");
  box.json("memory", "restore", "learned");
  expect(box.json("memory", "list", "--state", "all")).toEqual([]);
});

test("a draft that was changed after a snapshot, and then taken back, stays gone when that is restored", () => {
  const box = sandbox();
  const { run } = learn(box, exported(...HISTORY));
  box.json("memory", "snapshot", "learned");
  box.json("memory", "approve", waiting(box).find(({ content }) => content === LESSON).id);
  box.json("memory", "undo");
  box.json("unlearn", run);
  box.json("memory", "add", "Added later.");
  box.json("memory", "restore", "learned");
  expect(box.json("memory", "list", "--state", "all")).toEqual([]);
});

test("a draft that autoApprove activated is taken back", () => {
  const box = sandbox();
  box.configure({ autoApprove: "all" });
  const { run } = learn(box, exported(session("a", REPAIR)));
  expect(box.json("memory", "list")).toHaveLength(1);
  box.json("unlearn", run);
  expect(box.json("memory", "list", "--state", "all")).toEqual([]);
});

test("a draft for every project is taken back, and the twin that had made way for it returns", () => {
  const [right, path] = [sandbox(), exported(session("a", PYTHON))];
  const wrong = sandbox({ home: right.home });
  learn(right, path);
  const [{ id }] = waiting(right);
  const { run } = learn(wrong, path);
  expect(waiting(right)).toMatchObject([{ global: true, origin: { root: wrong.project } }]);
  wrong.json("unlearn", run);
  expect([waiting(right), waiting(wrong)]).toMatchObject([[{ id, global: false }], []]);
});

test.each(["unlearn", "learn"])("taking back that stopped half way is finished by %s", (command) => {
  const [box, path] = [sandbox(), exported(...HISTORY)];
  using store = box.open();
  const { run } = learn(box, path);
  // The drafts and the evidence go before this file is reached.
  const seen = join(store.project.folder, "seen.logfmt");
  renameSync(seen, `${seen}.away`);
  mkdirSync(seen);
  expect(box.run(["unlearn", run]).status).toBe(1);
  rmdirSync(seen);
  renameSync(`${seen}.away`, seen);
  expect(box.run(["unlearn"]).stdout).toContain("unfinished");
  if (command === "unlearn") box.json("unlearn", run);
  expect(learn(box, path).unfinished).toEqual(command === "learn" ? [run] : []);
  expect(seenIn(box)).toEqual(firstTime(path));
});
