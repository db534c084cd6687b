import { words } from "../../shell/words.ts";
import { type Flags, MESSAGE, maybe, needs, type Runner } from "./runner.ts";

const flags: Flags = {
  dir: words("-C"),
  filter: words("-run -skip --run -bench"),
  narrowing: words("-short"),
  valued: words("-o -tags -count -timeout -p -parallel -ldflags -gcflags -coverprofile -covermode -coverpkg -mod"),
  // A package is the files of one folder; only `...` takes in the folders below it.
  targets: (packages) =>
    (packages.length > 0 ? packages : ["."]).map((name) => {
      if (name.endsWith("...")) return name.slice(0, -3);
      return name.endsWith(".go") ? name : `${name}/*.go`;
    }),
};
const FAILED_TEST = /^ *--- FAIL: (?<test>\S+)/;
const LOGGED = /^ {4,}(?<file>\S+\.go):(?<line>\d+): (?<message>.+)/;
/** A test's errors and its log have one layout, and differ only in their words. */
const COMPLAINED =
  /^ {4,}(?<file>\S+\.go):(?<line>\d+): (?<message>(?=.{0,160}(?<!\([^)]*)\b(?:want|got|[Ss]hould|(?:[Uu]ne|[Ee])xpected|[Ff]ailed|[Ee]rror|cannot|could not|missing|mismatch)\b).+)/;
const NEXT_TEST = /^ *--- |^=== RUN|^(?:ok|FAIL|PASS)\b/;
const TESTIFY = maybe(/^\s+Test: {2,}\t?(?<test>\S+)/, 40);

export const goBuild: Runner = {
  name: "go build",
  kind: "build",
  commands: ["go build"],
  flags,
  quiet: true,
  errors: [{ line: /^(?:vet: )?(?<file>\S+\.go):(?<line>\d+):\d+: (?<message>.+?)(?: \((?<code>[a-z]\w+)\))?$/ }],
};

export const goVet: Runner = { ...goBuild, name: "go vet", kind: "lint", commands: ["go vet", "staticcheck"] };

export const goTest: Runner = {
  name: "go test",
  kind: "test",
  commands: ["go test", "gotestsum"],
  flags,
  pass: /^ok {2,}\t?\S+\s+(?:[\d.]+s|\(cached\))(?!.*\[no tests to run\])/,
  fail: /^FAIL(?:\t|$)|^ *--- FAIL: /,
  empty: /\[no test files\]$|\[no tests to run\]$/,
  errors: [
    // Testify's report. An error that it did not expect stands on the next line.
    { line: /^\s+Error:\s+Received unexpected error:$/, clues: [needs(MESSAGE, 1), TESTIFY] },
    { line: /^\s+Error: {2,}\t?(?<message>\S.*)/, clues: [maybe(FAILED_TEST, -4), TESTIFY] },
    { line: /^panic: (?<message>.+?)(?: \[recovered.*)?$/, clues: [maybe(FAILED_TEST, -2)] },
    // What a test logs comes after its name, or before it under `-v`.
    { line: FAILED_TEST, clues: [needs(COMPLAINED, 200, NEXT_TEST)] },
    { line: COMPLAINED, clues: [needs(FAILED_TEST, 200, NEXT_TEST)] },
    { line: LOGGED, clues: [needs(FAILED_TEST, -1)] },
    { line: LOGGED, clues: [needs(FAILED_TEST, 2, NEXT_TEST)] },
    { line: FAILED_TEST },
  ],
};

export const gofmt: Runner = {
  name: "gofmt",
  kind: "lint",
  commands: ["gofmt", "gofumpt", "goimports"],
  accepts: (args) => (args.includes("-l") || args.includes("-d")) && !args.includes("-w"),
  quiet: true,
  failsWithZero: true,
  errors: [
    { line: /^diff (?:-u )?\S+\.go\.orig (?<file>\S+\.go)$/, formatter: "gofmt" },
    {
      line: /^(?<file>[\w./-]+\.go)$/,
      formatter: "gofmt",
      when: (lines) => lines.every((line) => /\.go$|fmt|format|\*\*\*|task failed/.test(line)),
    },
  ],
};
