import { hasFailed } from "../match/call.ts";
import { stated } from "../match/facts.ts";
import { type Delivery, listOf } from "../match/form.ts";
import { matchOne } from "../match/match.ts";
import { patternOf, wordsAddedBy } from "../match/pattern.ts";
import { lessonOf } from "../memory/lesson.ts";
import type { LessonMemory } from "../memory/memory.ts";
import { isAbout } from "../read/errors/about.ts";
import type { Reading } from "../read/reading.ts";
import { DAY_MS, isoTime } from "../store/clock.ts";
import { Refusal } from "../store/refusal.ts";
import type { Shelf } from "./shelf.ts";

/* A lesson that acts before a command checks itself, since walls go away. */

const CHECK = { every: 20, afterMs: 7 * DAY_MS };

/** Counts a match, and says whether to let the command run as typed. What a person wrote is their choice, and needs no check. */
export function isCheckDue({ memories }: Shelf, { lesson, updated }: LessonMemory, how: Delivery, at: number): boolean {
  const { tally } = memories.project;
  const { matches, checkedAt = "" } = tally.sinceCheck(lesson.key);
  const last = updated > checkedAt && updated <= isoTime(at) ? updated : checkedAt;
  const isChosen = lesson.by === "person" && (how === "rewrite" || !lesson.form.after);
  const isDue = !isChosen && (matches + 1 >= CHECK.every || (last !== "" && last <= isoTime(at - CHECK.afterMs)));
  tally.add(at, { ev: isDue ? "checked" : "matched", key: lesson.key });
  return isDue;
}

/** Whether a result has the error that a lesson is about, whatever has been done to the command. */
export function hasItsError(memory: LessonMemory, result: Reading): boolean {
  const { id, say, after } = lessonOf(memory);
  const wide = listOf(after).map(({ unless, dir, timeoutBelow, ...rest }) => rest);
  return hasFailed(result) && matchOne({ id, say, after: wide }, "hint", result, stated()) !== undefined;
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

function standDown({ memories }: Shelf, id: string, note: string): void {
  try {
    memories.apply({ action: "relax", ids: [id], note }, { actor: "trigger", reason: note });
  } catch (error) {
    // The lock is taken, or a person got there first. The next such result tries again.
    if (!(error instanceof Refusal)) throw error;
  }
}

/** Judges a lesson by the result of a call that it rewrote or let run as typed. It goes back to hinting if it was wrong. */
export function judgeAction(shelf: Shelf, memory: LessonMemory, how: Delivery | "check", result: Reading): void {
  if (how === "check" && result.verdict === "PASS")
    standDown(shelf, memory.id, "its command passed as typed, so it has gone back to being a hint");
  if (how !== "rewrite" || result.exit === undefined) return;
  const hasFailed = changeFailed(memory, result);
  shelf.memories.project.tally.add(result.ended, { ev: hasFailed ? "failed" : "worked", key: memory.lesson.key });
  if (hasFailed) standDown(shelf, memory.id, "its own change failed, so it has gone back to being a hint");
}
