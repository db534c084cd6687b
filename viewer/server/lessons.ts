import { addLessons, type Choice, edited, oneLesson } from "../../src/lessons/queue/decisions.ts";
import { answersCalls, type Preview, previewOf, yamlOf } from "../../src/lessons/queue/review.ts";
import { sumOf, type Touched } from "../../src/lessons/trial/recorded.ts";
import { type Tried, tryExamples } from "../../src/match/examples.ts";
import type { Delivery } from "../../src/match/form.ts";
import { sentenceOf } from "../../src/match/sentence.ts";
import { BadFile } from "../../src/match/yaml.ts";
import type { Done } from "../../src/memory/memories.ts";
import { isCurrent, type Memory } from "../../src/memory/memory.ts";
import { forEveryProject } from "../../src/memory/moving.ts";
import type { ProjectStore } from "../../src/runtime/project-store.ts";
import { Refusal } from "../../src/store/refusal.ts";

const MAX_TOUCHED = 20;
const MAX_OVERLAPS = 5;

/** Only a lesson that answers calls has YAML. */
export type MemoryWithYaml = Memory & { yaml?: string | undefined };

export const withYaml = <T extends Memory>(memory: T): T & MemoryWithYaml => ({
  ...memory,
  yaml: answersCalls(memory) ? yamlOf(memory) : undefined,
});

export const fewOverlaps = (all: string[]): string[] =>
  all.length > MAX_OVERLAPS ? [...all.slice(0, MAX_OVERLAPS), `It overlaps ${all.length - MAX_OVERLAPS} more.`] : all;

/** The first of the commands that a lesson would have touched. The counts are of them all. */
export interface TouchedSummary {
  touched: Touched[];
  commands: number;
  calls: number;
  passed: number;
}

export const summariseTouched = (all: Touched[]): TouchedSummary => ({
  touched: all.slice(0, MAX_TOUCHED),
  commands: all.length,
  calls: sumOf(all, "times"),
  passed: sumOf(all, "passed"),
});

/** A preview with its lists cut short. */
export type DeliveryPreview = Preview & TouchedSummary & { yaml: string };

/** What a lesson does with one delivery, where it is or once it is made global. */
export function effectOf(store: ProjectStore, memory: Memory, how: Delivery, global: boolean): DeliveryPreview {
  const moved = global && !memory.global ? { ...memory, ...forEveryProject(memory), global } : memory;
  if (!answersCalls(moved)) throw new Refusal("invalid", `${memory.id} is no lesson that answers a call.`);
  const { touched, overlaps, sentence } = previewOf(store, moved, how);
  return {
    how,
    sentence,
    yaml: yamlOf({ ...moved, granted: how === "hint" ? undefined : how }),
    overlaps: isCurrent(memory.state) || memory.state === "rejected" ? fewOverlaps(overlaps) : [],
    ...summariseTouched(touched),
  };
}

interface Typed extends Choice {
  yaml: string;
  /** The version that it would supersede. Without one, it would be added. */
  id?: string | undefined;
  approve: boolean;
}

/** What saving a text would come to. */
interface Rehearsal {
  examples: Tried[];
  /** Why it cannot be saved. */
  problem?: string;
  sentence?: string;
  effect?: DeliveryPreview;
  note?: string | undefined;
  /** A delivery that the text asks for, and that saving does not grant. */
  ungranted?: Delivery | undefined;
}

/** Asked while a person types, so a text that will not do is an answer and no error. */
export function rehearse(store: ProjectStore, { yaml, id, approve, as, global = false }: Typed): Rehearsal {
  let examples: Tried[] = [];
  try {
    const written = oneLesson(yaml);
    examples = tryExamples(written);
    if (id === undefined) return { examples, sentence: sentenceOf(written, "hint") };
    const { note, ...next } = edited(store.memories.get(id), { wording: {}, written, approve }, as);
    const effect = effectOf(store, next, next.granted ?? "hint", global);
    const isAsking = !note && written.do !== "hint" && effect.how === "hint";
    return { examples, effect, note, ungranted: isAsking ? written.do : undefined };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { examples, problem: error instanceof BadFile ? `Line ${error.line}: ${error.problem}` : error.message };
  }
}

/** Adds the text of an edit whose memory is gone. It is a hint, since what was granted went with that memory. */
export function addAsHint(store: ProjectStore, yaml: string, choice: Choice): Done {
  const written = oneLesson(yaml);
  if (tryExamples(written).some(({ problem }) => problem))
    throw new Refusal("invalid", "One of its examples fails. Change or remove the example.");
  return addLessons(store, [{ ...written, do: undefined }], choice);
}
