import { words } from "../../shell/words.ts";
import { type Flags, MESSAGE, maybe, needs, type Runner } from "./runner.ts";

const flags: Flags = {
  config: words("--manifest-path"),
  workspace: words("-p --package"),
  filter: words("--test --bin --example --bench --exclude --skip -A --allow"),
  narrowing: words("--lib --bins --doc --tests --ignored --no-run"),
  valued: words(
    "--features -F --target --target-dir --profile --color -j --jobs --message-format --test-threads -D -W",
  ),
  ignored: words("run"),
};
const LOCATION = /^ *--> (?<file>.+?):(?<line>\d+):\d+$/;
/** Clippy links to the rule under each finding. */
const LINT = { ...maybe(/rust-clippy\/\S+#(?<rule>\w+)$/, 30), until: /^(?:error|warning)\b/ };

export const cargoBuild: Runner = {
  name: "cargo build",
  kind: "build",
  commands: ["cargo build", "cargo b"],
  flags,
  pass: /^ +Finished .*target\(s\) in /,
  fail: /^error: could not compile /,
  conclusive: true,
  quiet: true,
  errors: [
    // Many messages name nothing ("mismatched types"), so the line of source is part of the error.
    {
      line: /^error(?:\[(?<code>E\d+)\])?: (?<message>.+)/,
      clues: [needs(LOCATION, 1), maybe(/^ *\d+ \|[ /|]+(?<detail>.+)/, 4), LINT],
    },
    { line: /^error\[(?<code>E\d+)\]: (?<message>.+)/ },
  ],
};

export const cargoCheck: Runner = {
  ...cargoBuild,
  name: "cargo check",
  kind: "typecheck",
  commands: ["cargo check", "cargo c"],
};
export const cargoClippy: Runner = { ...cargoBuild, name: "cargo clippy", kind: "lint", commands: ["cargo clippy"] };

export const cargoTest: Runner = {
  name: "cargo test",
  kind: "test",
  commands: ["cargo test", "cargo t", "cargo nextest"],
  flags,
  totals: /^test result: \w+\. \d+ passed|^ +Summary \[.*\] \d+ tests? run: /,
  fail: /^test .* \.\.\. FAILED$|^error: (?:test failed|doctest failed|test run failed|could not compile )/,
  errors: [
    {
      line: /^ *thread '(?<test>(?!main')[^']+)'(?: \(\d+\))? panicked at (?<file>.+?):(?<line>\d+):\d+:$/,
      clues: [needs(MESSAGE, 1)],
    },
    { line: /^ *thread 'main'(?: \(\d+\))? panicked at (?<file>.+?):(?<line>\d+):\d+:$/, clues: [needs(MESSAGE, 1)] },
    { line: /^---- (?<test>\S+) stdout ----$/, clues: [needs(/^(?<message>Error: .+)/, 1)] },
    { line: /^test (?<test>.+) \.\.\. FAILED$/ },
  ],
};

export const cargoFmt: Runner = {
  name: "cargo fmt",
  kind: "lint",
  commands: ["cargo fmt", "rustfmt"],
  accepts: (args) => args.includes("--check"),
  flags,
  quiet: true,
  errors: [{ line: /^Diff in (?<file>.+?\.rs)(?::| at line )(?<line>\d+):/, formatter: "rustfmt" }],
};
