import { posix } from "node:path";
import { covers, type Failure, type GateIdentity, isInspection, type Step } from "../detect/index.ts";
import type { Change } from "../memory/lesson.ts";
import { namesAlike, pathsAlike } from "./likeness.ts";
import { programOf, sameWords, typed, without } from "./steps.ts";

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
  /** Files changed in between, so a small difference in the command need not be what fixed it. */
  edited: boolean;
  /** The passing command had worked before the failure, so it is no stand-in for the failed one. */
  familiar: boolean;
  /** Few calls lie between them. */
  soon: boolean;
}

/** Flags that change what is printed, not whether it works. */
const COSMETIC =
  /^-(?:-|v+|q+|s|-(?:verbose|quiet|silent|debug|trace|no-colou?r|colou?r|reporter|tb|pretty|json|stacktrace|info|log-?level|max-diagnostics|no-pager|nocapture|no-header))(?:=|$)/;
const REHEARSAL = /^--(?:dry-run|list|collect-only)/;

const isFlag = (word: string): boolean => word.startsWith("-");
const operands = (argv: string[]): string[] => argv.slice(1).filter((word) => !isFlag(word));
const replace = (instead: string[], text: string[]): Change[] => [
  { kind: "replace", instead: typed(instead), text: typed(text) },
];
const commandOf = ({ step }: Run): string[] => [...step.wrapper, ...step.argv];

/** The arguments are the same, or name the same files from another directory. */
export function sameArguments({ step: a }: Run, { step: b }: Run): boolean {
  const same = (word: string, index: number): boolean =>
    word === b.argv[index] || (a.dir !== b.dir && posix.join(a.dir, word) === posix.join(b.dir, b.argv[index] ?? ""));
  return a.argv.length === b.argv.length && a.argv.every(same);
}

export const coversGate = ({ failed, passed }: Pair): boolean =>
  Boolean(failed.gate && passed.gate && covers(passed.gate, failed.gate));

/** The tool never started, so any run of it that does start shows the fix, whatever it is run on. */
export const failedToStart = ({ cause }: Failure): boolean => cause === "not-found" || cause === "runtime-version";

function sameTool({ failed, passed }: Pair): boolean {
  if (failed.gate && passed.gate) return failed.gate.runner === passed.gate.runner;
  return operands(failed.step.argv)[0] === operands(passed.step.argv)[0];
}

/** The flags among some added words, each with the values that follow it. Undefined if a word is no flag's. */
function addedFlags(argv: string[], added: string[]): string[][] | undefined {
  const flags: string[][] = [];
  let open: string[] | undefined;
  for (const word of argv) {
    if (!added.includes(word)) open = undefined;
    else if (isFlag(word)) {
      open = [word];
      flags.push(open);
    } else if (open) open.push(word);
    else return undefined;
  }
  return flags.filter(([flag = ""]) => !COSMETIC.test(flag));
}

function withMoreWords(pair: Pair, added: string[]): Change[] | undefined {
  const { failure, failed, passed, edited } = pair;
  const flags = addedFlags(passed.step.argv, added);
  if (!flags) {
    const wasMisspoken = failure.cause === "unknown-option" || failure.cause === "invocation";
    return wasMisspoken && added.length === 1 ? replace(failed.step.argv, passed.step.argv) : undefined;
  }
  // A flag that points the tool at a project changes its gate, and is still the fix for being in the wrong place.
  const wasLost = ["wrong-directory", "missing-script"].includes(failure.cause);
  if ((failed.gate && !coversGate(pair) && !wasLost) || added.some((word) => REHEARSAL.test(word))) return undefined;
  const telling = flags.filter(([flag = ""]) => !edited || wasLost || failure.excerpt.includes(flag));
  return telling.length > 0 ? [{ kind: "flag", text: typed(telling.flat()) }] : [];
}

