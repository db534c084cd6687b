import { words } from "../../shell/words.ts";
import { maybe, needs, type Runner } from "./runner.ts";

const FILE = /^(?<file>[^\s>$].*\.\w+)$/;

export const eslint: Runner = {
  name: "eslint",
  kind: "lint",
  commands: ["eslint", "next lint"],
  flags: {
    config: words("-c --config"),
    filter: words("--ignore-pattern --rule"),
    valued: words("--max-warnings --ext -f --format -o --output-file --cache-location"),
  },
  pass: /^✖ \d+ problems? \(0 errors|^✔ No ESLint warnings or errors/,
  fail: /^✖ \d+ problems? \([1-9]\d* errors?|^ESLint found too many warnings|^Oops! Something went wrong/,
  quiet: true,
  errors: [
    {
      line: /^ +(?<line>\d+):\d+ +error +(?<message>\S.*?) {2,}prettier\/prettier$/,
      clues: [maybe(FILE, -200)],
      formatter: "eslint",
    },
    {
      line: /^ +(?<line>\d+):\d+ +error +(?!.*prettier\/prettier$)(?<message>\S.*?)(?: {2,}(?<rule>[\w@/-]+))?$/,
      clues: [maybe(FILE, -200)],
    },
    { line: /^(?<message>ESLint found too many warnings)/ },
    { line: /^Oops! Something went wrong/, clues: [needs(/^(?!ESLint: \d)(?<message>\S.*)/, 2)] },
  ],
};
