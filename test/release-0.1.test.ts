import { expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { answersCalls, describe, reviewQueue, yamlOf } from "../src/lessons/queue/review.ts";
import { tryExamples } from "../src/match/examples.ts";
import { stated } from "../src/match/facts.ts";
import { parseLessons } from "../src/match/yaml.ts";
import { versionsOf } from "../src/memory/versions.ts";
import { Engine } from "../src/runtime/engine.ts";
import { systemClock } from "../src/store/clock.ts";
import { filesIn, git, sandbox } from "./support/sandbox.ts";

// These files stand for what users have on disk. Never write them again.
const FIXTURE = join(import.meta.dir, "fixtures/release-0.1");
const { remote, root, now, sessions, memories, probes } = JSON.parse(readFileSync(`${FIXTURE}/expected.json`, "utf8"));
const NOW = Date.parse(now);
const idOf = (kind) => memories.find((one) => one.kind === kind).id;
const REWORDED = idOf("rewrite-text-edited-new");
const UNPROVEN = ["rewrite-drops-dry-run", "rewrite-rg-to-grep", "rewrite-push-upstream"].map(idOf);
/** The machine on which those lessons were learned. */
const look = stated({
  shell: "zsh",
  bsd: "sed",
  not: { program: ["python", "fd", "rg"], variable: ["STAGE", "REGION"] },
});

function clone({ store = true } = {}) {
  const box = sandbox();
  git(box.project, "remote", "add", "origin", remote);
  if (store) cpSync(join(FIXTURE, "store"), box.home, { recursive: true });
  return box;
}

const open = (box) => box.open({ clock: { ...systemClock, now: () => NOW } });

function live(box = clone()) {
  const engine = new Engine(open(box), "live");
  let made = 0;
  const send = (event, id = `probe${made++}`) => engine.handle({ ...event, at: NOW, session: { id, root } });
  function callOf({ tool, command, dir = ".", exit = null, timeout, call = "c1" }) {
    const shell = { kind: "shell", command, exit, options: timeout && { timeoutMs: timeout * 1000 } };
    const action = !tool ? shell : tool === "read" ? { kind: "read", path: command } : { kind: "other", name: tool };
    return { call, tool: tool ?? "bash", action, cwd: join(root, dir) };
  }
  return {
    start: (probe) => send({ type: "start", ...callOf(probe), look }),
    finish({ output = "", seconds = 1, ...probe }, session = undefined) {
      const ending = { status: probe.tool ? "thrown" : "done", output, started: NOW - seconds * 1000, ended: NOW };
      return send({ type: "result", result: { ...callOf(probe), ...ending } }, session);
    },
    flush: () => engine.flush(),
    [Symbol.dispose]: () => engine.close(),
  };
}

test("every memory is there with its state, key, counters and history, and no line is damaged", () => {
  const box = clone();
  expect(box.json("memory", "list", "--state", "all", "--limit", "100")).toHaveLength(memories.length);
  expect(box.json("status")).toMatchObject({ damaged: [], problems: [] });
  using store = open(box);
  for (const { kind, ...expected } of memories) {
    const { id, state, global, content, lesson, delivery, counters } = describe(store, store.memories.get(expected.id));
    expect({
      ...{
        id,
        state,
        global,
        content,
        key: lesson?.key ?? null,
        delivery: delivery ?? null,
        counters: counters ?? null,
      },
      matched: lesson ? store.memories.project.tally.sinceCheck(lesson.key).matches : null,
      operations: store.memories.journal(global).operations.naming(id).length,
      versions: versionsOf(store.memories, id).map(({ memory }) => memory.id),
    }).toMatchObject({ ...expected, ...([REWORDED, ...UNPROVEN].includes(id) && { delivery: "hint" }) });
  }
});

test("an old operation can still be undone", () => {
  const box = clone();
  box.json("memory", "undo", "id114");
  using engine = live(box);
  expect(engine.start({ command: "./backup.sh" }).rewrite).toBe("REGION=eu ./backup.sh");
});

test("every failure gets the hint that it got, and opening rewrites nothing", () => {
  const box = clone();
  using engine = live(box);
  const hinted = probes.map((probe) => `${probe.about}: ${engine.finish(probe).hint?.memory.id ?? null}`);
  expect(hinted).toEqual(probes.map(({ about, after }) => `${about}: ${after}`));
  engine.flush();
  const after = filesIn(box.home);
  for (const [name, text] of Object.entries(filesIn(join(FIXTURE, "store")))) expect(after[name]).toStartWith(text);
});

/** The probes that a lesson acted on, and that now run as typed. */
const AS_TYPED = [
  /^rewrite-(?:rg-to-grep|push-upstream|drops-dry-run|text-edited-old):/,
  /^rewrite-variable: (?:in a longer line|after a sourced file)/,
  /^rewrite-python3: after an activated environment/,
  /^rewrite-pnpm: (?:with a package|a global install|another subcommand)/,
  /^stop: asking for help/,
];

/** A program that is missing is missing for every use. */
const WIDER = { "rewrite-python3: a module": { how: "rewrite", memory: "id53", to: "python3 -m http.server" } };

test("before a call, a lesson does what it did only where a new draft would, or a person taught it", () => {
  using engine = live();
  const done = (probe) => {
    const { hint, stop, rewrite: to } = engine.start(probe);
    return hint ? { how: stop ? "stop" : "rewrite", memory: hint.memory.id, to } : null;
  };
  const calls = probes.filter(({ tool }) => !tool);
  expect(calls.map((probe) => [probe.about, done(probe)])).toEqual(
    calls.map(({ about, before = null }) => [
      about,
      AS_TYPED.some((one) => one.test(about)) ? null : (WIDER[about] ?? before),
    ]),
  );
});

test("a rewrite that may change what a command does is a hint, and waits in review with the reason", () => {
  using store = open(clone());
  const waiting = reviewQueue(store);
  for (const id of UNPROVEN)
    expect(waiting.find((one) => one.id === id)?.note, id).toContain("may change what a command does");
});

test.each([
  ["rewrite-variable", "./migrate.sh", ".", { not: { variable: "STAGE" } }],
  ["rewrite-python3", "python ...", "**", { not: { program: "python" } }],
  ["global-rewrite", "fd ...", "**", { not: { program: "fd" } }],
  ["rewrite-pnpm", "npm install", ".", undefined],
  ["rewrite-setup-prefix", "pnpm build", ".", undefined],
  ["taught-replace", "yarn add ...", undefined, undefined],
])("%s stays a rewrite, of `%s`", (kind, command, dir, needs) => {
  using store = open(clone());
  const { granted, lesson } = store.memories.get(idOf(kind));
  const { before, if: facts } = lesson.form;
  expect([granted, before.command, before.dir, facts]).toEqual(["rewrite", command, dir, needs]);
});

test("a rewrite whose text alone was edited is a hint, and says why", () => {
  const box = clone();
  expect(box.json("lessons", "check", "./backup.sh")).toEqual({ how: "none" });
  expect(box.json("memory", "show", REWORDED)).toMatchObject({
    delivery: "hint",
    note: expect.stringContaining("its words were edited"),
  });
});

test("the open sessions go on", () => {
  const box = clone();
  using engine = live(box);
  const { rewriting, watching } = sessions;
  const { text } = engine.finish({ call: rewriting.call, command: rewriting.to, exit: 0 }, "rewriting");
  expect(text).toContain(`This ran as \`${rewriting.to}\``);
  engine.finish({ call: "c2", command: `SEED_SIZE=small ${watching.command}`, exit: 0 }, "watching");
  engine.flush();
  const { worked } = memories.find(({ id }) => id === watching.hinted).counters;
  expect(box.json("memory", "show", watching.hinted).counters.worked).toBe(worked + 1);
});

test("each lesson prints as YAML that reads back and passes its examples", () => {
  using store = open(clone());
  for (const memory of memories.map(({ id }) => store.memories.get(id)).filter(answersCalls)) {
    const [{ lesson }] = parseLessons(yamlOf(memory), memory.id);
    const { after, before, becomes } = memory.lesson.form;
    expect([lesson.say, lesson.after, lesson.before, lesson.becomes]).toEqual([memory.content, after, before, becomes]);
    expect(tryExamples(lesson).filter(({ problem }) => problem)).toEqual([]);
  }
});

test("the export arrives whole in an empty store, with the same lessons", () => {
  const box = clone({ store: false });
  box.json("memory", "import", join(FIXTURE, "export.json"));
  const arrived = new Map(box.json("memory", "list", "--state", "all").map((one) => [one.content, one.lesson]));
  using store = open(clone());
  for (const { id, content } of JSON.parse(readFileSync(join(FIXTURE, "export.json"), "utf8")).memories) {
    expect(arrived.has(content), content).toBe(true);
    expect(arrived.get(content)).toEqual(store.memories.get(id).lesson);
  }
});
