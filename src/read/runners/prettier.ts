import { words } from "../../shell/words.ts";
import type { Runner } from "./runner.ts";

export const prettier: Runner = {
  name: "prettier",
  kind: "lint",
  commands: ["prettier"],
  accepts: (args) => args.some((arg) => /^(?:--check|-c|--list-different|-l)$/.test(arg)) && !args.includes("--write"),
  flags: { valued: words("--config --ignore-path --log-level --plugin --parser") },
  pass: /^All matched files use Prettier code style/,
  fail: /^\[warn\] Code style issues found|^Error occurred when checking code style/,
  errors: [
    { line: /^\[error\] (?<file>\S.*?): (?<message>\w*Error: .*?)(?: \((?<line>\d+):\d+\))?$/ },
    { line: /^\[warn\] (?<file>\S+\.\w+)$/, formatter: "prettier" },
    { line: /^\[warn\] Code style issues found/, formatter: "prettier" },
  ],
};
