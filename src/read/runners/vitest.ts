import { words } from "../../shell/words.ts";
import { JS_FRAME, MESSAGE, maybe, needs, type Runner } from "./runner.ts";

export const vitest: Runner = {
  name: "vitest",
  kind: "test",
  commands: ["vitest"],
  accepts: (args) => !/^(?:watch|dev|list|init|bench)$/.test(args[0] ?? ""),
  flags: {
    dir: words("--root -r"),
    config: words("--config -c"),
    workspace: words("--project"),
    filter: words("-t --testNamePattern --exclude --shard --dir"),
    narrowing: words("--changed -u --update"),
    valued: words("--reporter --pool --environment --outputFile --testTimeout --maxWorkers --mode --retry --bail"),
    ignored: words("run"),
  },
  totals: /^ +Tests {2}(?:\d+ \w+|no tests)/,
  fail: /^ *Test Files {2}\d+ failed|^ FAIL {2}\S|^ +Errors {2}\d+ error|^ ❯ .*\(\d+ tests? \| \d+ failed|^ERROR: Coverage for /,
  empty: /^No test files found/,
  conclusive: true,
  errors: [
    {
      line: /^ FAIL {2}(?:\|\S+\| +)?(?<file>\S+)(?: > (?<test>.+)| \[ .*)/,
      clues: [needs(/^(?! FAIL |Error: Transform failed with)(?<message>\S.*)/, 20), maybe(JS_FRAME, 40)],
    },
    { line: /^ +× (?<test>.+?)(?: \d+ms)?$/, clues: [needs(/^ +→ (?<message>.+)/, 1)] },
    {
      line: /^⎯+ (?:Unhandled Rejection|Uncaught Exception|Unhandled Error|Startup Error) ⎯/,
      clues: [needs(MESSAGE, 1)],
    },
    { line: /^ +× (?<test>.+) \d+ms$/ },
  ],
};
