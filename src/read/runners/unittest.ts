import { words } from "../../shell/words.ts";
import { maybe, type Runner } from "./runner.ts";

export const unittest: Runner = {
  name: "unittest",
  kind: "test",
  commands: ["unittest"],
  flags: {
    filter: words("-k -p --pattern"),
    valued: words("-t --top-level-directory"),
    ignored: words("discover"),
    targets: (names) =>
      names.map((name) => (/\/|^\.$/.test(name) ? name.replace(/\.py$/, "") : name.replaceAll(".", "/"))),
  },
  totals:
    /^Ran (?<total>\d+) tests? in [\d.]+s$|^(?:OK|FAILED) \((?=[a-z ]+=)(?:failures=(?<failed>\d+))?(?:, )?(?:errors=(?<errors>\d+))?(?:, )?(?:skipped=(?<skipped>\d+))?/,
  fail: /^(?:FAIL|ERROR): \S+ \(\S+\)/,
  empty: /^NO TESTS RAN/,
  errors: [
    {
      line: /^(?:FAIL|ERROR): (?<test>\S+) \(\S+\)/,
      clues: [
        maybe(
          /^(?!ImportError: Failed to import test module)(?<message>[\w.]+(?:Error|Exception|Exit|DoesNotExist)\b.*)/,
          120,
        ),
        maybe(/^ +File "(?<file>[^"/][^"]*)", line (?<line>\d+)/, 4),
      ],
    },
  ],
};
