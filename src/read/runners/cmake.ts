import { words } from "../../shell/words.ts";
import { MESSAGE, needs, type Runner } from "./runner.ts";

export const cmake: Runner = {
  name: "cmake --build",
  kind: "build",
  commands: ["cmake"],
  accepts: (args) => args.includes("--build") && !args.includes("clean"),
  flags: { workspace: words("--target -t"), valued: words("--config -j --parallel --preset") },
  pass: /^\[100%\] Built target /,
  quiet: true,
  errors: [{ line: /^CMake Error at (?<file>.+?):(?<line>\d+)/, clues: [needs(MESSAGE, 1)] }],
};

export const ctest: Runner = {
  name: "ctest",
  kind: "test",
  commands: ["ctest"],
  accepts: (args) => !args.includes("-N"),
  flags: {
    dir: words("--test-dir"),
    filter: words("-R --tests-regex -E --exclude-regex -L -LE -I"),
    narrowing: words("--rerun-failed"),
    valued: words("-C -j --parallel --timeout --preset"),
  },
  totals: /^\d+% tests passed(?:, (?<failed>\d+) tests? failed)? out of (?<total>\d+)/,
  fail: /^The following tests FAILED:|^Errors while running CTest| Test +#\d+: .*\*\*\*(?:Failed|Exception|Timeout)/,
  empty: /^No tests were found/,
  conclusive: true,
  errors: [
    { line: / Test +#\d+: (?<test>\S+) \.*(?:\*\*\*|Subprocess aborted)/ },
    { line: /^\s+\d+ - (?<test>\S+) \((?:Failed|SEGFAULT|Timeout|Subprocess aborted)\)/ },
  ],
};
