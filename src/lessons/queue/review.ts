import { risksOf } from "../../match/compose/risk.ts";
import { type Delivery, listOf } from "../../match/form.ts";
import { sentenceOf } from "../../match/sentence.ts";
import { lessonYaml } from "../../match/yaml.ts";
import { leadOf, lessonOf, namesOf } from "../../memory/lesson.ts";
import { hasLesson, isCurrent, type LessonMemory, type Memory } from "../../memory/memory.ts";
import { listMemories } from "../../memory/recall.ts";
import type { Counters, Strikes } from "../../memory/tally.ts";
import { twinsOf } from "../../memory/write-checks.ts";
import { digestLine } from "../../prompt/digest.ts";
import { hintText } from "../../prompt/hint.ts";
import type { Project } from "../../store/projects.ts";
import { lookUp } from "../deliver/deliver.ts";
import type { LessonStore } from "../store.ts";
import { type Touched, touchedAfter, touchedBefore } from "../trial/recorded.ts";
import { claimsFailure, NEVER_RAN, type Trial, trialLine, trialOf } from "../trial/trial.ts";
import { facetComment } from "../write/facets.ts";
import { adviseDelivery, type DeliveryAdvice } from "./grants.ts";
import { overlapsOf } from "./overlaps.ts";
import { strengthOf } from "./queue.ts";
import { adviseReach, type Reach } from "./reach.ts";

/** A memory with all that a person needs to judge it. */
export interface Reviewed extends Memory {
  /** Exactly what the agent gets: the hint of a lesson, or else the line in the digest. */
  delivered: string;
  /** Why it must not activate itself. */
  warnings: string[];
  /** Why it was drafted, a sentence for each signal. */
  why: string[];
  delivery?: Delivery | undefined;
  strikes?: Strikes | undefined;
  counters?: Counters | undefined;
  /** What the recorded calls say of a waiting lesson that was not drafted from them. */
  trial?: Trial | undefined;
  /** Of a global lesson: the project that it came from. */
  origin?: Pick<Project, "id" | "name" | "root"> | undefined;
  /** The memory that it proposes to replace or forget. */
  target?: Memory | undefined;
}

/** A draft of hardwon's own is made of the evidence, and is counted as it strikes. Any other has to be tried. */
const isUntried = (memory: Memory): memory is LessonMemory =>
  answersCalls(memory) && memory.state === "proposed" && memory.author !== "trigger" && !memory.forgets;

const lacksProof = ({ lesson }: Memory, trial: Trial | undefined): boolean =>
  claimsFailure(lesson?.form ?? {}) && trial?.fixRan === false;

export function describe(store: LessonStore, memory: Memory): Reviewed {
  const { memories } = store;
  const trial = isUntried(memory) ? trialOf(store, memory) : undefined;
  const { lesson, content, replaces, forgets } = memory;
  const [{ tally }, { index }] = [memories.project, memories.journal(memory.global)];
  const target = memory.state === "proposed" ? (replaces ?? forgets) : undefined;
  const from = lesson?.project ? memories.projects().find(({ id }) => id === lesson.project) : undefined;
  const isHint = lesson && !lesson.convention;
  return {
    ...memory,
    delivered: isHint ? hintText(content, Number.POSITIVE_INFINITY, leadOf(lesson)) : digestLine(content),
    warnings: forgets ? [] : [...risksOf(memory), ...(lacksProof(memory, trial) ? [NEVER_RAN] : [])],
    trial,
    why: listOf(lesson?.form.why),
    delivery: isHint ? (memory.granted ?? "hint") : undefined,
    strikes: lesson && tally.strikes(...namesOf(lesson)),
    counters: lesson && tally.counters(lesson.key),
    origin: from && { id: from.id, name: from.name, root: from.root },
    target: target ? index.get(target) : undefined,
  };
}

/** Whether a memory is a lesson of the form, which answers calls. */
export const answersCalls = (memory: Memory): memory is LessonMemory => hasLesson(memory) && !memory.lesson.convention;

/** What a lesson does with one delivery. */
export interface Preview {
  how: Delivery;
  /** Where it acts, and what it does there. */
  sentence: string;
  /** The commands of the project's history that it would have touched. Those that passed as typed come first. */
  touched: Touched[];
  overlaps: string[];
}

