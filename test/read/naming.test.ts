import { describe, expect, test } from "bun:test";
import { type Failure, readToolError } from "../../src/read/index.ts";
import { readSample } from "../../src/read/sample.ts";
import { read } from "./cases.ts";

function failureOf(output: string, command = "tool run"): Failure {
  const { failure } = read(command, output, 1);
  if (!failure) throw new Error(`${command} did not fail`);
  expect(readSample({ command, output: failure.excerpt })?.fingerprint).toBe(failure.fingerprint);
  return failure;
}
const printOf = (output: string, command?: string): string => failureOf(output, command).fingerprint;
const chatter = Array.from({ length: 80 }, (_, n) => `Resolving part ${n} of the plan`).join("\n");

test.each([
  ["a timing", "The lock file was not written by this version\nFinished in 1.23s", "The lock file was not written"],
  ["a failed package", "# ./x\nno Go files in x\nFAIL\t./x [setup failed]\nFAIL", "no Go files in x"],
  [
    "advice",
    "The following paths are ignored by one of your .gitignore files:\ndist\nhint: Use -f",
    "The following paths",
  ],
  ["a usage text", "accepts 1 arg(s), received 3\nUsage:\n  tool run\n  Cannot be used with --all", "accepts 1 arg(s)"],
  ["a hook's verdict", "Generated files are not staged\nhusky - pre-commit script failed (code 1)", "Generated files"],
  ["a stack", "Could not open the vault\n    at open (a.js:1:2)\n    at main (b.js:3:4)", "Could not open the vault"],
  ["a long log", `${chatter}\nThe chart requires a newer cluster\nCleaning up`, "The chart requires"],
  ["JSON", '{"errors":[{"path":["a"],"message":"Field body takes no argument"}]}', "Field body takes no argument"],
  [
    "a list of causes",
    "error: failed to get `a`\n\nCaused by:\n  0: failed to fetch\n  1: no key was accepted",
    "no key was accepted",
  ],
  [
    "a wrapped exception",
    "a.BeanException: Startup\n\tat a.B(B.java:1)\nCaused by: b.PoolException: Pool is shut",
    "b.PoolException",
  ],
  ["a box", "╷\n│ Error: Backend initialization required\n│ \n│ Reason: first use\n╵", "Error: Backend"],
  ["an abort", "rails aborted!\nActiveRecord::PendingError: Migrations are pending", "ActiveRecord::PendingError"],
  ["the count after a crash", "FATAL ERROR: heap out of memory\nTests: 1 failed, 2 total", "FATAL ERROR"],
  ["a child's exit", "Error: Command failed: ./sign\nThe certificate cannot be read", "The certificate"],
  [
    "a passing test's log",
    "Error: simulated outage\nretry ... ok\ncatalog ... BROKEN (empty)\n41 ok, 1 broken",
    "catalog",
  ],
  [
    "a log under a failed package",
    "Failed to fetch: no remote\nFAIL\nFAIL\tshop/cart\t0.2s\nok  \tshop/tax\t0.1s",
    "FAIL\tshop/cart",
  ],
  [
    "a Go test's log",
    "--- FAIL: TestPay (0.1s)\n    a_test.go:4: Phase 1\n    a_test.go:9: total = 1, want 2\n    a_test.go:11: Done\nFAIL",
    "total = 1, want 2",
  ],
])("the cause is named rather than %s", (_, output, start) => {
  expect(failureOf(output).message).toStartWith(start);
});

test.each([
  ['Unknown JSON field: "merged"\nAvailable fields:\n  mergedAt\n  url', "unknown-option", "merged"],
  ["tool: error: argument cmd: invalid choice: 'sync' (choose from 'pull')", "unknown-option", "sync"],
  ["Error: --force has been removed", "unknown-option", "--force"],
  [
    "Remove-Item : A parameter cannot be found that matches parameter name 'rf'.\nAt line:1 char:4",
    "unknown-option",
    "rf",
  ],
  ['** (Mix) The task "ecto.seed" could not be found', "missing-script", "ecto.seed"],
  ["Error: pg_config executable not found.", "not-found", "pg_config"],
  ["stat ./cmd/shop: directory not found", "missing-file", "./cmd/shop"],
  ["cat : Cannot find path 'notes.md' because it does not exist.\nAt line:1 char:1", "missing-file", "notes.md"],
  ["pattern ./...: open pgdata: permission denied", "permission", "pgdata"],
  [
    "npm : File C:\\Program Files\\nodejs\\npm.ps1 cannot be loaded because running scripts is disabled.",
    "permission",
    "npm",
  ],
  ['error: context "prod" does not exist', "invocation", "prod"],
  [
    "At line:1 char:8\n+ a && b\nThe token '&&' is not a valid statement separator in this version.",
    "invocation",
    "&&",
  ],
  ['sed: 1: "README.md": invalid command code R', "invocation", "-i"],
  ["find: -printf: unknown primary or operator", "unknown-option", "-printf"],
  ["Error: No pubspec.yaml file found.", "missing-file", "pubspec.yaml"],
  ["error: package ID specification `foo` did not match any packages", "invocation", "foo"],
  ["PermissionError: [Errno 13] Permission denied: '/etc/x'", "permission", "/etc/x"],
  ["Error: listen EPERM: operation not permitted 127.0.0.1:3000", "permission", "listen"],
  ["zsh:1: read-only variable: status", "invocation", "status"],
])("%j refuses a word", (output, cause, subject) => {
  expect(failureOf(output)).toMatchObject({ fault: "environment", cause, subject });
});

