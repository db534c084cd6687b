import { errorOf, type Lesson } from "../memory/lesson.ts";
import { lessonsOf } from "../memory/memory.ts";
import { BudgetError } from "../prompt/budget.ts";
import { hintText } from "../prompt/hint.ts";
import type { Reading } from "../read/reading.ts";
import { blamedRun } from "../session/open.ts";
import { type Session, strikesOf } from "../session/session.ts";
import { invocationOf, isWork } from "../shell/steps.ts";
import { Refusal } from "../store/refusal.ts";
import { alreadyFollows } from "./following.ts";
import { applies, attemptOf, errorsOf, type Found, lookUp, textsIn, trustIn } from "./match.ts";
import type { HintOutcome } from "./outcomes.ts";
import type { Shelf } from "./shelf.ts";
import { fitted, wallOf } from "./walls.ts";

export interface Hint extends Found {
  text: string;
}

/** Followed hints that fail in a row before their lesson returns to review. */
const MISSES_TO_STALE = 3;

/** What worked here comes before a built-in lesson's general advice, and that before a mere place to look. */
function vagueness({ builtIn, changes }: Lesson): number {
  if (builtIn) return 1;
  return changes.length > 0 && changes.every(({ kind }) => kind === "edit") ? 2 : 0;
}

/** The one active lesson for this error and this call. Of several, the project's, then a taught one, then the most trusted. */
export function findHint({ memories, settings }: Shelf, result: Reading): Hint | undefined {
  if (!result.failure) return undefined;
  const attempt = attemptOf({ ...result, shell: blamedRun(result) });
  const wall = wallOf(result);
  const { failure, output } = result;
  const errors = [...errorsOf(failure), ...(wall ? [wall.error] : []), ...textsIn(memories, failure, output)];
  const aboutRule = lookUp(memories, failure.rule ? [failure.rule.family] : []).filter(({ lesson }) => lesson.taught);
  const [best] = [...lookUp(memories, errors), ...aboutRule]
    .map(({ memory, lesson }) => ({
      memory,
      lesson: lesson.fingerprint === wall?.error ? fitted(lesson, wall) : lesson,
    }))
    .filter(
      ({ memory, lesson }) =>
        memory.state === "active" &&
        applies(lesson, attempt) &&
        (lesson.builtIn || !alreadyFollows(result, lesson.changes)),
    )
    .sort(
      (a, b) =>
        vagueness(a.lesson) - vagueness(b.lesson) ||
        Number(a.memory.global) - Number(b.memory.global) ||
        Number(Boolean(b.lesson.taught)) - Number(Boolean(a.lesson.taught)) ||
        trustIn(memories, b.lesson) - trustIn(memories, a.lesson),
    );
  try {
    return (
      best && {
        ...best,
        text: hintText(best.memory.content, settings.budgets.hint, Boolean(best.lesson.builtIn || best.lesson.taught)),
      }
    );
  } catch (error) {
    // The budget was lowered after this lesson was approved.
    if (error instanceof BudgetError) return undefined;
    throw error;
  }
}

/** Counts what came of a hint, and returns a lesson that keeps failing to review. */
export function countOutcome({ memories }: Shelf, { hint, outcome }: HintOutcome, at: number): void {
  const { tally } = memories.project;
  tally.add(at, { ev: outcome, key: hint.key });
  const memory = outcome === "failed" ? memories.find(hint.memory) : undefined;
  if (memory?.state !== "active" || tally.missesSince(hint.key, memory.updated) < MISSES_TO_STALE) return;
  const note = `its fix was followed and failed ${MISSES_TO_STALE} times in a row`;
  try {
    memories.apply({ action: "stale", ids: [memory.id], note }, { actor: "trigger", reason: note });
  } catch (error) {
    // The lock is taken, or a person got there first. The next miss tries again.
    if (!(error instanceof Refusal)) throw error;
  }
}

/** Notices a lesson's command passing without the fix, which takes the lesson out of the digest. */
export function notePassesWithoutFix({ memories }: Shelf, session: Session, { steps, ended }: Reading): void {
  const { index, tally } = memories.project;
  for (const [at, step] of steps.entries()) {
    if (step.verdict !== "PASS" || !isWork(step)) continue;
    const invocation = invocationOf(step, steps.slice(0, at));
    for (const lesson of index.correcting(invocation).flatMap(lessonsOf)) {
      // With a fix that is a separate step, the command passing is the fix at work, if the error struck here.
      const mayBeApplied =
        lesson.changes.some(({ kind }) => kind === "first") && (at > 0 || strikesOf(session, errorOf(lesson)) > 0);
      if (lesson.plain !== invocation || mayBeApplied) continue;
      const { plainAt: passedAt = "" } = tally.counters(lesson.key);
      if (passedAt <= (tally.strikes(errorOf(lesson)).last ?? "")) tally.add(ended, { ev: "plain", key: lesson.key });
    }
  }
}
