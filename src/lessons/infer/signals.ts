import { isFormatter, isInspection, type Step } from "../../read/index.ts";
import { mayHaveEdited } from "../../session/alterations.ts";
import { isRooted, isScratch } from "../../shell/paths.ts";
import { has } from "../../shell/programs.ts";
import { asksServer } from "../../shell/roles.ts";
import { isFlag, isInterpreter } from "../../shell/steps.ts";
import { cures, does, GENERATE, isUpkeep } from "./cures.ts";
import type { Difference, Repair } from "./repair.ts";
import { dropsRefusedWord, isAskedFor, isAssertion, isDenial, isEchoed, isNamed, leavesSandbox } from "./ties.ts";

/** A named test of one difference. It knows nothing of the other signals. */
export interface Signal {
  name: string;
  /** Said of a difference for which it fires. */
  says: string;
  /** A number is a weight for it. `against` makes it wait for a second session, and `veto` rules it out. */
  effect: number | "against" | "veto";
  test(difference: Difference, repair: Repair): boolean;
}

/** A script or task of the project's own. */
const isOwn = ({ argv: [program = "", verb] }: Step): boolean =>
  /^[\w.].*\//.test(program) || has(program, "own") || verb === "run";

const OUTAGE = /\bE(?:TIMEDOUT|CONNRESET)\b|\bnetwork\b|\brate limit|\b50[234] \w|\bHTTP 50[234]\b|temporar|try again/i;
const TRUNK = /^(?:\w+\/)?(?:main|master|trunk|develop)(?:\.{2,3}\w*)?$/;

const withoutNumbers = (words: string[]): string => words.join(" ").replace(/\d+/g, "");

const UNKNOWN_WORD = /\b(?:unknown|unrecogni[sz]ed)\b(?! revision)/i;
const FILE = /\/.*\.\w+$/;

/** Whether a word names what this one call was about, rather than a script, a field or the project's trunk. */
function isInput(word: string, { failure, failed: { shell } }: Repair): boolean {
  const isScript = shell?.step.argv[1] === word && isInterpreter(shell.step);
  const isVocabulary =
    /^(?:missing-script|unknown-option|not-found)$/.test(failure.cause) || UNKNOWN_WORD.test(failure.message);
  return !isFlag(word) && !isScript && !isVocabulary && !TRUNK.test(word);
}

function isAlone({ part, step }: Difference, repair: Repair): boolean {
  const { differences, between, elsewhere, inputChanged, failed } = repair;
  // A look that is repeated with another flag looks at something else.
  const isLook = failed.shell && part === "flag" && isInspection(failed.shell.step) && !asksServer(failed.shell.step);
  if (elsewhere || inputChanged || isLook || part === "directory" || part === "edit" || part === "tool") return false;
  return step ? differences.length === 1 && !mayHaveEdited(between) : differences.every((one) => one.part === part);
}

/** Other words may pass because they ask for something else. These changes leave the job as it was. */
function keepsTheJob({ part, step, change, removed, added }: Difference, { failure, failed }: Repair): boolean {
  const couldNotRun = failure.fault === "environment";
  if (step) return !isFormatter(step) && (couldNotRun || isOwn(step) || isUpkeep(step));
  if (part !== "flag") return change.kind === "prefix" || /^(?:setup|variable|wrapper|option)$/.test(part);
  if (added.length === 0) return removed.every((word) => /^-\w+$/.test(word));
  if (removed.length > 0) return withoutNumbers(removed) === withoutNumbers(added);
  return couldNotRun ? failure.cause !== "unknown-option" : Boolean(failed.shell && isInterpreter(failed.shell.step));
}

export const GUESSED: Signal = {
  name: "guessed-name",
  says: "The name that failed may have been this one call's slip.",
  effect: "against",
  test: ({ part, removed }, repair) => {
    if (part === "token") return !UNKNOWN_WORD.test(repair.failure.message);
    if (part === "operand" || part === "subcommand") return removed.some((word) => isInput(word, repair));
    const { failure, failed } = repair;
    const given = failed.shell?.step.argv.slice(1).find((word) => word === failure.subject);
    return (
      part !== "quoting" &&
      given !== undefined &&
      /^(?:invocation|missing-file)$/.test(failure.cause) &&
      isInput(given, repair)
    );
  },
};