export function previewOf(store: LessonStore, memory: LessonMemory, how: Delivery): Preview {
  const lesson = lessonOf(memory);
  const touched = how === "hint" && lesson.after ? touchedAfter(store, lesson) : touchedBefore(store, lesson, how);
  return {
    how,
    sentence: sentenceOf(lesson, how, memory.lesson.message),
    touched: touched.toSorted((a, b) => Math.sign(b.passed) - Math.sign(a.passed)),
    overlaps: overlapsOf(store, memory, how),
  };
}

/** A lesson as a person reads and edits it. Its `do` is the delivery that it has, or else the one that it asks for. */
export function yamlOf(memory: LessonMemory): string {
  const lesson = lessonOf(memory);
  const asks = memory.granted ?? (memory.state === "active" ? undefined : lesson.do);
  return [lessonYaml([{ ...lesson, do: asks }]), ...listOf(memory.lesson.facets).map(facetComment)].join("\n");
}

/** What review recommends for a lesson. */
export interface Recommendation extends DeliveryAdvice {
  reach: Reach;
  trial: Trial;
  /** The trial, in a line. */
  tried: string;
}

/** How review recommends that a lesson be delivered, and where. Too costly for a list. */
export function advise(store: LessonStore, memory: Memory): Recommendation | undefined {
  if (!answersCalls(memory) || !isCurrent(memory.state)) return undefined;
  const trial = trialOf(store, memory);
  const tried = trialLine(trial, claimsFailure(memory.lesson.form));
  return { ...adviseDelivery(store, memory), reach: adviseReach(memory), trial, tried };
}

/** A lesson as review shows it: with the delivery that it has, or that is recommended while it waits. */
export interface ShownLesson extends Preview {
  yaml: string;
}

export function showLesson(
  store: LessonStore,
  memory: Memory,
  advice: Recommendation | undefined,
): ShownLesson | undefined {
  if (!answersCalls(memory)) return undefined;
  const how = memory.state === "active" && !memory.note ? (memory.granted ?? "hint") : (advice?.recommended ?? "hint");
  return { yaml: yamlOf(memory), ...previewOf(store, memory, how) };
}

/** Current memories that say nearly the same, or that answer the same error. */
export function nearDuplicates(
  { memories }: LessonStore,
  { id, content, lesson, replaces, forgets }: Memory,
): Memory[] {
  if (forgets) return [];
  const { same, near } = twinsOf(memories, content);
  // Drafts share their sentence's frame, so two are alike by their error and not by their words.
  const alike = lesson ? [...lookUp(memories, namesOf(lesson)), ...near.filter((one) => !one.lesson)] : near;
  const others = [...same, ...alike].filter((one) => one.id !== id && one.id !== replaces && isCurrent(one.state));
  return [...new Map(others.map((one) => [one.id, one])).values()];
}

/** Puts first the lessons that would have answered most, then the rest, newest first, and last those whose fix never ran. */
export function bestFirst(store: LessonStore, waiting: Memory[]): Memory[] {
  const { tally } = store.memories.project;
  const ranked = waiting.map((memory) => {
    const { lesson } = memory;
    const trial = isUntried(memory) ? trialOf(store, memory) : undefined;
    const answers = trial?.answers ?? (lesson && !lesson.convention ? tally.strikes(...namesOf(lesson)).count : 0);
    return {
      memory,
      unproven: Number(lacksProof(memory, trial)),
      answers,
      strength: lesson ? strengthOf(lesson, tally) : 0,
    };
  });
  return ranked
    .sort((a, b) => a.unproven - b.unproven || b.answers - a.answers || b.strength - a.strength)
    .map(({ memory }) => memory);
}

/** All that waits for a person: proposals, memories that have gone stale, and lessons that have gone back to hinting. */
export const reviewQueue = (store: LessonStore): Memory[] =>
  bestFirst(store, [
    ...listMemories(store.memories, { states: ["proposed", "stale"] }),
    ...store.memories.journals().flatMap(({ index }) => index.stoodDown()),
  ]);
