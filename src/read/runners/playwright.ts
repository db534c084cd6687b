import { words } from "../../shell/words.ts";
import { MESSAGE, needs, type Runner } from "./runner.ts";

export const playwright: Runner = {
  name: "playwright",
  kind: "test",
  commands: ["playwright test"],
  accepts: (args) => !args.includes("--ui"),
  flags: {
    config: words("--config -c"),
    filter: words("-g --grep --grep-invert --project --shard"),
    narrowing: words("--last-failed --only-changed -u --update-snapshots"),
    valued: words("--reporter --workers -j --timeout --retries --trace --output"),
  },
  totals: /^ {2}\d+ (?:passed \([\d.]+\w+\)|failed|skipped)$/,
  fail: /^ {4}(?:\[.+\] › )?\S+:\d+:\d+ › .* ─+$/,
  empty: /^Error: No tests found/,
  errors: [
    { line: /^ +\d+\) (?:\[.+\] › )?(?<file>\S+):(?<line>\d+):\d+ › (?<test>[^─]*[^─ ])/, clues: [needs(MESSAGE, 1)] },
    { line: /^ {4}(?:\[.+\] › )?(?<file>\S+):(?<line>\d+):\d+ › (?<test>[^─]*[^─ ]) ─+$/ },
  ],
};
