import { hasFailed } from "../../match/call.ts";
import { demandsOf } from "../../match/facts.ts";
import { type Delivery, type Form, listOf } from "../../match/form.ts";
import { matchOne } from "../../match/match.ts";
import { patternOf, wordsAddedBy } from "../../match/pattern.ts";
import { lessonOf } from "../../memory/lesson.ts";
import { type LessonMemory, NO_ACTION } from "../../memory/memory.ts";
import type { LessonOutcome } from "../../memory/tally.ts";
import { isAbout } from "../../read/errors/about.ts";
import type { Reading } from "../../read/reading.ts";
import { DAY_MS, isoTime } from "../../store/clock.ts";
import { applyIfFree, type LessonStore } from "../store.ts";

/* A lesson that acts before a command checks itself, since walls go away. */

/** The matches up to the first check, what each check that fails again multiplies them by, and the most that they come to. */
const GAP = { first: 3, factor: 3, most: 100 };
/** A program can take a variable from a file too, so such a fact foretells less than the others. */
const GAP_WITH_VARIABLE = 20;
const WEEK_MS = 7 * DAY_MS;

/** Whether a look at the machine tells, before each call, that the wall is still there. */
const isForetold = ({ if: needs }: Form): boolean => demandsOf(needs).some(({ kind }) => kind !== "variable");

/** Counts a match, and says whether to let the command run as typed. What a person wrote is their choice, and needs no check. */
export function isCheckDue(
  { memories }: LessonStore,
  { lesson, updated }: LessonMemory,
  how: Delivery,
  at: number,
): boolean {
  const { tally } = memories.project;
  const { key, form, by } = lesson;
  const { matches, checkedAt = "", gap = form.if ? GAP_WITH_VARIABLE : GAP.first } = tally.sinceCheck(key);
  // A check takes the clock's time, whatever that is, so a jump makes no second one due.
  const last = updated > checkedAt && updated <= isoTime(at) ? updated : checkedAt;
  const isChosen = by === "person" ? how === "rewrite" || !form.after : by === "model" && !form.after;
  const isDue =
    !isChosen && !isForetold(form) && (matches + 1 >= gap || (last !== "" && last <= isoTime(at - WEEK_MS)));
  tally.add(at, isDue ? { ev: "checked", key, gap: Math.min(gap * GAP.factor, GAP.most) } : { ev: "matched", key });
  return isDue;
}

/** Whether a result has the error that a lesson is about, whatever has been done to the command. */
function hasItsError(memory: LessonMemory, result: Reading): boolean {
  const { id, say, after } = lessonOf(memory);
  const wide = listOf(after).map(({ unless, dir, timeoutBelow, ...rest }) => rest);
  return hasFailed(result) && matchOne({ id, say, after: wide }, "hint", result) !== undefined;
}

/** The error struck all the same, or it is about something that the rewrite brought in. */
function changeFailed(memory: LessonMemory, result: Reading): boolean {
  const [{ failure, steps }, { form }] = [result, memory.lesson];
  if (!failure) return false;
  const setup = listOf(form.becomes).flatMap((text) => patternOf(text)?.setup ?? []);
  const isOurWord =
    failure.fault === "environment" &&
    failure.subject !== undefined &&
    wordsAddedBy(form).some((word) => isAbout(failure, word));
  return (
    hasItsError(memory, result) ||
    isOurWord ||
    steps.some(({ text, verdict }) => verdict === "FAIL" && setup.includes(text))
  );
}

function standDown({ memories, everyPack }: LessonStore, id: string, note: string): void {
  // No journal holds a pack's lesson, so its approval is taken back, and it waits for a person as a new rewrite does.
  const switches = [{ name: id, standing: { state: "enabled", approved: NO_ACTION } } as const];
  if (memories.find(id)) applyIfFree(memories, { action: "relax", ids: [id], note }, note);
  else if (!everyPack) applyIfFree(memories, { action: "enable", switches }, note, true);
}

/** Judges a lesson by the result of a call that it rewrote or let run as typed. It goes back to hinting if it was wrong. */
export function judgeAction(
  store: LessonStore,
  memory: LessonMemory,
  how: "rewrite" | "check",
  result: Reading,
): LessonOutcome | undefined {
  const [{ tally }, { key }] = [store.memories.project, memory.lesson];
  if (how === "check" && result.verdict === "PASS") {
    tally.add(result.ended, { ev: "checked", key });
    standDown(store, memory.id, "its command passed as typed, so it has gone back to being a hint");
  }
  if (how === "check" || result.exit === undefined) return undefined;
  const outcome = changeFailed(memory, result) ? "failed" : "worked";
  tally.add(result.ended, { ev: outcome, key });
  if (outcome === "failed") standDown(store, memory.id, "its own change failed, so it has gone back to being a hint");
  return outcome;
}
