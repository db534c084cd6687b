import { errorOf, namesOf } from "../memory/lesson.ts";
import { isCurrent, type Memory } from "../memory/memory.ts";
import type { Delivery } from "../memory/prevention.ts";
import { listMemories } from "../memory/recall.ts";
import type { Counters, Strikes } from "../memory/tally.ts";
import { twinsOf } from "../memory/write-checks.ts";
import { digestLine } from "../prompt/digest.ts";
import { hintText } from "../prompt/hint.ts";
import { lookUp } from "./match.ts";
import { adviseDelivery, type DeliveryAdvice } from "./prevent/choice.ts";
import { strengthOf } from "./queue.ts";
import { adviseReach, type Reach } from "./reach.ts";
import { risksOf } from "./risk.ts";
import type { Shelf } from "./shelf.ts";
import type { Teachable } from "./teach.ts";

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
  /** The memory that it proposes to replace or forget. */
  target?: Memory | undefined;
}

export function describe({ memories }: Shelf, memory: Memory): Reviewed {
  const { lesson, content, replaces, forgets } = memory;
  const [{ tally }, { index }] = [memories.project, memories.journal(memory.global)];
  const target = memory.state === "proposed" ? (replaces ?? forgets) : undefined;
  const isHint = lesson && !lesson.convention;
  return {
    ...memory,
    delivered: isHint
      ? hintText(content, Number.POSITIVE_INFINITY, Boolean(lesson.builtIn || lesson.taught))
      : digestLine(content),
    warnings: forgets ? [] : risksOf(memory),
    why: lesson?.why ?? [],
    delivery: isHint ? (memory.prevents?.how ?? "hint") : undefined,
    strikes: lesson && tally.strikes(...namesOf(lesson)),
    counters: lesson && tally.counters(lesson.key),
    target: target ? index.get(target) : undefined,
  };
}

export interface Advice extends DeliveryAdvice {
  reach: Reach;
}

/** How review recommends that a lesson be delivered, and where. Too costly for a list. */
export function advise(store: Teachable, memory: Memory): Advice | undefined {
  if (!memory.lesson || memory.lesson.convention || !isCurrent(memory.state)) return undefined;
  return { ...adviseDelivery(store, memory), reach: adviseReach(memory) };
}

/** Current memories that say nearly the same, or that answer the same error. */
export function nearDuplicates({ memories }: Shelf, { id, content, lesson, replaces, forgets }: Memory): Memory[] {
  if (forgets) return [];
  const { same, near } = twinsOf(memories, content);
  // Drafts share their sentence's frame, so two are alike by their error and not by their words.
  const alike = lesson
    ? [...lookUp(memories, [errorOf(lesson)]).map(({ memory }) => memory), ...near.filter((one) => !one.lesson)]
    : near;
  const others = [...same, ...alike].filter((one) => one.id !== id && one.id !== replaces && isCurrent(one.state));
  return [...new Map(others.map((one) => [one.id, one])).values()];
}

/** Puts the most useful first: lessons by how much their error costs, then the rest, newest first. */
export function bestFirst({ memories }: Shelf, waiting: Memory[]): Memory[] {
  return waiting
    .map((memory) => ({ memory, strength: memory.lesson ? strengthOf(memory.lesson, memories.project.tally) : 0 }))
    .sort((a, b) => b.strength - a.strength)
    .map(({ memory }) => memory);
}

/** All that waits for a person: proposals, memories that have gone stale, and lessons that have gone back to hinting. */
export const reviewQueue = (store: Shelf): Memory[] =>
  bestFirst(store, [
    ...listMemories(store.memories, { states: ["proposed", "stale"] }),
    ...store.memories.journals().flatMap(({ index }) => index.stoodDown()),
  ]);
