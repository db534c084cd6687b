import type { ParsedStep } from "../shell/command.ts";
import type { GateKind } from "../shell/task-names.ts";

export { GATE_KINDS, type GateKind } from "../shell/task-names.ts";
export type Verdict = "PASS" | "FAIL" | "UNKNOWN";

/** A shell call as a host reports it. */
export interface ShellResult {
  command: string;
  output: string;
  /** Null when the command timed out or was killed. */
  exit: number | null;
  /** Where the command started: the session's directory, or the call's `workdir`. */
  cwd: string;
  /** The checkout that paths are made relative to. Defaults to `cwd`. */
  root?: string | undefined;
}

/** A gate that the user declared in the settings. */
export interface DeclaredGate {
  /** The words that the command starts with, such as `./scripts/verify` or `bazel test`. */
  command: string;
  kind: GateKind;
  /** Regular expressions that tell the verdict from the output when the exit code is hidden. */
  pass?: string | undefined;
  fail?: string | undefined;
  /** What the project's own reader makes of the result at hand. */
  said?: Said | undefined;
}

export interface Said {
  verdict: "pass" | "fail";
  error?: string | undefined;
}

/** One simple command of a command line. Commands that only filter a pipe are not steps. */
export interface Step extends ParsedStep {
  /** `FAIL` only for a real error; `UNKNOWN` when it did not run or nothing shows how it ended. */
  verdict: Verdict;
  /** Its status is hidden, but it ran to its end, and an error of its would be in the output. */
  heard?: boolean | undefined;
  /** A `||` gives a real alternative for its failure. */
  handled?: boolean | undefined;
}

/** What tells one gate from another, and a wide run from a narrow one. Plain data: it is stored as JSON. */
export interface GateIdentity {
  kind: GateKind;
  /** A runner (`pytest`) or a script or target (`script:test:unit`, `make:check`). */
  runner: string;
  dir: string;
  /** Files and folders, relative to `dir`, and packages (`workspace:NAME`) that the run was limited to. Empty means everything. */
  targets: string[];
  /** Anything else that narrows the run or leaves part of it out: `-k one`, `--ignore x`. */
  filters: string[];
}

export interface Counts {
  passed: number;
  failed: number;
  skipped: number;
}

export interface Gate extends GateIdentity {
  /** Index into `steps`. */
  step: number;
  verdict: Verdict;
  /** From a test runner's summary, when it is in the output. */
  counts?: Counts;
}

/** Why a command failed. All but `format`, `code` and `unknown` are faults of the environment or invocation. */
export type Cause =
  | "not-found"
  | "runtime-version"
  | "missing-script"
  | "missing-module"
  | "missing-variable"
  | "unknown-option"
  | "wrong-directory"
  | "missing-file"
  | "permission"
  | "unavailable"
  | "invocation"
  | "timeout"
  | "format"
  | "code"
  | "unknown";

export interface Failure {
  /** The root message: one line of at most 200 characters, with paths relative to the root. */
  message: string;
  fault: "environment" | "code";
  cause: Cause;
  /** What the error is about, where it names one thing: the missing program, script, module, variable or flag. */
  subject?: string;
  file?: string;
  line?: number;
  test?: string;
  /** The rule or error code: `TS2322`, `no-unused-vars`, `ENOENT`. */
  code?: string;
  /** Index into `steps` of the command that failed, where that can be told. */
  step?: number;
  /** Index into `filters`, if that is where it failed. */
  filter?: number;
  /** At most 1,000 characters of the output, enough to derive the same fingerprint again. */
  excerpt: string;
  fingerprint: string;
  /** Shared by all formatting failures of one tool, whatever the file. Also set when real errors stand beside them. */
  family?: string;
  /** The fingerprints of faults of the environment that stand beside it, as when two tests fail for two reasons. */
  beside?: string[];
  /** The lint rule that was broken. Its `family` is the same in every file and with every message. */
  rule?: { name: string; family: string };
}

/** A command whose exit code is hidden, and whose output may be a failure's. Only a lesson that knows that output can tell. */
export interface Doubt {
  /** Names the command, for a second reading that takes it to have failed. */
  command: number;
  /** What it can have printed. It is not redacted. */
  output: string;
  /** Costly, and seldom needed. */
  failure(): Failure;
}

export interface ShellReading {
  steps: Step[];
  /** The commands that only filter a pipe. */
  filters: Step[];
  gates: Gate[];
  /** Of the whole command line, gate or not. A non-zero exit that is an answer is `UNKNOWN`. */
  verdict: Verdict;
  /** Present exactly when the verdict is `FAIL`. */
  failure?: Failure;
  /** The failures of the line's other commands, where the output tells them apart. */
  others?: Failure[];
  doubts?: Doubt[];
  /** The reasons for this reading, a short sentence each. */
  why: string[];
}
