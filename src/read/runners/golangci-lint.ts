import { words } from "../words.ts";
import type { Runner } from "./runner.ts";

/** Its other findings have the layout of the compiler's, and are read by that shape. */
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
  ],
};
