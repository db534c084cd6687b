import { describe, expect, test } from "bun:test";
import { type Failure, readShell, readToolError } from "../../src/read/index.ts";
import { RECORDED, read } from "./cases.ts";

function failureOf(command: string, output: string): Failure {
  const { failure } = read(command, output, 1);
  if (!failure) throw new Error(`${command} did not fail`);
  return failure;
}
const printOf = (command: string, output: string): string => failureOf(command, output).fingerprint;

test.each([
  ["zsh:1: command not found: rg", "not-found", "rg"],
  ["bash: ligne 1: rg: commande introuvable", "not-found", "rg"],
  ["'rg' is not recognized as an internal or external command,", "not-found", "rg"],
  ["env: ‘node’: No such file or directory", "not-found", "node"],
  ["Error: Cannot find module 'node:path'", "runtime-version", "node:path"],
  ['error: Script not found "seed"', "missing-script", "seed"],
  ["make: *** No rule to make target 'seed'.  Stop.", "missing-script", "seed"],
  ["/usr/bin/python3: No module named pytest", "missing-module", "pytest"],
  ["Error: DATABASE_URL is not set", "missing-variable", "DATABASE_URL"],
  ["./run.sh: line 3: TOKEN: unbound variable", "missing-variable", "TOKEN"],
  ["error: unknown option '--write'", "unknown-option", "--write"],
  ["pytest: error: unrecognized arguments: --cov=src", "unknown-option", "--cov"],
  ["error: no such command: `nextest`", "unknown-option", "nextest"],
  ["zsh:cd:1: no such file or directory: web", "wrong-directory", "web"],
  ["fatal: not a git repository (or any of the parent directories): .git", "wrong-directory", ".git"],
  ["bash: ./run.sh: Permission denied", "permission", "./run.sh"],
  ["Error: connect ECONNREFUSED 127.0.0.1:5432", "unavailable", "5432"],
])("%s is a fault of the environment", (output, cause, subject) => {
  expect(failureOf("tool", output)).toMatchObject({ fault: "environment", cause, subject });
});

test.each([
  ["a relative import", "Error: Cannot find module './cart'"],
  [
    "an assertion that quotes a fault",
    " FAIL  a.test.ts > tax\nAssertionError: expected 'API_KEY is not set' to be ''",
  ],
  ["an error after a log line that copes", "[mail] disabled (SMTP_HOST not set)\nTypeError: x is not a function"],
  ["an error after a warning", " WARN  Unsupported engine: wanted: node 20\nTypeError: x is not a function"],
])("%s is a fault of the code", (_, output) => {
  expect(failureOf("npm test", output)).toMatchObject({ fault: "code", cause: "code" });
});

describe("fingerprints", () => {
  const engine = (where: string, got: string): string =>
    `\u2009ERR_PNPM_UNSUPPORTED_ENGINE\u2009 Unsupported environment\n\nYour Node version is incompatible with "${where}".\nGot: ${got}\n`;

  test.each([
    ["a version fault", "pnpm test", engine("/a", "v14.1.0"), "cd web && pnpm -F x build", engine("/a/web", "v16.2.0")],
    ["a missing program", "jq .", "bash: jq: command not found", "npm run seed", "sh: 1: jq: not found"],
    ["a missing script", "npm run x", 'npm error Missing script: "x"', "bun run x", 'error: Script not found "x"'],
    ["a type error", "tsc", "web/a.ts(1,2): error TS1: No.", "cd web; npm run build", "a.ts:9:9 - error TS1: No."],
    ["a timing", "./a", "Error: gave up after 31ms at 10:00:01", "./b", "Error: gave up after 9ms at 11:30:00"],
  ])("%s has one, whatever ran into it", (_, command, output, otherCommand, otherOutput) => {
    expect(printOf(command, output)).toBe(printOf(otherCommand, otherOutput));
  });

  test.each([
    ["missing programs", "x", "bash: jq: command not found", "x", "bash: rg: command not found"],
    ["flags", "x", "error: unknown option '--a'", "x", "error: unknown option '--b'"],
    ["status codes", "x", "Error: status 404", "x", "Error: status 500"],
    ["silent programs", "./a", "", "./b", ""],
    ["silent scripts", "pnpm a", " ELIFECYCLE  Command failed.", "pnpm b", " ELIFECYCLE  Command failed."],
    [
      "bare assertions",
      "x",
      "AssertionError: Expected equal:\n1 !== 2",
      "x",
      "AssertionError: Expected equal:\n'a' !== 'b'",
    ],
  ])("different %s differ", (_, command, output, otherCommand, otherOutput) => {
    expect(printOf(command, output)).not.toBe(printOf(otherCommand, otherOutput));
  });
});

