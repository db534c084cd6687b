import { mentions } from "../../read/errors/about.ts";
import { isFormatter, isInspection, type Step } from "../../read/index.ts";
import { mayHaveEdited } from "../../session/alterations.ts";
import { isRooted, isScratch } from "../../shell/paths.ts";
import { has } from "../../shell/programs.ts";
import { asksServer } from "../../shell/roles.ts";
import { isFlag, isInterpreter } from "../../shell/steps.ts";
import { cures, does, GENERATE } from "./cures.ts";
import type { Difference, Repair } from "./repair.ts";
import { isAskedFor, isAssertion, isDenial, isEchoed, isNamed, isRefused, leavesSandbox } from "./ties.ts";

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

/** Whether a word names what this one call was about, rather than a script, a field or the project's trunk. */
function isInput(word: string, { failure, failed: { shell } }: Repair): boolean {
  const isScript = shell?.step.argv[1] === word && isInterpreter(shell.step);
  const isVocabulary =
    /^(?:missing-script|unknown-option|not-found)$/.test(failure.cause) ||
    /\b(?:unknown|unrecogni[sz]ed)\b(?! revision)/i.test(failure.message);
  return !isFlag(word) && !isScript && !isVocabulary && !TRUNK.test(word);
}

export const GUESSED: Signal = {
  name: "guessed-name",
  says: "The name that failed may have been this one call's slip.",
  effect: "against",
  test: ({ part, removed, added }, repair) => {
    if (part === "token") return removed.some((word) => isInput(word, repair)) && added.length > 0;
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
    test: (difference, { failure }) => isRefused(difference, failure),
  },
  {
    name: "asked-for",
    says: "The error names what this change adds.",
    effect: 3,
    test: (difference, { failure }) => isAskedFor(difference, failure.excerpt),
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
    test: ({ part, step }, { differences, failure, failed, between, elsewhere, inputChanged }) => {
      // A look that is repeated with another flag looks at something else.
      const isLook =
        failed.shell && part === "flag" && isInspection(failed.shell.step) && !asksServer(failed.shell.step);
      if (elsewhere || inputChanged || isLook || part === "directory" || part === "edit" || part === "tool")
        return false;
      if (!step) return differences.every((other) => other.part === part);
      const isLikely = failure.fault === "environment" || isOwn(step) || isFormatter(step);
      return differences.length === 1 && isLikely && !mayHaveEdited(between);
    },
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
  {
    name: "adds-dependency",
    says: "It writes a dependency into the project's manifest, so no later session should need it.",
    effect: "against",
    test: ({ step }, { failure }) =>
      failure.cause !== "not-found" &&
      /\b(?:(?:pnpm|yarn|bun|cargo|uv|poetry|bundle) add|go get|npm (?:install|i)(?: -D| --save-dev)?) (?:-D )?[\w@]/.test(
        step?.text ?? "",
      ),
  },
  {
    name: "installs-another",
    says: "It installs something that the error does not name.",
    effect: "against",
    test: ({ step }, { failure: { cause, excerpt } }) => {
      const named = /\b(?:install|add) ([a-z@][\w@/.-]*)/i.exec(step?.text ?? "")?.[1];
      return named !== undefined && cause !== "not-found" && !mentions(excerpt, named);
    },
  },
  GUESSED,
  {
    name: "scratch",
    says: "It happened outside the project, where the next session is unlikely to be.",
    effect: "against",
    test: ({ part }, { failure, failed }) =>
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
    name: "checks-otherwise",
    says: "Another flag makes the tool look for other things, and leaves the finding as it was.",
    effect: "against",
    test: (difference, { failure }) =>
      difference.part === "flag" &&
      Boolean(failure.file) &&
      !failure.test &&
      difference.removed.length > 0 &&
      !isNamed(difference, failure),
  },
  {
    name: "passes-elsewhere",
    says: "Two other sessions started the command this way, and it passed. None has passed it without.",
    effect: 1,
    test: (_, { elsewhere }) => Boolean(elsewhere),
  },
  {
    name: "done-another-way",
    says: "Other work came between, which may have done what the dropped words were for.",
    effect: "against",
    test: ({ change, part }, { between }) => change.kind === "drop" && part === "flag" && mayHaveEdited(between),
  },
  {
    name: "everyday-edit",
    says: "An edit that mends an error is everyday work.",
    effect: "against",
    test: ({ part }) => part === "edit",
  },
];

export const veto = (name: string, says: string, test: Signal["test"]): Signal => ({
  name,
  says,
  effect: "veto",
  test,
});
