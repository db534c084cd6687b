import { oneLine } from "../context/words.ts";
import { isFormatter, type Step } from "../detect/index.ts";
import type { Change } from "../memory/lesson.ts";
import type { HintOutcome, Retry } from "./findings.ts";
import type { Reading } from "./reading.ts";
import { comesAfter, type OpenFailure, type Session, type ShownHint } from "./session.ts";
import { programOf } from "./steps.ts";

const bare = (text: string): string => ` ${oneLine(text.replace(/["']/g, ""))} `;
const lineOf = ({ env, wrapper, argv }: Step): string => bare([...env, ...wrapper, ...argv].join(" "));

/** A redacted value, or a formatter's files, can be anything. */
function has(result: Reading, text: string): boolean {
  const lines = result.steps.length > 0 ? result.steps.map(lineOf) : [bare(result.subject)];
  const commands = text.split("&&").filter((command) => command.trim() && !/^\s*cd /.test(command));
  return commands.every((command) => lines.some((line) => line.includes(bare(command.replace("<files>", "")))));
}

/** What failed, in a form that a try with the fix applied still has. */
export const attemptOf = ({ shell, kind }: OpenFailure): string =>
  shell?.gate?.runner ?? (shell ? programOf(shell.step) : kind);

function isAttempt({ attempt }: Pick<ShownHint, "attempt">, result: Reading): boolean {
  const { kind, gates, steps } = result;
  return (
    kind === attempt ||
    gates.some(({ runner }) => runner === attempt) ||
    steps.some((step) => programOf(step) === attempt)
  );
}

function applies(change: Change, result: Reading, attempted: boolean): boolean {
  switch (change.kind) {
    case "first":
      return has(result, change.text) || (Boolean(change.formats) && result.steps.some(isFormatter));
    case "edit":
      return Boolean(result.edit?.files.includes(change.text));
    case "replace":
      return has(result, change.text);
    case "prefix":
    case "flag":
      return attempted && has(result, change.text);
    case "drop":
      return attempted && !has(result, change.text);
    case "directory":
      return attempted && result.steps.at(-1)?.dir === change.text;
  }
}

const isSeparate = ({ kind }: Change): boolean => kind === "first" || kind === "edit";

/** The failing call already does what the lesson says, so repeating the lesson would not help. */
export const alreadyApplies = (changes: Change[], result: Reading): boolean =>
  changes.length > 0 &&
  changes.every((change) => !isSeparate(change) && change.kind !== "drop" && applies(change, result, true));

function judge(hint: ShownHint, result: Reading, retried: Retry[]): HintOutcome["outcome"] | undefined {
  const attempted = isAttempt(hint, result);
  const applied = hint.changes.filter((change) => applies(change, result, attempted));
  hint.followed ||= applied.length > 0;
  const isOurs = (failure: Reading["failure"]): boolean => [failure?.fingerprint, failure?.family].includes(hint.error);
  const isFixed = retried.some(({ failed }) => isOurs(failed.failure));
  if (!hint.followed) return isFixed ? "ignored" : undefined;
  if (isFixed) return "worked";
  // A separate step is judged by the next try; a change to the command, by the try that has it.
  const isTry = hint.changes.every(isSeparate) ? attempted : applied.some((change) => !isSeparate(change));
  if (!isTry || result.verdict === "UNKNOWN") return undefined;
  if (result.failure) return isOurs(result.failure) ? "failed" : result.failure.fault === "code" ? "worked" : undefined;
  return undefined;
}

/** Settles the hints whose fate a result shows. */
export function outcomes(session: Session, result: Reading, retried: Retry[]): HintOutcome[] {
  const found: HintOutcome[] = [];
  session.hints = session.hints.filter((hint) => {
    const outcome = comesAfter(result, hint) ? judge(hint, result, retried) : undefined;
    if (outcome) found.push({ trigger: "outcome", hint, outcome });
    return !outcome;
  });
  return found;
}

/** At the end of a turn, a hint that the agent has not followed was ignored. */
export function ignoredHints(session: Session): HintOutcome[] {
  const ignored = session.hints.filter((hint) => !hint.followed);
  session.hints = session.hints.filter((hint) => hint.followed);
  return ignored.map((hint) => ({ trigger: "outcome", hint, outcome: "ignored" }));
}
