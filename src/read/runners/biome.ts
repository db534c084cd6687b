import { words } from "../../shell/words.ts";
import { needs, type Runner } from "./runner.ts";

/** A diagnostic's heading does not tell an error from a warning; the mark in front of its message does. */
const ERROR = /^ +[×✖] (?<message>.+)/;
const FINDING =
  /^ *(?:at )?(?<file>\S.*?):(?<line>\d+):\d+ (?:(?<rule>lint\/\S+)|(?<code>suppressions\/\S+|parse)) .*━/;

export const biome: Runner = {
  name: "biome",
  kind: "lint",
  commands: ["biome check", "biome ci"],
  flags: {
    filter: words("--only --skip --since"),
    narrowing: words("--changed --staged --linter-enabled --formatter-enabled"),
    valued: words("--reporter --max-diagnostics --diagnostic-level --colors --config-path"),
  },
  pass: /^Checked [1-9]\d* files? in \S+ (?:No fixes|Fixed)/,
  fail: /^ *Found [1-9]\d* errors?\.$|^ +[×✖] Some (?:errors|warnings) were emitted/,
  errors: [
    {
      line: FINDING,
      clues: [needs(ERROR, 1)],
    },
    // A warning is the error where warnings alone fail the run.
    { line: FINDING, clues: [needs(/^ +[!⚠] (?<message>.+)/, 1), needs(/^ +[×✖] Some warnings were emitted/, 600)] },
    {
      line: /^ *(?:at )?(?<file>\S.*?)(?::\d+:\d+)? (?:format|(?:assist\/source\/)?organizeImports) .*━/,
      clues: [needs(ERROR, 1)],
      formatter: "biome",
    },
    {
      line: /^ *(?:(?<file>\S+?)(?::\d+:\d+)? )?(?<code>configuration|deserialize|internalError\/\w+|assist\/\S+) .*━/,
      clues: [needs(ERROR, 1)],
    },
    { line: /^ +[×✖] (?:Formatter would have printed|The imports and exports are not sorted)/, formatter: "biome" },
  ],
};

// Each of these does only a part of what `check` does, so it is a gate of its own.
export const biomeLint: Runner = { ...biome, name: "biome lint", commands: ["biome lint"] };
export const biomeFormat: Runner = {
  ...biome,
  name: "biome format",
  commands: ["biome format"],
  accepts: (args) => !args.includes("--write") && !args.includes("--fix"),
};
