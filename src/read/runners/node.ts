import { words } from "../../shell/words.ts";
import { JS_FRAME, MESSAGE, maybe, needs, type Runner } from "./runner.ts";

export const nodeTest: Runner = {
  name: "node --test",
  kind: "test",
  commands: ["node", "tsx"],
  accepts: (args) => args.includes("--test"),
  flags: {
    filter: words("--test-name-pattern --test-skip-pattern --test-shard"),
    narrowing: words("--test-only"),
    valued: words("--test-reporter --test-reporter-destination --import --require -r --loader --env-file"),
  },
  totals: /^[#ℹ] (?:pass|fail|skipped|cancelled) \d+$/,
  fail: /^ *not ok \d+ (?!.*# TODO)|^✖ failing tests:|^ +code: 'ERR_TEST_FAILURE'/,
  errors: [
    // A file that does not load is reported as a failed test, with the real error in comments above it.
    { line: /^# (?<message>\w*Error(?: \[\w+\])?: .+)/, clues: [needs(/^not ok \d+ /, 40)] },
    {
      line: /^ +error: \|-$/,
      clues: [
        needs(/^ *not ok \d+ - (?<test>.+)/, -8),
        needs(MESSAGE, 1),
        maybe(/^ +location: '(?<file>.+):(?<line>\d+):\d+'/, -4),
      ],
    },
    {
      line: /^ +error: ['"`](?!test failed|\d+ subtests? failed)(?<message>.+)['"`]$/,
      clues: [needs(/^ *not ok \d+ - (?<test>.+)/, -10), maybe(/^ +location: '(?<file>.+):(?<line>\d+):\d+'/, -6)],
    },
    {
      line: /^ *✖ (?<test>.+) \([\d.]+ms\)$/,
      clues: [needs(/^ +(?<message>\w*(?:Error|Exception)\b.*)/, 1), maybe(JS_FRAME, 20)],
    },
    { line: /^ *not ok \d+ (?:- )?(?!.*# TODO)(?<test>.+)/ },
  ],
};
