import { saidBy } from "../match/after.ts";
import { type Call, type Place, pendingCall } from "../match/call.ts";
import { cuesOfCall } from "../match/cues.ts";
import type { Facts } from "../match/facts.ts";
import type { Delivery } from "../match/form.ts";
import { type Candidate, type Match, match } from "../match/match.ts";
import { type LessonRecord, lessonOf } from "../memory/lesson.ts";
import type { Memories } from "../memory/memories.ts";
import { hasLesson, type LessonMemory, type State } from "../memory/memory.ts";
import { AS_TYPED } from "../prompt/hint.ts";
import type { Shelf } from "./shelf.ts";

/** A stored lesson, as the matcher takes it. */
export interface Stored extends Candidate {
  memory: LessonMemory;
}

/** The weight of a lesson from a person: as much as a change that cures its kind of error. */
const USUAL_WEIGHT = 2;

/** How far a lesson can be trusted, beside others for the same error. */
export function trustIn({ project: { tally } }: Memories, { key, weight = USUAL_WEIGHT }: LessonRecord): number {
  const { confirmed, worked, failed } = tally.counters(key);
  return weight + 2 * Math.max(confirmed, 1) + worked - 2 * failed;
}

export function candidateOf(memories: Memories, memory: LessonMemory, granted: Delivery): Stored {
  const { lesson, global } = memory;
  return {
    memory,
    lesson: lessonOf(memory),
    granted,
    source: lesson.fix === "edit" ? "pointer" : lesson.by,
    global,
    // Only a tie between two lessons that match asks for it.
    get trust() {
      return trustIn(memories, lesson);
    },
  };
}

/** The lessons that are filed under some cues or errors, or under a text that `said` holds. The project's come first. */
export const lookUp = (memories: Memories, cues: string[], said?: string, states?: readonly State[]): LessonMemory[] =>
  memories
    .journals()
    .flatMap(({ index }) => index.filedUnder(cues, said, states))
    .filter(hasLesson);

/** The few lessons that could match a call. */
export const lookUpFor = (memories: Memories, call: Call, states: readonly State[] = ["active"]): LessonMemory[] =>
  lookUp(memories, cuesOfCall(call), "failure" in call ? saidBy(call).folded : "", states);

/** What the active lessons would do about a call, the one that acts first. With `hintsOnly`, that is all that any may do. */
export function matchesFor(
  { memories, settings }: Shelf,
  call: Call,
  facts: Facts,
  hintsOnly = false,
): Match<Stored>[] {
  const mayAct = settings.prevent && !hintsOnly;
  const candidates = lookUpFor(memories, call).map((one) =>
    candidateOf(memories, one, (mayAct && one.granted) || "hint"),
  );
  return match(candidates, call, facts);
}

/** The same for a command line that has not run. Most stores have no lesson that looks at one, and it is then not parsed. */
export function matchesBefore(
  shelf: Shelf,
  line: string,
  place: Place,
  facts: Facts,
  hintsOnly = false,
): Match<Stored>[] {
  const looksAhead = shelf.memories.journals().some(({ index }) => index.looksAhead());
  return looksAhead ? matchesFor(shelf, pendingCall(line, place), facts, hintsOnly || AS_TYPED.test(line)) : [];
}
