import { words } from "../../shell/words.ts";
import { JS_FRAME, maybe, needs, type Runner } from "./runner.ts";

const THROWN = /^(?:error|\w*Error): (?<message>.+)/;
const FAILED_TEST = /^(?:\(fail\)|✗) (?<test>.+?)(?: \[[\d.]+m?s\])?$/;
/** Another error, test or file. An error that was only logged looks the same, but no failed test's name follows it. */
const NEXT = /^ *\^$|^(?:\(pass\)|✓) |^\S+\.[cm]?[jt]sx?:$|^\[\w/;

export const bunTest: Runner = {
  name: "bun test",
  kind: "test",
  commands: ["bun test"],
  flags: {
    dir: words("--cwd"),
    filter: words("-t --test-name-pattern --path-ignore-patterns --shard"),
    narrowing: words("--only --changed -u --update-snapshots"),
    valued: words("--timeout --preload --reporter --reporter-outfile --rerun-each --coverage-reporter --env-file"),
  },
  totals: /^ +\d+ (?:pass|fail|skip|todo|errors?)$/,
  pass: /^ +0 fail$/,
  fail: /^\(fail\) |^# Unhandled error between tests/,
  empty: /^No tests found!|^The following filters did not match any test files|^error: regex .* matched 0 tests/,
  errors: [
    // The error comes first, under a caret, and the name of its test after it.
    {
      line: THROWN,
      clues: [needs(/^ *\^$/, -1), needs(FAILED_TEST, 80, NEXT), maybe(JS_FRAME, 40)],
    },
    {
      line: /^error: (?<message>expect\(.+)/,
      clues: [maybe(FAILED_TEST, 80), maybe(/^Expected: (?<detail>.+)/, 2)],
    },
    {
      line: /^# Unhandled error between tests/,
      clues: [needs(/^(?<message>(?:error|\w*Error): .+)/, 12), maybe(JS_FRAME, 20)],
    },
    { line: /^\(fail\) (?<test>.+?)(?: \[[\d.]+m?s\])?$/, clues: [maybe(/^ +\^ (?<message>this test timed out)/, 1)] },
  ],
};
