import { isSetup } from "../detect/index.ts";
import type { Change } from "../memory/lesson.ts";
import { argumentChanges, failedToStart, type Pair, type Run, sameArguments } from "./argument-changes.ts";
import { isMove, sameWords, typed, without } from "./steps.ts";

/** Variables and wrappers that change what is printed or how long it may take, not whether it works. */
const COSMETIC_VARIABLE =
  /^(?:NO_COLOR|FORCE_COLOR|CLICOLOR|TERM|DEBUG|VERBOSE|RUST_(?:BACKTRACE|LOG)|LOG_LEVEL|\w*PAGER)=/;
const COSMETIC_WRAPPER = /^(?:g?timeout|time|env|nice|command|exec|\d+[smh]?|-\w*|--yes)$/;

const variables = ({ step }: Run): string[] => step.env.filter((word) => !COSMETIC_VARIABLE.test(word));
const wrapper = ({ step }: Run): string[] => {
  const first = step.wrapper.findIndex((word) => !COSMETIC_WRAPPER.test(word));
  return first === -1 ? [] : step.wrapper.slice(first);
};
const setup = ({ before }: Run): string[] =>
  before
    .filter((step) => isSetup(step) && !isMove(step) && step.argv.length > 0 && step.argv[0] !== "set")
    .map(({ text }) => text);

function frontChanges({ failed, passed }: Pair): Change[] {
  const changes: Change[] = [];
  const prefix = without(setup(passed), setup(failed)).map((text) => `${text} &&`);
  const added = without(variables(passed), variables(failed));
  if (added.length > 0) prefix.push(typed(added));
  const dropped = without(variables(failed), variables(passed));
  if (dropped.length > 0 && added.length === 0) changes.push({ kind: "drop", text: typed(dropped) });

  const [was, is] = [wrapper(failed), wrapper(passed)];
  const [gone, fresh] = [without(was, is), without(is, was)];
  if (gone.length > 0 && fresh.length > 0) changes.push({ kind: "replace", instead: typed(was), text: typed(is) });
  else if (gone.length > 0) changes.push({ kind: "drop", text: typed(gone), wrapper: true });
  else if (fresh.length > 0) prefix.push(typed(fresh));
  return prefix.length > 0 ? [{ kind: "prefix", text: prefix.join(" ") }, ...changes] : changes;
}

const contains = (outer: string, inner: string): boolean => outer === "." || inner.startsWith(`${outer}/`);

/** Whether being elsewhere explains the failure. If not, the same command in another package is just other work. */
function wasElsewhere({ failure, failed, passed, edited }: Pair): boolean {
  if (failure.cause === "wrong-directory") return true;
  const namesSameFiles = sameArguments(failed, passed) && !sameWords(failed.step.argv, passed.step.argv);
  if (namesSameFiles) return failure.fault === "environment" || !edited;
  const isNested = contains(failed.step.dir, passed.step.dir) || contains(passed.step.dir, failed.step.dir);
  return isNested && ["missing-script", "missing-file", "missing-module", "not-found"].includes(failure.cause);
}

/** What the agent changed about the way it ran a command, or `undefined` if the two steps are unrelated. */
export function invocationChanges(pair: Pair): Change[] | undefined {
  const { failure, failed, passed, edited } = pair;
  const ofArguments = argumentChanges(pair);
  if (!ofArguments) return undefined;
  // After an edit, a fault of the code was most likely fixed by the edit, whatever else differs.
  const isEditsDoing = edited && (failure.fault === "code" || /^\.{1,2}\//.test(failure.subject ?? ""));
  const isWholeCommand = ofArguments.some(
    (change) => change.kind === "replace" && change.text === typed([...passed.step.wrapper, ...passed.step.argv]),
  );
  const ofFront = (isEditsDoing && !failedToStart(failure)) || isWholeCommand ? [] : frontChanges(pair);
  const changes = [...ofFront, ...ofArguments];
  if (failed.step.dir === passed.step.dir) return changes;
  if (failedToStart(failure) && changes.length > 0) return changes;
  const isPointedThere = ofArguments.some(({ kind }) => kind === "flag") && failure.fault === "environment";
  if (isPointedThere) return changes;
  if (!wasElsewhere(pair)) return undefined;
  // A place outside the project is nowhere to send another session.
  return /^(?:[A-Za-z]:)?[/~$]/.test(passed.step.dir) ? [] : [{ kind: "directory", text: passed.step.dir }, ...changes];
}
