import { errorOf, type Lesson } from "../../memory/lesson.ts";
import { isAbout } from "../../read/errors/about.ts";
import type { Reading } from "../../read/reading.ts";
import { Refusal } from "../../store/refusal.ts";
import { errorsOf, type Found } from "../match.ts";
import type { Shelf } from "../shelf.ts";
import { wallOf } from "../walls.ts";
import type { Intervention } from "./before.ts";

/** The error struck all the same, or it is about something that the rewrite brought in. */
function changeFailed(lesson: Lesson, result: Reading): boolean {
  const { failure, steps } = result;
  if (!failure) return false;
  if ([...errorsOf(failure), wallOf(result)?.error].includes(errorOf(lesson))) return true;
  const added = lesson.changes.flatMap((change) => {
    const kept = "instead" in change ? change.instead.split(" ") : [];
    return change.kind === "drop" ? [] : change.text.split(" ").filter((word) => !kept.includes(word));
  });
  const isOurStep = steps.some(
    ({ text, verdict }) => verdict === "FAIL" && lesson.changes.some((one) => one.text.includes(`${text} &&`)),
  );
  return (
    isOurStep ||
    (failure.fault === "environment" && failure.subject !== undefined && added.some((word) => isAbout(failure, word)))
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
export function judgeIntervention(
  shelf: Shelf,
  { memory, lesson }: Found,
  how: Intervention["how"],
  result: Reading,
): void {
  const { tally } = shelf.memories.project;
  if (how === "check" && result.verdict === "PASS")
    standDown(shelf, memory.id, "its command passed as typed, so it has gone back to being a hint");
  if (how !== "rewrite" || result.exit === undefined) return;
  const hasFailed = changeFailed(lesson, result);
  tally.add(result.ended, { ev: hasFailed ? "failed" : "worked", key: lesson.key });
  if (hasFailed) standDown(shelf, memory.id, "its own change failed, so it has gone back to being a hint");
}
