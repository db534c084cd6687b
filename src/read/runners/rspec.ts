import { words } from "../../shell/words.ts";
import { MESSAGE, maybe, needs, type Runner } from "./runner.ts";

export const rspec: Runner = {
  name: "rspec",
  kind: "test",
  commands: ["rspec"],
  flags: {
    filter: words("-e --example -E -t --tag -P --pattern --exclude-pattern"),
    narrowing: words("--only-failures -n --next-failure"),
    valued: words("-f --format -r --require -o --out -I --seed --order"),
  },
  totals:
    /^(?<total>\d+) examples?, (?<failed>\d+) failures?(?:, (?<skipped>\d+) pending)?(?:, (?<errors>\d+) errors? occurred)?/,
  fail: /^Failed examples:$|^rspec \S+:\d+ # /,
  empty: /^No examples found\.$/,
  conclusive: true,
  errors: [
    // An exception's class stands on a line of its own, above its message.
    {
      line: /^ {5}(?<code>[A-Z][\w:]+):$/,
      clues: [needs(/^ {2}\d+\) (?<test>.+)/, -8), needs(/^ {5}Failure\/Error:/, -7), needs(MESSAGE, 1)],
    },
    {
      line: /^ {5}Failure\/Error: (?<message>(?:expect|is_expected|it \{).+)/,
      clues: [
        needs(/^ {2}\d+\) (?<test>.+)/, -1),
        needs(/^ {7}(?:expected|\(.*received)/, 1),
        maybe(/^ +# (?<file>\S+?):(?<line>\d+)/, 20),
      ],
    },
    { line: /^(?<code>[A-Z][\w:]+):$/, clues: [needs(/^An error occurred while loading /, -8), needs(MESSAGE, 1)] },
    { line: /^rspec (?<file>\S+):(?<line>\d+) # (?<test>.+)/ },
  ],
};
