import type { Lesson } from "../../memory/lesson.ts";
import type { Memory } from "../../memory/memory.ts";
import { cuesIn, type Prevention } from "../../memory/prevention.ts";
import type { Step } from "../../read/index.ts";
import { programOf, wordsOf } from "../../shell/steps.ts";
import { DAY_MS, isoTime } from "../../store/clock.ts";
import { stepFollows } from "../following.ts";
import type { Found } from "../match.ts";
import type { Shelf } from "../shelf.ts";
import { rewritten } from "./rewrite.ts";
import { commandsIn, foreseen, type Trigger } from "./trigger.ts";

export interface Place {
  cwd: string;
  root: string;
}

/** What a lesson does to a command that is about to run. A `check` lets it run as typed, to see if it still fails. */
export interface Intervention extends Found {
  how: Prevention["how"] | "check";
  /** Of a rewrite, the line to run. */
  command?: string | undefined;
}

const CHECK = { every: 20, afterMs: 7 * DAY_MS };
/** A longer line holds a script or a document, and is looked up by its first words. */
const MAX_WORDS = 24;

export const commandFor = (lesson: Lesson, trigger: Trigger, line: string, place: Place): string | undefined =>
  rewritten(line, place, (step) => foreseen(lesson, trigger, step), lesson.worked);

function interventionOf(memory: Memory, line: string, steps: Step[], place: Place): Intervention | undefined {
  const { lesson, prevents } = memory;
  const step = lesson && prevents && steps.find((one) => foreseen(lesson, prevents, one));
  if (!step) return undefined;
  if (prevents.how === "stop") return stepFollows(step, lesson.changes) ? undefined : { memory, lesson, how: "stop" };
  const command = commandFor(lesson, prevents, line, place);
  return command === undefined ? undefined : { memory, lesson, how: "rewrite", command };
}

/** The one lesson that acts on a command line, if any: the project's before the machine's, and the newest first. */
export function findIntervention({ memories, settings }: Shelf, line: string, place: Place): Intervention | undefined {
  const journals = settings.prevent ? memories.journals().filter(({ index }) => index.prevents()) : [];
  if (journals.length === 0) return undefined;
  const steps = commandsIn(line, place.cwd, place.root);
  const cues = [
    ...new Set(steps.flatMap((step) => cuesIn(programOf(step), [...step.env, ...wordsOf(step)].slice(0, MAX_WORDS)))),
  ];
  for (const memory of journals.flatMap(({ index }) => index.preventing(cues))) {
    const found = interventionOf(memory, line, steps, place);
    if (found) return found;
  }
  return undefined;
}

/** Counts a match, and makes it a check if one is due. A replacement that a person taught is their choice, and needs none. */
export function counted({ memories }: Shelf, found: Intervention, at: number): Intervention {
  const { tally } = memories.project;
  const { lesson, memory } = found;
  const { matches, checkedAt = "" } = tally.sinceCheck(lesson.key);
  const last = memory.updated > checkedAt && memory.updated <= isoTime(at) ? memory.updated : checkedAt;
  const isDue =
    !(lesson.taught && found.how === "rewrite") &&
    (matches + 1 >= CHECK.every || (last !== "" && last <= isoTime(at - CHECK.afterMs)));
  tally.add(at, { ev: isDue ? "checked" : "matched", key: lesson.key });
  return isDue ? { memory, lesson, how: "check" } : found;
}
