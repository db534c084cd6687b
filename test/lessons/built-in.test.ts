import { expect, test } from "bun:test";
import { risksOf } from "../../src/compose/risk.ts";
import { draftFromPack } from "../../src/lessons/from-packs.ts";
import { describe as review } from "../../src/lessons/review.ts";
import { failedCall, hasRun } from "../../src/match/examples.ts";
import { packLessons } from "../../src/packs/index.ts";
import { hintText } from "../../src/prompt/hint.ts";
import { Engine } from "../../src/runtime/engine.ts";
import { sandbox } from "../support/sandbox.ts";
import { fails, resultOf } from "./calls.ts";
import { liveEngine } from "./live.ts";

const drafts = packLessons().map((lesson) => {
  const example = lesson.examples.find((one) => hasRun(one) && one.acts !== false);
  return draftFromPack(lesson, { ...failedCall(example), call: "c1" }, "a", "/project").body;
});

test("every built-in lesson fits the hint's budget", () => {
  for (const { content } of drafts) expect(hintText(content, 500)).toContain(content);
});

test("only the four lessons that leave the sandbox are risky", () => {
  const risky = drafts.map((body) => [body.lesson.form.id, risksOf(body)]).filter(([, risks]) => risks.length > 0);
  const risks = ["turns off a safeguard"];
  expect(Object.fromEntries(risky)).toEqual({
    "sandbox-cache": risks,
    "sandbox-git": risks,
    "sandbox-listen": risks,
    "sandbox-network": risks,
  });
});

const glob = (word) => fails(`grep -rn cart . ${word}`, `zsh:1: no matches found: ${word}`);
const sed = (file) => fails(`sed -i s/a/b/ ${file}`, `sed: 1: "${file}": invalid command code ${file[0]}`);

test("a built-in lesson waits for approval, and then answers its wall with any other word", () => {
  using live = liveEngine();
  expect(live.feed("a", glob("--include=*.ts"), glob("--include=*.go"))).toEqual([]);
  const [draft, ...others] = live.memories("proposed");
  expect(others).toEqual([]);
  expect(draft.lesson).toMatchObject({ by: "pack", form: { id: "zsh-glob" }, belongsTo: "machine" });
  const shown = review(live.store, draft);
  expect(shown).toMatchObject({ strikes: { count: 2, sessions: 1 }, why: [expect.any(String), expect.any(String)] });
  live.approveAll();
  expect(live.feed("b", glob("--exclude=*.md"), "grep -rn cart . '--exclude=*.md'")).toEqual([shown.delivered]);
});

test("a rejected one is not drafted again, and nor is its inferred twin", () => {
  using live = liveEngine();
  live.feed("a", glob("--include=*.ts"));
  live.store.memories.apply({ action: "reject", ids: [live.memories("proposed")[0].id] }, { actor: "person" });
  live.feed("b", glob("--include=*.go"), "grep -rn cart . '--include=*.go'");
  expect(live.memories("proposed")).toEqual([]);
});

test("a fix that it already gives confirms it, and adds no draft", () => {
  using live = liveEngine();
  for (const id of ["a", "b"]) live.feed(id, glob("--include=*.go"), "grep -rn cart . '--include=*.go'");
  expect(live.memories("proposed").map((one) => review(live.store, one).counters.confirmed)).toEqual([2]);
});

test("another fix that worked here is drafted too, and answers first", () => {
  using live = liveEngine();
  live.feed("a", sed("README.md"), "gsed -i s/a/b/ README.md");
  expect(live.memories("proposed")).toHaveLength(2);
  live.approveAll();
  expect(live.feed("b", sed("README.md"))).toEqual([expect.stringContaining("gsed")]);
});

test("in a backtest it answers the next call, but not the one that drafted it", () => {
  const engine = new Engine(sandbox().open(), "backtest");
  const answered = [sed("README.md"), sed("Makefile")].map((call, index) => {
    const result = resultOf(call, index);
    return Boolean(
      engine.handle({ type: "result", at: result.ended, result, session: { id: "a", root: "/project" } }).hint,
    );
  });
  engine.close();
  expect(answered).toEqual([false, true]);
});
