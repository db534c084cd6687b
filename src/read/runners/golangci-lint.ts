import { words } from "../../shell/words.ts";
import { needs, type Runner } from "./runner.ts";

const ISSUES = /^\d+ issues:$/;

/** What it reports as `typecheck` is the compiler's error, and is read by that shape. */
export const golangciLint: Runner = {
  name: "golangci-lint",
  kind: "lint",
  commands: ["golangci-lint run"],
  flags: {
    filter: words("-D --disable --enable-only --new-from-rev"),
    narrowing: words("-n --new --fast --fast-only"),
    valued: words("-c --config -E --enable --timeout --out-format --build-tags --color"),
    targets: (packages) => packages.map((name) => name.replace(/\.\.\.$/, "")),
  },
  pass: /^0 issues\.$/,
  fail: /^[1-9]\d* issues:$|^\* [a-z]\w+: [1-9]\d*$|^\S+\.go:\d+(?::\d+)?: .* \([a-z]\w+\)$|^level=error /,
  conclusive: true,
  quiet: true,
  errors: [
    {
      line: /^(?<file>\S+\.go):(?<line>\d+)(?::\d+)?: File is not .*\((?:gofmt|gofumpt|goimports|gci)\)$/,
      formatter: "gofmt",
    },
    // The compiler also ends some messages with a word in brackets, which is then a type.
    {
      line: /^(?<file>\S+\.go):(?<line>\d+)(?::\d+)?: (?<message>(?:(?<check>[A-Z]+\d+|[a-z][A-Za-z-]+): )?.+?) \((?!(?:typecheck|compile|string|bool|error|u?int\d*|float\d+)\))(?<rule>[a-z][a-z\d_]+|[A-Z]{1,2}\d{4})\)$/,
    },
    // Behind `tail`, the count for each linter may be all that is left.
    { line: /^\* (?:gofmt|gofumpt|goimports|gci): \d+$/, clues: [needs(ISSUES, -20)], formatter: "gofmt" },
    { line: /^\* (?<message>(?!typecheck)(?<rule>[a-z]\w+): \d+)$/, clues: [needs(ISSUES, -20)] },
  ],
};
