import { expect, test } from "bun:test";
import { DETECTOR_VERSION } from "../../src/read/index.ts";
import { buildDigest } from "../../src/runtime/digest.ts";
import { Engine } from "../../src/runtime/engine.ts";
import { openThreads } from "../../src/runtime/threads.ts";
import { DAY_MS } from "../../src/store/clock.ts";
import { add, handClock, PERSON, plainSandbox, propose, shell } from "../memory/support.ts";

/** From a new engine each time, as in a hook that runs as a command. */
const digestOf = (store) =>
  new Engine(store, "live").handle({ type: "digest", session: { id: "s", root: "/" }, at: 0 }).text;
const items = (text) => text.split("\n").flatMap((line) => (line.startsWith("- ") ? line.slice(2) : []));

function addLesson(store, error, strikes) {
  const texts = { message: "m", command: "c", dir: ".", excerpt: "e", fault: "code" };
  const form = { after: { error } };
  add(store, error, { lesson: { form, by: "draft", key: error, error, detector: DETECTOR_VERSION, ...texts } });
  for (let n = 0; n < strikes; n++) store.memories.project.tally.add(0, { ev: "strike", error, sid: "s" });
  store.memories.project.tally.flush();
}

test("the digest is empty until something is approved", () => {
  using store = plainSandbox().open();
  propose(store, "unreviewed");
  expect(buildDigest(store).text).toBe("");
});

test("preferences come first, then lessons by their strikes; a subagent gets lessons only", () => {
  using store = plainSandbox().open();
  add(store, "a preference", { type: "preference" }, { global: true });
  addLesson(store, "frequent", 3);
  addLesson(store, "rare", 1);
  add(store, "a fact");
  expect(items(buildDigest(store).text)).toEqual(["a preference", "frequent", "rare", "a fact"]);
  expect(items(buildDigest(store, { subagent: true }).text)).toEqual(["frequent", "rare"]);
});

test("what does not fit is counted", () => {
  using store = plainSandbox().open();
  for (let n = 0; n < 40; n++) add(store, `Fact ${n} ${"word ".repeat(20)}`);
  const { text } = buildDigest(store);
  expect(text.length).toBeLessThanOrEqual(1200);
  expect(text).toContain(`${40 - items(text).length} more`);
});

test.each([["short"], ["x".repeat(3000)], ["odd \0 \ud800 characters"]])(
  "a session's digest keeps its bytes (%#)",
  (content) => {
    using store = plainSandbox().open();
    const { id } = add(store, content);
    const first = digestOf(store);
    add(store, "later", { type: "preference" });
    store.memories.apply({ action: "edit", id, wording: { content: "edited" } }, PERSON);
    expect(digestOf(store)).toBe(first);
  },
);

test.each(["delete", "block"])("%s takes a memory out of a running session's digest, even after an edit", (action) => {
  using store = plainSandbox().open();
  add(store, "stays");
  const { id } = add(store, "goes");
  digestOf(store);
  const edited = store.memories.apply({ action: "edit", id, wording: { content: "edited" } }, PERSON);
  store.memories.apply({ action, ids: [edited.id] }, PERSON);
  expect(items(digestOf(store))).toEqual(["stays"]);
});

function play(store, info, ...steps) {
  const engine = new Engine(store, "live");
  const session = { root: store.project.root, ...info };
  for (const step of ["turn", ...steps, "idle"]) {
    if (step === "recall")
      engine.handle({ type: "tool", name: "memory_recall", input: {}, session, at: store.clock.now() }).text;
    else
      engine.handle({
        ...(typeof step === "string" ? { type: step, at: store.clock.now() } : shell(store, ...step)),
        session,
      });
    engine.flush();
  }
}

const FAIL = ["make test", "Error: boom", 2];

test("a failing gate is a thread until any session sees it pass, or for 14 days", () => {
  const clock = handClock();
  using store = plainSandbox().open({ clock });
  play(store, { id: "a" }, FAIL, ["make lint", "Error: style", 2]);
  expect(buildDigest(store).text).toContain("2 open threads");
  expect(buildDigest(store).text).not.toContain("boom");
  play(store, { id: "b" }, ["make test", "ok", 0]);
  expect(openThreads(store)).toMatchObject([{ scope: "lint" }]);
  clock.time += 14 * DAY_MS;
  expect(openThreads(store)).toEqual([]);
});

test("convergence counts the last six root sessions, and a tap after a compaction", () => {
  using store = plainSandbox().open({ clock: handClock() });
  play(store, { id: "oldest" }, FAIL, "idle", "recall");
  for (const id of "abcd") play(store, { id }, ["ls", "", 0]);
  play(store, { id: "e" }, "recall", "recall");
  play(store, { id: "f" }, ["ls", "", 0], "compaction", "idle", "turn", "recall");
  play(store, { id: "sub", parent: "f" }, ["ls", "", 0], "recall");
  expect(buildDigest(store).text).toContain("6 sessions tracked, 2 picked up unfinished work (after ~1.5 turns)");
});
