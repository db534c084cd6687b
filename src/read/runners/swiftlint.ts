import type { Runner } from "./runner.ts";

export const swiftlint: Runner = {
  name: "swiftlint",
  kind: "lint",
  commands: ["swiftlint"],
  accepts: (args) => !args.some((arg) => /^(?:--fix|--autocorrect|version|rules)$/.test(arg)),
  flags: { ignored: new Set(["lint"]) },
  pass: /^Done linting! Found \d+ violations?, 0 serious/,
  fail: /^Done linting! Found \d+ violations?, [1-9]\d* serious/,
  errors: [{ line: /^(?<file>\S.*?\.swift):(?<line>\d+):\d+: error: (?<message>.+ Violation: .+) \((?<rule>\w+)\)$/ }],
};
