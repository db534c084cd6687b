import type { FailedCall } from "../../match/call.ts";
import type { Facts } from "../../match/facts.ts";
import { leadOf } from "../../memory/lesson.ts";
import type { LessonMemory } from "../../memory/memory.ts";
import { BudgetError } from "../../prompt/budget.ts";
import { hintText } from "../../prompt/hint.ts";
import type { Reading } from "../../read/reading.ts";
import { type Session, strikesOf } from "../../session/session.ts";
import { invocationOf, isWork } from "../../shell/steps.ts";
import type { HintOutcome } from "../outcome/outcomes.ts";
import { applyIfFree, type LessonStore } from "../store.ts";
import { matchesFor } from "./deliver.ts";

/** A lesson, and what it says about one call. */
export interface Hint {
  memory: LessonMemory;
  text: string;
}

/** Followed hints that fail in a row before their lesson returns to review. */
const MISSES_TO_STALE = 3;

/** The one active lesson for this error and this call. */
export function findHint(store: LessonStore, call: FailedCall, facts: Facts): Hint | undefined {
  const [best] = matchesFor(store, call, facts);
  return best && { memory: best.candidate.memory, text: best.say };
}

/** The one block that a result gets, with as many of its hints as the budget has room for. */
export function blockOf<T extends Hint>(
  { settings, fits }: LessonStore,
  hints: T[],
): { text: string; given: T[] } | undefined {
  for (let given = hints; given[0]; given = given.slice(0, -1)) {
    try {
      const text = hintText(
        given.map(({ text }) => text).join("\n"),
        settings.budgets.hint,
        leadOf(given[0].memory.lesson),
      );
      if (fits(text)) return { text, given };
    } catch (error) {
      // Even one can be too long, if the budget was lowered after it was approved.
      if (!(error instanceof BudgetError)) throw error;
    }
  }
  return undefined;
}

/** Counts what came of a hint, and returns a lesson that keeps failing to review. */
export function countOutcome({ memories }: LessonStore, { hint, outcome }: HintOutcome, at: number): void {
  const { tally } = memories.project;
  tally.add(at, { ev: outcome, key: hint.key });
  const memory = outcome === "failed" ? memories.find(hint.memory) : undefined;
  if (memory?.state !== "active" || tally.missesSince(hint.key, memory.updated) < MISSES_TO_STALE) return;
  const note = `its fix was followed and failed ${MISSES_TO_STALE} times in a row`;
  applyIfFree(memories, { action: "stale", ids: [memory.id], note }, note);
}

/** Notices a lesson's command passing without the fix, which takes the lesson out of the digest. */
export function notePassesWithoutFix({ memories }: LessonStore, session: Session, { steps, ended }: Reading): void {
  const { index, tally } = memories.project;
  for (const [at, step] of steps.entries()) {
    if (step.verdict !== "PASS" || !isWork(step)) continue;
    const invocation = invocationOf(step, steps.slice(0, at));
    for (const lesson of index
      .correcting(invocation)
      .flatMap((one) => [one.lesson ?? [], one.lesson?.merged ?? []].flat())) {
      const { error = "", fix } = lesson;
      // With a fix that is a separate step, the command passing is the fix at work, if the error struck here.
      const mayBeApplied = (fix === "step" || fix === "fixer") && (at > 0 || strikesOf(session, error) > 0);
      if (lesson.plain !== invocation || mayBeApplied) continue;
      const { plainAt: passedAt = "" } = tally.counters(lesson.key);
      if (passedAt <= (tally.strikes(error).last ?? "")) tally.add(ended, { ev: "plain", key: lesson.key });
    }
  }
}
