import { words } from "../../shell/words.ts";
import { type Flags, needs, type Runner } from "./runner.ts";

const flags: Flags = {
  filter: words("--select --ignore --exclude --extend-exclude --extend-ignore"),
  valued: words("--output-format --config --line-length --target-version --extend-select"),
};
const LOCATION = /^ *--> (?<file>.+?):(?<line>\d+):\d+$/;

export const ruff: Runner = {
  name: "ruff",
  kind: "lint",
  commands: ["ruff check"],
  flags,
  pass: /^All checks passed!|^Found \d+ errors? \(\d+ fixed, 0 remaining/,
  fail: /^Found [1-9]\d* errors?\.$|^Found \d+ errors? \(\d+ fixed, [1-9]|^\[\*\] \d+ fixable with|^No fixes available \(/,
  conclusive: true,
  errors: [
    {
      line: /^(?:(?<code>E999|invalid-syntax)|(?<rule>[A-Z]{1,5}\d{3,4})):? (?:\[\*\] )?(?<message>.+)/,
      clues: [needs(LOCATION, 1)],
    },
    {
      line: /^(?<file>\S.*?\.pyi?):(?<line>\d+):\d+: (?:(?<code>E999|invalid-syntax|SyntaxError)|(?<rule>[A-Z]{1,5}\d{3,4})):? (?:\[\*\] )?(?<message>.+)/,
    },
  ],
};

export const ruffFormat: Runner = {
  name: "ruff format",
  kind: "lint",
  commands: ["ruff format"],
  accepts: (args) => args.includes("--check") || args.includes("--diff"),
  flags,
  pass: /^\d+ files? already formatted$/,
  fail: /^\d+ files? would be reformatted(?:, \d+ files? already formatted)?$/,
  conclusive: true,
  errors: [
    { line: /^Would reformat: (?<file>.+)/, formatter: "ruff" },
    { line: /^unformatted: /, clues: [needs(LOCATION, 1)], formatter: "ruff" },
    { line: /^\d+ files? would be reformatted(?:, \d+ files? already formatted)?$/, formatter: "ruff" },
  ],
};