/** What speaks for and against a difference that no veto has ruled out. `repair.differences` holds only those. */
export const SIGNALS: readonly Signal[] = [
  {
    name: "formats",
    says: "The failure was about formatting, and a formatter was run.",
    effect: 6,
    test: ({ step }, { failure }) => Boolean(step && failure.family && isFormatter(step)),
  },
  {
    name: "refused",
    says: "The error is about a word that this change takes away.",
    effect: 3,
    test: (difference, { failure }) => dropsRefusedWord(difference, failure),
  },
  {
    name: "asked-for",
    says: "The error names what this change adds.",
    effect: 3,
    // Below its message, a test or a linter suggests ways round its own findings.
    test: (difference, { failure, failed }) =>
      !difference.step &&
      isAskedFor(difference, failed.shell?.gate && failure.fault === "code" ? failure.message : failure.excerpt),
  },
  {
    name: "leaves-the-sandbox",
    says: "The same command worked outside the host's sandbox.",
    effect: 3,
    test: (difference, { failure }) => leavesSandbox(difference) && isDenial(failure),
  },
  {
    name: "cures-its-kind",
    says: "A change of this kind is known to cure this kind of error.",
    effect: 2,
    test: (difference, { failure }) => cures(difference, failure),
  },
  {
    name: "echoed",
    says: "The error speaks of something that this change acts on.",
    effect: 1,
    test: (difference, { failure }) => isEchoed(difference, failure),
  },
  {
    name: "only-difference",
    says: "Nothing else changed between the failure and the call that got past it.",
    effect: 1,
    test: isAlone,
  },
  {
    name: "same-job",
    says: "The command still does the same job.",
    effect: 1,
    test: (difference, repair) => isAlone(difference, repair) && keepsTheJob(difference, repair),
  },
  {
    name: "assertion",
    says: "The error was a test's assertion, and does not name this change: the test may be flaky.",
    effect: "against",
    test: (difference, { failure }) =>
      isAssertion(failure) && !failure.family && !isNamed(difference, failure) && !isEchoed(difference, failure),
  },
  {
    name: "outage",
    says: "What was down may have come back by itself.",
    effect: "against",
    test: (difference, { failure }) => {
      const { step, added, part } = difference;
      const wasDown = failure.cause === "unavailable" ? !/in use/i.test(failure.message) : OUTAGE.test(failure.message);
      if (!wasDown || part === "option" || isNamed(difference, failure) || cures(difference, failure)) return false;
      // A local service can be started under any name, and an option can point somewhere else.
      if (step) return !/^\d+$|^docker$/.test(failure.subject ?? "") || does(GENERATE, step);
      return added.length < 2 && !/=|offline/.test(added[0] ?? "");
    },
  },
  GUESSED,
  {
    name: "this-call-only",
    says: "It holds files or flags that may suit only this call.",
    effect: "against",
    test: (difference, { failure }) => {
      const { part, change, removed, added } = difference;
      if (part === "program") return added.slice(2).some((word) => FILE.test(word) && !removed.includes(word));
      const isMisused = dropsRefusedWord(difference, failure) && failure.cause !== "unknown-option";
      return (
        part === "flag" && (change.kind === "drop" ? isMisused : change.kind === "replace" && Boolean(change.loose))
      );
    },
  },
  {
    name: "scratch",
    says: "It happened outside the project, where the next session is unlikely to be.",
    effect: "against",
    test: ({ part }, { failure, failed }) =>
      isScratch(failed.shell?.step.argv[0] ?? "") ||
      (failure.cause === "missing-file" && isScratch(failure.subject ?? "")) ||
      (part === "directory" && isRooted(failed.shell?.step.dir ?? "")),
  },
  {
    name: "drifted",
    says: "A path failed only because the shell still stood in another folder.",
    effect: "against",
    test: ({ part }, { failure, failed }) =>
      part === "directory" && failure.cause === "missing-file" && failed.dir !== ".",
  },
  {
    name: "under-development",
    says: "The command runs the program that is being written, whose flags change with the work.",
    effect: "against",
    test: ({ part, removed }, { failed }) =>
      part === "flag" &&
      removed.length > 0 &&
      /^(?:go|cargo|dotnet|swift) run\b/.test(failed.shell?.step.argv.join(" ") ?? ""),
  },
  {
    name: "passes-elsewhere",
    says: "Two other sessions started the command this way, and it passed. None has passed it without.",
    effect: 1,
    test: (_, { elsewhere }) => Boolean(elsewhere),
  },
];

export const veto = (name: string, says: string, test: Signal["test"]): Signal => ({
  name,
  says,
  effect: "veto",
  test,
});
