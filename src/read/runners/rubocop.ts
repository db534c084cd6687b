import { words } from "../../shell/words.ts";
import type { Runner } from "./runner.ts";

export const rubocop: Runner = {
  name: "rubocop",
  kind: "lint",
  commands: ["rubocop"],
  flags: { filter: words("--only --except"), valued: words("-c --config -f --format") },
  pass: /^\d+ files? inspected, no offenses detected/,
  fail: /^\d+ files? inspected, \d+ offenses? detected(?!.*corrected)/,
  conclusive: true,
  errors: [
    {
      line: /^(?<file>\S+):(?<line>\d+):\d+: [CWEF]: (?!\[Corrected)(?:\[Correctable\] )?(?:(?<code>Lint\/Syntax)|(?<rule>\w+\/\w+)): (?<message>.+)/,
    },
  ],
};
