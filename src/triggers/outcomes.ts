import type { Failure } from "../detect/index.ts";
import { errorOf, type Lesson } from "../memory/lesson.ts";
import type { HintOutcome, Retry } from "./findings.ts";
import { follows, isSeparate } from "./following.ts";
import type { Reading } from "./reading.ts";
import { openFailure } from "./retries.ts";
import { comesAfter, keep, LIMITS, momentOf, type Session, type ShownHint } from "./session.ts";
import { programOf } from "./steps.ts";

/** Starts to watch what comes of a hint that was given on a failed call. */
export function watchHint(session: Session, result: Reading, memory: string, lesson: Lesson): void {
  const { key, changes } = lesson;
  if (session.hints.some((shown) => shown.key === key)) return;
  const { shell, kind } = openFailure(session, result);
  // The runner, program or tool is all that a try with the fix applied still has in common with this one.
  const attempt = shell?.gate?.runner ?? (shell ? programOf(shell.step) : kind);
  const hint = { memory, key, changes, attempt, error: errorOf(lesson), followed: false };
  keep(session.hints, { ...momentOf(session, result), ...hint }, LIMITS.hints);
}

function triesAgain({ kind, gates, steps }: Reading, { attempt }: ShownHint): boolean {
  return (
    kind === attempt ||
    gates.some(({ runner }) => runner === attempt) ||
    steps.some((step) => programOf(step) === attempt)
  );
}

const answers = ({ error }: ShownHint, failure: Failure | undefined): boolean =>
  error === failure?.fingerprint || error === failure?.family;

/** Notes whether a result follows a hint, and gives the hint's outcome once that is clear. */
function judge(hint: ShownHint, result: Reading, retried: Retry[]): HintOutcome["outcome"] | undefined {
  const isRetry = triesAgain(result, hint);
  const followed = hint.changes.filter((change) => follows(result, change, isRetry));
  hint.followed ||= followed.length > 0;
  if (retried.some(({ failed }) => answers(hint, failed.failure))) return hint.followed ? "worked" : "ignored";
  // A separate step is judged by the next try; a change to the command, by the try that has it.
  const isTested = hint.changes.every(isSeparate) ? isRetry : followed.some((change) => !isSeparate(change));
  if (!hint.followed || !isTested || !result.failure) return undefined;
  if (answers(hint, result.failure)) return "failed";
  // The command got past the error, as far as the code's own faults.
  return result.failure.fault === "code" ? "worked" : undefined;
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
