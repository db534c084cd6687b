import { adviceIn } from "../../match/compose/wording.ts";
import type { LessonMemory } from "../../memory/memory.ts";
import type { LessonOutcome } from "../../memory/tally.ts";
import type { Failure } from "../../read/index.ts";
import { type Reading, readingsOf } from "../../read/reading.ts";
import type { Finding, Retry } from "../../session/findings.ts";
import { blamedRun } from "../../session/open.ts";
import { comesAfter, keep, type Moment, momentOf, type Session } from "../../session/session.ts";
import { programOf } from "../../shell/steps.ts";
import { type Advised, follows, typedIn } from "./following.ts";

/** A hint whose outcome is not known yet. */
export interface ShownHint extends Moment, Advised {
  memory: string;
  key: string;
  error: string;
  /** What failed, by which the next try is known. */
  attempt: string;
  followed: boolean;
  /** It was followed by a step of its own, so the next try puts it to the test. */
  prepared?: boolean | undefined;
}

export interface HintOutcome {
  hint: ShownHint;
  outcome: LessonOutcome;
}

/** What lessons remember of a session. Plain, bounded data, kept with the rest of its state. */
export interface Watch {
  hints: ShownHint[];
}

const MAX_WATCHED = 8;

/** What must be remembered of a hint on a failed call, to tell later what came of it. */
export function shownHint(session: Session, result: Reading, { id, lesson }: LessonMemory, said: string): ShownHint {
  const { key, formatting, error = "" } = lesson;
  const shell = blamedRun(result);
  // The runner, program or tool is all that a try with the fix applied still has in common with this one.
  const attempt = shell?.gate?.runner ?? (shell ? programOf(shell.step) : result.kind);
  return {
    ...momentOf(session, result),
    memory: id,
    key,
    attempt,
    error: formatting ? error : (result.failure?.fingerprint ?? ""),
    followed: false,
    advice: adviceIn(said, lesson),
    typed: typedIn(result),
    options: result.options,
  };
}

export function watchHint({ hints }: Watch, hint: ShownHint): void {
  if (!hints.some(({ key }) => key === hint.key)) keep(hints, hint, MAX_WATCHED);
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
  const isFollowed = follows(result, hint, isRetry);
  hint.followed ||= isFollowed;
  hint.prepared ||= isFollowed && !isRetry;
  if (retried.some(({ failed }) => answers(hint, failed.failure))) return hint.followed ? "worked" : "ignored";
  // A separate step is judged by the next try; a change to the command, by the try that has it.
  if (!isRetry || !(isFollowed || hint.prepared) || !result.failure) return undefined;
  if (readingsOf(result).some(({ failure }) => answers(hint, failure))) return "failed";
  // The command got past the error, as far as the code's own faults.
  return result.failure.fault === "code" ? "worked" : undefined;
}

/** Settles the hints whose fate a result shows. */
export function outcomes(watch: Watch, result: Reading, findings: Finding[]): HintOutcome[] {
  const retried = findings.filter((finding) => finding.trigger === "t1");
  const found: HintOutcome[] = [];
  watch.hints = watch.hints.filter((hint) => {
    const outcome = comesAfter(result, hint) ? judge(hint, result, retried) : undefined;
    if (outcome) found.push({ hint, outcome });
    return !outcome;
  });
  return found;
}

/** At the end of a turn, a hint that the agent has not followed was ignored. */
export function ignoredHints(watch: Watch): HintOutcome[] {
  const ignored = watch.hints.filter((hint) => !hint.followed);
  watch.hints = watch.hints.filter((hint) => hint.followed);
  return ignored.map((hint) => ({ hint, outcome: "ignored" }));
}
