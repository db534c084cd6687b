import { words } from "../../shell/words.ts";
import { type Flags, maybe, type Runner } from "./runner.ts";

const flags: Flags = {
  filter: words("--filter"),
  valued: words("-c --configuration -f --framework -v --verbosity -l --logger -o --output -r --runtime"),
};

export const dotnetBuild: Runner = {
  name: "dotnet build",
  kind: "build",
  commands: ["dotnet build", "msbuild"],
  flags,
  pass: /^Build succeeded\b|^ +0 Error\(s\)$/,
  fail: /^Build FAILED\.$|^Build failed with \d+ error|^ +[1-9]\d* Error\(s\)$/,
  conclusive: true,
  errors: [
    {
      line: /^\s*(?<file>\S.*?)\((?<line>\d+),\d+\): error (?:WHITESPACE|FINALNEWLINE|IMPORTS): /,
      formatter: "dotnet",
    },
    {
      line: /^\s*(?<file>\S.*?)(?:\((?<line>\d+),\d+\))? ?: error (?<code>(?!TS)[A-Z]+\d+): (?<message>.+?)(?: \[[^\]]+\])?$/,
    },
  ],
};

export const dotnetTest: Runner = {
  name: "dotnet test",
  kind: "test",
  commands: ["dotnet test"],
  flags,
  totals: /^(?:Passed|Failed|Skipped)! +- Failed: +\d+|^Test summary: total: \d+/,
  pass: /^Test Run Successful\.$/,
  fail: /^Test Run Failed\.$|^ {2}Failed \S+.* \[[^\]]*s\]$/,
  empty: /^No test (?:is available|matches the given testcase filter)/,
  errors: [{ line: /^ {2}Failed (?<test>\S.*?) \[[^\]]*s\]$/, clues: [maybe(/^ {3}(?<message>\S.*)/, 2)] }],
};

export const dotnetFormat: Runner = {
  ...dotnetBuild,
  name: "dotnet format",
  kind: "lint",
  commands: ["dotnet format"],
  accepts: (args) => args.includes("--verify-no-changes"),
  quiet: true,
};