test("a task runner's last line is not the root", () => {
  const output =
    "/home/user/app/src/a.ts(4,2): error TS2304: Cannot find name 'rate'.\nmake: *** [Makefile:2: build] Error 2\n";
  expect(failureOf("make build", output)).toMatchObject({
    message: "Cannot find name 'rate'.",
    file: "src/a.ts",
    line: 4,
    code: "TS2304",
    step: 0,
  });
});

describe("formatting", () => {
  const unformatted = (file: string): string =>
    `${file} format ━━━━\n\n  × Formatter would have printed the following content:\n`;
  const lint = "a.ts:1:1 lint/style/useConst ━━━━\n\n  × Use const.\n";

  test("two files are two errors of one family", () => {
    const a = failureOf("npm run check", unformatted("a.ts"));
    const b = failureOf("biome ci", unformatted("b.ts"));
    expect([a.cause, b.cause]).toEqual(["format", "format"]);
    expect(a.fingerprint).not.toBe(b.fingerprint);
    expect(a.family).toBe(b.family ?? "");
    expect(failureOf("prettier -c .", "[warn] a.ts\n").family).not.toBe(a.family);
  });

  test("beside a lint error it only sets the family", () => {
    const { family } = failureOf("biome ci", unformatted("b.ts"));
    expect(failureOf("biome ci", unformatted("a.ts") + lint)).toMatchObject({
      cause: "code",
      message: "Use const.",
      family,
    });
    expect(failureOf("biome ci", lint).family).toBeUndefined();
  });

  test("every recorded formatter is recognised", () => {
    const causes = RECORDED.filter(({ id }) => id.endsWith("-format")).map((one) => readShell(one).failure?.cause);
    expect(causes).toEqual(["format", "format", "format", "format"]);
  });
});

describe("a tool's error", () => {
  const print = (tool: string, message: string, root = "/a"): string => readToolError(tool, message, root).fingerprint;

  test("names a missing file from the root", () => {
    const message = "Error: File not found: /a/src/x.ts\n\nDid you mean one of these?\n/a/src/y.ts";
    expect(readToolError("read", message, "/a")).toMatchObject({
      cause: "missing-file",
      subject: "src/x.ts",
      message: "File not found: src/x.ts",
    });
    expect(print("read", message)).toBe(print("read", "File not found: /b/src/x.ts", "/b"));
    expect(print("read", message)).not.toBe(print("read", "File not found: /a/src/z.ts"));
  });

  test("does not vary with the text that an edit missed", () => {
    const missed = (text: string): string =>
      `apply_patch verification failed: Error: Failed to find expected lines in /a/x.ts:\n${text}`;
    expect(print("apply_patch", missed("one"))).toBe(print("apply_patch", missed("two")));
  });

  test("of unknown wording belongs to its tool", () => {
    expect(print("fetch", "It broke")).not.toBe(print("search", "It broke"));
  });
});

describe("of several errors in one command line", () => {
  const typeError = "a.ts(1,1): error TS1: No.\n";

  test.each([
    [
      "a refused command keeps its own",
      "npm run lint -- --apply || tsc",
      `error: unknown option '--apply'\n${typeError}`,
      "unknown-option",
      0,
    ],
    ["a gate's comes first", "rg x; tsc", `bash: rg: command not found\n${typeError}`, "code", 1],
    [
      "a failed cd explains the rest",
      "cd web; tsc",
      `bash: cd: web: No such file or directory\n${typeError}`,
      "wrong-directory",
      0,
    ],
  ])("%s", (_, command, output, cause, step) => {
    expect(failureOf(command, output)).toMatchObject({ cause, step });
  });
});

test("without a recognisable error, the line that speaks of failure is the message", () => {
  const failure = failureOf("./serve", "Server failed to start\nCleaning up...\n");
  expect(failure).toMatchObject({ cause: "unknown", message: "Server failed to start" });
});
