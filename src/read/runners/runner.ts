import type { GateKind } from "../types.ts";

/** A tool that judges the work: how it is called, and how to read what it prints. Patterns are tried on single lines. */
export interface Runner {
  name: string;
  kind: GateKind;
  /** The ways to call it: a program, with its subcommand where it has one. */
  commands: string[];
  /** Whether these arguments make it a gate. Without this, all do. */
  accepts?: (args: string[]) => boolean;
  kindFor?: (args: string[]) => GateKind | undefined;
  flags?: Flags;

  /**
   * A line of a test summary. Numbers come from the groups `total`, `passed`, `failed`, `errors` and `skipped`
   * or, when it has no groups, from phrases such as "3 passed" and "fail 0".
   */
  totals?: RegExp;
  /** A line that means success, unless another means failure. */
  pass?: RegExp;
  /** A line that only a failing run prints. */
  fail?: RegExp;
  /** A line that says that there was nothing to run. */
  empty?: RegExp;
  /** A line that shows that another part of the run had tests, where `pass` does not show that. */
  ran?: RegExp;
  /** One line sums up the whole run, so a passing one can be believed even when little else is visible. */
  conclusive?: boolean;
  /** It may succeed without a word, but never fails without one. */
  quiet?: boolean;
  /** It reports findings and still exits 0. */
  failsWithZero?: boolean;
  errors: ErrorShape[];
}

/** Flags by what they do to a run's identity. All but `narrowing` take a value. */
export interface Flags {
  dir?: ReadonlySet<string>;
  workspace?: ReadonlySet<string>;
  config?: ReadonlySet<string>;
  filter?: ReadonlySet<string>;
  narrowing?: ReadonlySet<string>;
  /** They leave the identity alone; they are listed so that their value is not taken for a target. */
  valued?: ReadonlySet<string>;
  /** Operands that are no targets, such as the `run` of `vitest run`. */
  ignored?: ReadonlySet<string>;
  /** Turns operands into paths, where they are written in another way. */
  targets?: (operands: string[]) => string[];
}

/**
 * How one error is laid out. The patterns' groups `message`, `file`, `line`, `test`, `code` and `detail` describe it;
 * `detail` tells errors with the same message apart. `rule` is a code that names a lint rule, and `check` one of the
 * many checks that go by that name.
 */
export interface ErrorShape {
  line: RegExp;
  clues?: Clue[];
  /** Makes it a formatting failure, and names the formatter. */
  formatter?: string;
  /** For a layout too plain to stand by itself: what the output as a whole must look like. */
  when?: (lines: string[]) => boolean;
}

/** A line near an error's first one. */
export interface Clue {
  pattern: RegExp;
  /** How many non-blank lines below to look, or above when negative. The nearest match counts. */
  within: number;
  required: boolean;
  /** The search ends at such a line, past which the output is about something else. */
  until?: RegExp | undefined;
}

export const needs = (pattern: RegExp, within: number, until?: RegExp): Clue => ({
  pattern,
  within,
  required: true,
  until,
});
export const maybe = (pattern: RegExp, within: number): Clue => ({ pattern, within, required: false });

/** The next line with any text, as the message. */
export const MESSAGE = /^\s*(?<message>\S.*)/;
/** The first frame of a JavaScript stack that lies in the project. */
export const JS_FRAME = /^\s*(?:at|❯) (?:.* \(?)?(?!node:|\S*node_modules)(?<file>[^\s():]+\.\w+):(?<line>\d+):\d+\)?$/;
