import { words } from "../../shell/words.ts";
import { needs, type Runner } from "./runner.ts";

export const exunit: Runner = {
  name: "exunit",
  kind: "test",
  commands: ["mix test"],
  flags: {
    filter: words("--only --exclude"),
    narrowing: words("--failed --stale"),
    valued: words("--seed --include --max-failures"),
  },
  totals: /^(?:\d+ (?:doctests?|propert(?:y|ies)), )*(?<total>\d+) tests?, (?<failed>\d+) failures?/,
  empty: /^There are no tests to run$/,
  conclusive: true,
  errors: [
    {
      line: /^ +\d+\) (?:doc)?test (?<test>.+) \([A-Z][\w.]*\)$/,
      clues: [needs(/^ +(?<file>\S+\.exs):(?<line>\d+)$/, 1), needs(/^ +(?!\S+\.exs:\d+$)(?<message>\S.*)/, 2)],
    },
  ],
};
