import { words } from "../../shell/words.ts";
import { maybe, type Runner } from "./runner.ts";

export const pytest: Runner = {
  name: "pytest",
  kind: "test",
  commands: ["pytest", "py.test"],
  flags: {
    filter: words("-k -m --ignore --ignore-glob --deselect"),
    narrowing: words("--lf --last-failed --sw --stepwise"),
    valued: words(
      "-n -p -c -o -W --tb --maxfail --cov-report --junitxml --rootdir --color --timeout --durations --cov",
    ),
  },
  totals: /^(?:=+ )?\d+ (?:passed|failed|skipped|deselected|errors?|xfailed|warnings?)\b.* in [\d.]+s/,
  fail: /^(?:FAILED|ERROR) \S+\.py\b|^=+ (?:FAILURES|ERRORS) =+$|^FAIL Required test coverage/,
  empty: /^(?:=+ )?no tests ran in /,
  conclusive: true,
  errors: [
    {
      line: /^E {3,}(?<message>\S.*)/,
      clues: [
        maybe(/^_+ (?:ERROR at \w+ of |ERROR collecting )?(?<test>[^\s_].*?|_\w+) _+$/, -300),
        maybe(/^(?<file>\S+\.py):(?<line>\d+): \w+$/, 30),
      ],
    },
    { line: /^(?:FAILED|ERROR) (?<file>\S+\.py)::(?<test>.+?)(?: - (?<message>.+))?$/ },
  ],
};
