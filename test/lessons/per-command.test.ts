import { describe, expect, test } from "bun:test";
import { loopNotice } from "../../src/prompt/hint.ts";
import { play } from "../support/play.ts";
import { classify, sandbox } from "../support/sandbox.ts";
import { edit, fails, read, shell } from "./calls.ts";
import { liveEngine } from "./live.ts";

const TEST = "\n> test\n> node check.js\n\nError: BILLING_PROFILE is not set\n";
const LINT = "\n> lint\n> node tools/lint.js\n\nReferenceError: gc is not defined\n\nNode.js v20.20.2\n";
const BOTH = shell("npm test 2>&1 | tail -40; npm run lint 2>&1 | tail -20", TEST + LINT);
const CURE = "BILLING_PROFILE=local npm test && NODE_OPTIONS=--expose-gc npm run lint";

describe("two failures in one line", () => {
  function learned(box = sandbox()) {
    const live = liveEngine({ box });
    live.feed("a", BOTH, CURE);
    return live;
  }

  test("get a line of evidence each, and a draft each with its own fix", () => {
    using live = learned();
    const lines = live.evidence().filter(({ fingerprint, call }) => fingerprint && call === "c1");
    expect(lines).toMatchObject([
      { ev: "tool_result", status: "FAIL" },
      { ev: "command_failed", status: "FAIL", cmd: expect.stringMatching(/^npm run lint/) },
    ]);
    expect(lines[0].fingerprint).not.toBe(lines[1].fingerprint);
    const fixes = live.memories("proposed").map(({ content }) => content.match(/BILLING_PROFILE=|NODE_OPTIONS=/g));
    expect(fixes.sort()).toEqual([["BILLING_PROFILE="], ["NODE_OPTIONS="]]);
  });

  test("are answered in one block, which keeps to the budget by leaving a hint out", () => {
    using live = learned();
    live.approveAll();
    const [block] = live.feed("b", BOTH);
    expect(block).toMatch(/^<hardwon-hint>[^<]*BILLING_PROFILE=local[^<]*--expose-gc[^<]*<\/hardwon-hint>$/);
    expect(block.length).toBeLessThanOrEqual(live.store.settings.budgets.hint);

    using tight = liveEngine({ box: live.box, settings: { budgets: { hint: block.length - 1 } } });
    const [shorter] = tight.feed("c", BOTH);
    expect(shorter).toContain("BILLING_PROFILE=local");
    expect(shorter).not.toContain("--expose-gc");
    expect(tight.evidence("hint_shown").map(({ sid }) => sid)).toEqual(["b", "b", "c"]);
  });

  test("leave the keys of `classify` as they are for one, and add `others`", () => {
    const classified = ({ action: { command, exit }, output }) =>
      classify(JSON.stringify({ command, output, exit, cwd: "/app" }));
    const { others, ...first } = classified(BOTH);
    expect(first).toMatchObject({ gate: "test", verdict: "FAIL", fingerprint: expect.any(String) });
    expect(first).toEqual(classified(fails("npm test", TEST)));
    expect(others).toMatchObject([{ fingerprint: classified(fails("npm run lint", LINT)).fingerprint }]);
  });
});

describe("a taught text", () => {
  const TEXT = "quota exhausted for pool 7";
  const box = sandbox();
  box.json("teach", "Ship with POOL=8", "--error", "quota exhausted");

  function hints(command) {
    using live = liveEngine({ box });
    return live.feed(crypto.randomUUID(), shell(command, `uploading\n${TEXT}\n`));
  }

  test("is answered behind a pipe, though it does not sound like an error", () =>
    expect(hints("sh ship.sh 2>&1 | tail -3")).toEqual([expect.stringContaining("POOL=8")]));

  test.each([
    "cat ship.log",
    "cat ship.log | tail -3",
    "grep -rh -B1 quota logs | head",
    "git log --format=%s | head -3",
  ])("is not answered where `%s` only shows it", (command) => expect(hints(command)).toEqual([]));
});

describe("a command that fails the same way again and again", () => {
  const AGAIN = fails("make serve-docs", "make: *** No rule to make target 'serve-docs'.  Stop.", 2);
  const times = (count) => Array(count).fill(AGAIN);

  /** What each call that is told something is told, by its number. */
  function told(...calls) {
    using live = liveEngine();
    return Object.fromEntries(calls.flatMap((call, at) => live.feed("a", call).map((text) => [at + 1, text])));
  }

  test("is told so the third time, once more the fifth, and never again", () =>
    expect(told(...times(12))).toEqual({ 3: loopNotice(3), 5: loopNotice(5) }));

  test.each([
    ["an edit", edit("Makefile")],
    ["a command that changes something", "git pull"],
    ["another error", fails("make serve-docs", "Makefile:3: *** missing separator.  Stop.", 2)],
  ])("is counted afresh after %s", (_, between) =>
    expect(told(...times(2), between, ...times(3))).toEqual({ 6: loopNotice(3) }),
  );

  test("is still counted after a look around", () =>
    expect(told(...times(2), read("Makefile"), "ls docs", AGAIN)).toEqual({ 5: loopNotice(3) }));
});

test.each(["./mig.sh && npm test", "./mig.sh && ./seed.sh"])("a draft answers its command's error in `%s`", (shell) => {
  const [box, failure] = [sandbox(), { shell: "./mig.sh", exit: 1, output: "Error: STAGE is not set" }];
  play(box, [failure, { shell: "STAGE=dev ./mig.sh" }, { person: "approve" }]);
  expect(play(box, [{ ...failure, shell }])).toEqual([expect.stringContaining("STAGE=dev")]);
});
