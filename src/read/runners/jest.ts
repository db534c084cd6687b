import { words } from "../../shell/words.ts";
import { JS_FRAME, MESSAGE, maybe, needs, type Runner } from "./runner.ts";

export const jest: Runner = {
  name: "jest",
  kind: "test",
  commands: ["jest", "react-scripts test"],
  flags: {
    config: words("--config -c"),
    workspace: words("--selectProjects"),
    filter: words(
      "-t --testNamePattern --testPathPattern --testPathPatterns --testPathIgnorePatterns --shard --changedSince",
    ),
    narrowing: words("-o --onlyChanged -f --onlyFailures --lastCommit -u --updateSnapshot"),
    valued: words("--reporters --maxWorkers -w --env --outputFile --testTimeout --coverageReporters"),
  },
  totals: /^Tests: +\d+ \w+/,
  fail: /^Test Suites: +\d+ failed|^ ?FAIL +\S+\.[cm]?[jt]sx?\b|^Jest: .* threshold .* not met/,
  empty: /^No tests found, exiting/,
  conclusive: true,
  errors: [
    { line: /^ +● Test suite failed to run/, clues: [needs(MESSAGE, 1), maybe(JS_FRAME, 30)] },
    {
      line: /^ {2}● (?!Console$)(?<test>.+)/,
      clues: [needs(/^ {3,}(?<message>\S.*)/, 1), maybe(JS_FRAME, 40)],
    },
    { line: /^ {2}● (?<test>.+ › .+)/ },
    { line: /^ +✕ (?<test>.+?)(?: \(\d+ ms\))?$/ },
  ],
};