/** The error names one of the words, and the passing command has another in its place, or none. */
function withWordCorrected(
  { failure, failed, passed, familiar }: Pair,
  gone: string[],
  added: string[],
): Change[] | undefined {
  const [wrong = ""] = gone;
  const name = wrong.replace(/^-+|=.*/g, "");
  const isNamed =
    name === failure.subject?.replace(/^-+|=.*/g, "") || (name.length > 2 && failure.message.includes(name));
  if (failure.fault !== "environment" || !isNamed) return undefined;
  if (isFlag(wrong)) {
    if (failure.cause !== "unknown-option" && failure.cause !== "invocation") return undefined;
    if (gone.length > 2 || added.length > 3) return undefined;
    return added.length === 0 ? [{ kind: "drop", text: typed(gone) }] : replace(gone, added);
  }
  const [right = ""] = added;
  if (gone.length !== 1 || added.length === 0 || familiar) return undefined;
  if (failure.cause === "missing-script" || failure.cause === "unknown-option") {
    if (!namesAlike(wrong, right)) return undefined;
    const upTo = (argv: string[], word: string): string[] => argv.slice(0, argv.indexOf(word) + 1);
    return replace(upTo(failed.step.argv, wrong), upTo(passed.step.argv, right));
  }
  if (added.length > 1 || !pathsAlike(wrong, right)) return undefined;
  // Where a script lives is worth knowing again; a slip in any other path is not.
  return failed.step.argv[1] === wrong && !failed.gate && !isInspection(failed.step) ? replace(gone, added) : [];
}

function withOtherProgram(pair: Pair): Change[] | undefined {
  const { failure, failed, passed } = pair;
  const [wrong = "", ...wrongArguments] = failed.step.argv;
  const [right = "", ...rightArguments] = passed.step.argv;
  if (failure.fault !== "environment") return undefined;
  const wasMissing = failure.cause === "not-found" && posix.basename(failure.subject ?? "") === posix.basename(wrong);
  const isKin =
    programOf(failed.step) === programOf(passed.step) || namesAlike(programOf(failed.step), programOf(passed.step));
  const sameJob =
    operands(failed.step.argv).length > 0 && sameWords(operands(failed.step.argv), operands(passed.step.argv));
  const isSwap =
    coversGate(pair) ||
    (wasMissing && (isKin || sameJob)) ||
    (isKin && failedToStart(failure) && sameWords(wrongArguments, rightArguments));
  if (!isSwap) return undefined;
  return wasMissing || sameJob ? replace([wrong], [right]) : replace(failed.step.argv, passed.step.argv);
}

/** A script or tool does not exist, and the agent at once runs the same kind of gate another way. */
function withStandIn({ failure, failed, passed, familiar, soon }: Pair): Change[] | undefined {
  const [wanted, got] = [failed.gate, passed.gate];
  if (!wanted || !got || familiar || !soon || !covers({ ...got, runner: wanted.runner }, wanted)) return undefined;
  const isOtherSuite =
    programOf(failed.step) === programOf(passed.step) && /:.*:/.test(wanted.runner) && wanted.kind === "test";
  const isMissing = failure.cause === "missing-script" || (failure.cause === "not-found" && got.runner.includes(":"));
  return isMissing && !isOtherSuite && got.kind === wanted.kind && got.runner !== wanted.runner
    ? replace(commandOf(failed), commandOf(passed))
    : undefined;
}

/** How the program and its arguments changed: nothing reusable (empty), or `undefined` if the steps are unrelated. */
export function argumentChanges(pair: Pair): Change[] | undefined {
  const { failure, failed, passed } = pair;
  if (sameArguments(failed, passed)) return [];
  if (isInspection(passed.step) && !isInspection(failed.step) && failure.cause !== "not-found") return undefined;
  if (failed.step.argv[0] !== passed.step.argv[0]) {
    return withOtherProgram(pair) ?? withStandIn(pair) ?? (coversGate(pair) ? [] : undefined);
  }
  const gone = without(failed.step.argv, [...passed.step.argv, "--"]);
  const added = without(passed.step.argv, failed.step.argv);
  if (failedToStart(failure) && sameTool(pair) && !added.some((word) => isFlag(word) && gone.length === 0)) return [];
  const changes = gone.length === 0 ? withMoreWords(pair, added) : withWordCorrected(pair, gone, added);
  const isSameRun = coversGate(pair) || (failedToStart(failure) && sameTool(pair));
  return changes ?? withStandIn(pair) ?? (isSameRun ? [] : undefined);
}
