import { type Cause, isInspection } from "../../read/index.ts";
import { sameWords, without } from "../../read/steps.ts";
import { addedWords } from "./added-words.ts";
import { correctedWords } from "./corrected-words.ts";
import { withFrontChanges } from "./front.ts";
import { otherProgram, standIn } from "./other-program.ts";
import {
  type Changes,
  coversGate,
  failedToStart,
  isFlag,
  operandsOf,
  type Pair,
  sameArguments,
  wasLost,
  wasNotFound,
} from "./pair.ts";

const SOMETHING_MISSING: readonly Cause[] = ["missing-script", "missing-file", "missing-module", "not-found"];
const SPEAKS_OF_PLACE = /director(?:y|ies)|folder|\broot\b|(?:locate|find|no) .{0,30}\bconfig/i;
const OUTSIDE_PROJECT = /^(?:[A-Za-z]:)?[/~$]/;

/** The passing step gets past the point where the failed one stopped, even if it is run on something else. */
function getsFurther({ failure, failed, passed }: Pair): boolean {
  if (wasNotFound(failure, failed.step.argv[0])) return true;
  const isSameTool =
    failed.gate && passed.gate
      ? failed.gate.runner === passed.gate.runner
      : operandsOf(failed)[0] === operandsOf(passed)[0];
  const setsVariable =
    failure.cause === "missing-variable" && passed.step.env.some((word) => word.startsWith(`${failure.subject}=`));
  if (failedToStart(failure) || setsVariable) return isSameTool;
  const targets = passed.gate?.filters.length === 0 ? passed.gate.targets : [];
  const runsWhatBroke = targets.length > 0 && targets.every((target) => failure.excerpt.includes(target));
  return isSameTool && failure.fault === "environment" && runsWhatBroke;
}

/** How the program and its arguments changed. The first rule that sees a relation counts. */
function argumentChanges(pair: Pair): Changes {
  const { failure, failed, passed } = pair;
  const [was, is] = [failed.step.argv, passed.step.argv];
  if (sameArguments(pair)) return [];
  if (isInspection(passed.step) && !isInspection(failed.step) && failure.cause !== "not-found") return undefined;
  if (was[0] !== is[0]) return otherProgram(pair) ?? standIn(pair) ?? (coversGate(pair) ? [] : undefined);

  const [gone, added] = [without(was, [...is, "--"]), without(is, was)];
  const onlyAddsFlags = gone.length === 0 && added.some(isFlag);
  if (failedToStart(failure) && getsFurther(pair) && !onlyAddsFlags) return [];
  const changes = gone.length === 0 ? addedWords(pair, added) : correctedWords(pair, gone, added);
  return changes ?? standIn(pair) ?? (coversGate(pair) || getsFurther(pair) ? [] : undefined);
}

const contains = (outer: string, inner: string): boolean => outer === "." || inner.startsWith(`${outer}/`);

/** Whether being elsewhere explains the failure. If not, the same command in another package is just other work. */
function wasElsewhere(pair: Pair): boolean {
  const { failure, failed, passed, edited, direct } = pair;
  if (failure.cause === "wrong-directory") return true;
  const namesSameFiles = sameArguments(pair) && !sameWords(failed.step.argv, passed.step.argv);
  if (namesSameFiles) return failure.fault === "environment" || !edited;
  if (!contains(failed.step.dir, passed.step.dir) && !contains(passed.step.dir, failed.step.dir)) return false;
  if (wasLost(failure) || SOMETHING_MISSING.includes(failure.cause)) return true;
  return direct && !failure.test && !failure.file && SPEAKS_OF_PLACE.test(failure.message);
}

/** What the agent changed about the way it ran a command. */
export function invocationChanges(pair: Pair): Changes {
  const { failure, failed, passed } = pair;
  const ofArguments = argumentChanges(pair);
  if (!ofArguments) return undefined;
  const changes = withFrontChanges(pair, ofArguments);
  const { dir } = passed.step;
  if (failed.step.dir === dir || (failedToStart(failure) && changes.length > 0)) return changes;
  const isPointedThere = failure.fault === "environment" && ofArguments.some(({ kind }) => kind === "flag");
  if (isPointedThere) return changes;
  if (!wasElsewhere(pair)) return undefined;
  // A place outside the project is nowhere to send another session.
  return OUTSIDE_PROJECT.test(dir) ? [] : [{ kind: "directory", text: dir }, ...changes];
}
