import { expect, test } from "bun:test";
import { memoryOfPackLesson, switchPacks } from "../../src/lessons/packs/switches.ts";
import { risksOf } from "../../src/match/compose/risk.ts";
import { keyOfPackLesson, packLessons, packNames } from "../../src/match/packs/index.ts";
import { hintText } from "../../src/prompt/hint.ts";
import { Engine } from "../../src/runtime/engine.ts";
import { sandbox } from "../support/sandbox.ts";
import { fails, resultOf } from "./calls.ts";
import { liveEngine } from "./live.ts";

const memories = packLessons().map((packed) => memoryOfPackLesson(packed));

test("every built-in lesson fits the hint's budget", () => {
  for (const { content } of memories) expect(hintText(content, 500)).toContain(content);
});

test("only the four lessons that leave the sandbox are risky", () => {
  const risky = memories.map((memory) => [memory.id, risksOf(memory)]).filter(([, risks]) => risks.length > 0);
  const risks = ["turns off a safeguard"];
  expect(Object.fromEntries(risky)).toEqual({
    "sandbox-cache": risks,
    "sandbox-git": risks,
    "sandbox-listen": risks,
    "sandbox-network": risks,
  });
});

const glob = (word) => fails(`grep -rn cart . ${word}`, `zsh:1: no matches found: ${word}`);
const QUOTED = [glob("--include=*.go"), "grep -rn cart . '--include=*.go'"];
const sed = (file) => fails(`sed -i s/a/b/ ${file}`, `sed: 1: "${file}": invalid command code ${file[0]}`);
const QUOTE_IT = expect.stringContaining("Quote the word");
const BSD_SED = expect.stringContaining(memories.find(({ id }) => id === "bsd-sed-in-place").content);

function withPacks() {
  const live = liveEngine();
  switchPacks(live.store, packNames(), "enabled");
  return live;
}

test("a built-in lesson stays out of the queue, waits for its pack, and then answers its wall with any word", () => {
  using live = liveEngine();
  expect(live.feed("a", glob("--include=*.ts"), glob("--include=*.go"))).toEqual([]);
  expect(live.memories("proposed")).toEqual([]);
  switchPacks(live.store, ["zsh"], "enabled");
  expect(live.feed("b", glob("--exclude=*.md"), "grep -rn cart . '--exclude=*.md'")).toEqual([QUOTE_IT]);
});

test("while no pack is switched, the fix is drafted as any other", () => {
  using live = liveEngine();
  live.feed("a", ...QUOTED);
  expect(live.memories("proposed")).toHaveLength(1);
});

test("a disabled one says nothing, and its inferred twin is not drafted", () => {
  using live = withPacks();
  switchPacks(live.store, ["zsh-glob"], "disabled");
  expect(live.feed("a", ...QUOTED)).not.toContainEqual(QUOTE_IT);
  expect(live.memories("proposed")).toEqual([]);
});

test("a fix that it already gives counts for it, and adds no draft", () => {
  using live = withPacks();
  for (const id of ["a", "b"]) expect(live.feed(id, ...QUOTED)).toEqual([QUOTE_IT]);
  expect(live.memories("proposed")).toEqual([]);
  expect(live.store.memories.project.tally.counters(keyOfPackLesson("zsh-glob"))).toMatchObject({ worked: 2 });
});

test("another fix that worked here is drafted, and once approved comes before the pack's", () => {
  using live = withPacks();
  expect(live.feed("a", sed("README.md"), "gsed -i s/a/b/ README.md")).toEqual([BSD_SED]);
  const [draft, ...others] = live.memories("proposed");
  expect([draft.content, others]).toEqual([expect.stringContaining("gsed"), []]);
  live.approveAll();
  const hints = live.feed("b", sed("README.md"));
  expect(hints).toEqual([expect.stringContaining(draft.content)]);
  expect(hints).not.toContainEqual(BSD_SED);
});

test("in a backtest it answers from the first strike", () => {
  const store = sandbox().open();
  switchPacks(store, ["bsd"], "enabled");
  const engine = new Engine(store, "backtest");
  const answered = [sed("README.md"), sed("Makefile")].map((call, index) => {
    const result = resultOf(call, index);
    return Boolean(
      engine.handle({ type: "result", at: result.ended, result, session: { id: "a", root: "/project" } }).hint,
    );
  });
  engine.close();
  expect(answered).toEqual([true, true]);
});
