import { posix } from "node:path";
import type { Change } from "../../memory/lesson.ts";
import { covers, type Failure, type GateIdentity, type Step } from "../../read/index.ts";
import { typed } from "../../read/steps.ts";

export interface Run {
  step: Step;
  /** The steps before it on its command line. */
  before: Step[];
  gate?: GateIdentity | undefined;
}

/** A step that failed and a later one that passed. */
export interface Pair {
  failure: Failure;
  failed: Run;
  passed: Run;
  /** Nothing was changed in between, by an edit or a command. */
  direct: boolean;
  /** Files changed in between, so a small difference in the command need not be what fixed it. */
  edited: boolean;
  /** Those edits are the likeliest fix, whatever else differs. */
  editExplains: boolean;
  /** The passing command had worked before the failure, so it is no stand-in for the failed one. */
  familiar: boolean;
  /** Few calls lie between them. */
  soon: boolean;
}

/**
 * What a rule makes of a pair: the reusable changes; an empty list if the passing step repeats the failed one with
 * nothing to reuse; `undefined` if the rule sees no relation between them.
 */
export type Changes = Change[] | undefined;

export const isFlag = (word: string): boolean => word.startsWith("-");
export const operandsOf = ({ step }: Run): string[] => step.argv.slice(1).filter((word) => !isFlag(word));

export const replacing = (instead: string[], text: string[]): Change[] => [
  { kind: "replace", instead: typed(instead), text: typed(text) },
];

/** The arguments are the same, or name the same files from another directory. */
export function sameArguments({ failed: { step: a }, passed: { step: b } }: Pair): boolean {
  const same = (word: string, index: number): boolean =>
    word === b.argv[index] || (a.dir !== b.dir && posix.join(a.dir, word) === posix.join(b.dir, b.argv[index] ?? ""));
  return a.argv.length === b.argv.length && a.argv.every(same);
}

export const coversGate = ({ failed, passed }: Pair): boolean =>
  Boolean(failed.gate && passed.gate && covers(passed.gate, failed.gate));

/** The tool never started, so any run of it that does start shows the fix, whatever it is run on. */
export const failedToStart = ({ cause }: Failure): boolean => cause === "not-found" || cause === "runtime-version";

/** The shell could not find this very word, as opposed to something that a script went on to run. */
export const wasNotFound = ({ cause, subject = "" }: Failure, word = ""): boolean =>
  cause === "not-found" && posix.basename(subject) === posix.basename(word);

/** The command was aimed at the wrong directory or package. */
export const wasLost = ({ cause, subject }: Failure): boolean =>
  cause === "wrong-directory" || cause === "missing-script" || (cause === "invocation" && subject === "workspace");