test.each([
  ["a compiler", 'a.go:3:4: unknown field "Force" in struct literal'],
  ["an exception", "ValueError: unknown format 'x'"],
  ["a mistake in sed's script", 'sed: 1: "s/a/b": unterminated substitute in regular expression'],
])("%s refuses no word of the command", (_, output) => {
  expect(failureOf(output).subject).toBeUndefined();
});

describe("fingerprints", () => {
  const denied = (home: string, name: string): string =>
    `open ${home}/.cache/go-build/${name}-d: operation not permitted`;
  const goTest = (name: string, message: string): string =>
    `--- FAIL: ${name} (0.0s)\n    a_test.go:5: ${message}\nFAIL`;
  const unsigned = "cannot sign the commit because no signer is registered";

  test.each([
    ["an unknown wording", "Nothing is selected under this profile", "Nothing is selected under this profile"],
    [
      "a hashed file",
      denied("/home/a", "ca/ca978112ca1bbdca"),
      `pattern ./...: ${denied("/home/b", "3e/3e23e8160039594a")}`,
    ],
    ["a temporary file", "error: Signing file /tmp/.buffer_d5vSST", "error: Signing file /tmp/.buffer_Qx9abc"],
    ["a glob in a flag", "zsh:1: no matches found: --include=*.go", "zsh:1: no matches found: --include=*.ts"],
    ["BSD sed", 'sed: 1: "a.md": command a expects \\ followed by text', 'sed: 1: "README.md": invalid command code R'],
    [
      "a fault that stops every test",
      goTest("TestA", `commit: ${unsigned}`),
      goTest("TestB", `seed: tag: ${unsigned}`),
    ],
    ["a task's label", "would reformat a.py", "[verify:py] would reformat a.py\nDone in 1.2s"],
    ["a service's label", "Error: DATABASE_URL is not set", "web-1  | Error: DATABASE_URL is not set"],
    ["an image's step", "sh: 1: jq: not found", "#8 0.214 /bin/sh: 1: jq: not found"],
  ])("%s has one, whatever the command", (_, output, other) => {
    expect(printOf(output, "tool one")).toBe(printOf(other, "tool two"));
  });

  test.each([
    ["a count of failures", "3 failed", "3 failed"],
    ["a failed assertion", goTest("TestA", "got 1, want 2"), goTest("TestB", "got 1, want 2")],
    ["a denied path", denied("/home/a", "ca/ca978112ca1bbdca"), "open pgdata: operation not permitted"],
  ])("%s is not the same everywhere", (_, output, other) => {
    expect(printOf(output, "tool one")).not.toBe(printOf(other, "tool two"));
  });

  test("a missing file that the error does not name is told by the path that was asked for", () => {
    const print = (path: string): string => readToolError("read", "File does not exist.", "/a", path).fingerprint;
    expect(print("a.md")).not.toBe(print("b.md"));
    expect(print("a.md")).toBe(
      readToolError("search", "Path does not exist: /a/a.md. Note: you are in /a.", "/a").fingerprint,
    );
  });
});

describe("a lint rule", () => {
  test.each([
    ["a.py:3:1: T201 `print` found", "T201"],
    ["a.ts\n  1:1  error  Unexpected console statement  no-console", "no-console"],
    ["a.ts:1:1 lint/style/useConst ━━━━\n  × Use const.", "lint/style/useConst"],
    [
      "a.ts:1:1 lint/style/useConst ━━━━\n  ! Use const.\n  × Some warnings were emitted while running checks.",
      "lint/style/useConst",
    ],
    ["a.rb:1:1: C: Style/Documentation: Missing comment.", "Style/Documentation"],
    ["[lint:go] a.go:3:2: Error return value of `f` is not checked (errcheck)", "errcheck"],
    ["a.go:3:2: G104: Errors unhandled (gosec)", "gosec/G104"],
    ["2 issues:\n* noctx: 2", "noctx"],
    [
      "error: unneeded `return`\n --> a.rs:2:5\n  = help: visit https://rust-lang.github.io/rust-clippy/master/index.html#needless_return",
      "needless_return",
    ],
    ["a.go:3:2: undefined: x (typecheck)", undefined],
    ["a.ts(1,1): error TS2304: Cannot find name 'x'.", undefined],
    ["a.ts:1:1 parse ━━━━\n  × Expected a statement.", undefined],
  ])("in %j is %s", (output, name) => {
    expect(failureOf(output).rule?.name).toBe(name);
  });

  test("has one family in every file", () => {
    const family = (finding: string): string | undefined => failureOf(finding).rule?.family;
    expect(family("a.py:1:1: F401 `os` is unused")).toBe(family("b.py:2:1: F401 `re` is unused"));
    expect(family("a.py:1:1: F401 `os` is unused")).not.toBe(family("a.py:1:1: T201 `print` found"));
  });
});

test("a kept failure is read again even if an exit code of 1 would have been an answer", () => {
  const [command, output] = ["git diff --no-stat", "usage: git diff [<options>]"];
  expect(readSample({ command, output })).toMatchObject({
    fingerprint: read(command, output, 129).failure?.fingerprint,
  });
});
