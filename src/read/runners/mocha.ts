import { words } from "../../shell/words.ts";
import { JS_FRAME, maybe, needs, type Runner } from "./runner.ts";

export const mocha: Runner = {
  name: "mocha",
  kind: "test",
  commands: ["mocha", "_mocha"],
  flags: {
    config: words("--config"),
    filter: words("-g --grep -f --fgrep --ignore --exclude"),
    narrowing: words("-i --invert"),
    valued: words("-R --reporter -r --require -t --timeout -u --ui --extension --import --loader"),
  },
  totals: /^ +\d+ (?:passing \(\d+\w+\)|failing|pending)$/,
  empty: /^Error: No test files found/,
  errors: [
    // A failure is headed by its suites, a line each, and then by its own title, which ends in a colon.
    {
      line: /^ {2}\d+\) (?!.* › )/,
      clues: [needs(/^ {7,}(?<test>\S.*):$/, 6), needs(/^ {5,6}(?<message>\S.*)/, 8), maybe(JS_FRAME, 40)],
    },
    { line: /^ {2}\d+\) (?<test>(?!.* › ).+):$/, clues: [needs(/^ {5,6}(?<message>\S.*)/, 1), maybe(JS_FRAME, 40)] },
  ],
};
