import { saidBy } from "../../match/after.ts";
import { type Call, type PendingCall, type Place, pendingCall } from "../../match/call.ts";
import { cuesOfCall, SAYS } from "../../match/cues.ts";
import type { Approved } from "../../match/facet.ts";
import type { Facts } from "../../match/facts.ts";
import type { Delivery } from "../../match/form.ts";
import { type Candidate, type Match, match } from "../../match/match.ts";
import { type PackLesson, packLesson, packLessons } from "../../match/packs/index.ts";
import { type LessonRecord, lessonOf } from "../../memory/lesson.ts";
import type { Memories } from "../../memory/memories.ts";
import { hasLesson, type LessonMemory, type State } from "../../memory/memory.ts";
import { AS_TYPED } from "../../prompt/hint.ts";
import { arePacksChosen, deliveryOf, isSwitchedOff, memoryOfPackLesson, switchesOf } from "../packs/switches.ts";
import type { LessonStore } from "../store.ts";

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

/** A facet is code, so it runs only while a person's own approval stands. */
export const approvedFacets = ({ id, state, auto, lesson: { facets } }: LessonMemory): Approved | undefined =>
  facets && state === "active" && !auto ? { memory: id, facets } : undefined;

export function candidateOf(memories: Memories, memory: LessonMemory, granted: Delivery): Stored {
  const { lesson, global } = memory;
  return {
    memory,
    lesson: lessonOf(memory),
    granted,
    approved: approvedFacets(memory),
    source: lesson.fix === "edit" ? "pointer" : lesson.by,
    global,
    // Only a tie between two lessons that match asks for it.
    get trust() {
      return lesson.by === "pack" ? 0 : trustIn(memories, lesson);
    },
  };
}

/** The lessons that are filed under some cues or errors, or under a text that `said` holds. The project's come first. */
export const lookUp = (memories: Memories, cues: string[], said?: string, states?: readonly State[]): LessonMemory[] =>
  memories
    .journals()
    .flatMap(({ index }) => index.filedUnder(cues, said, states))
    .filter(hasLesson);

/** What a call's lessons are looked up by. */
interface Cued {
  cues: string[];
  said: string;
}

const cuedBy = (call: Call): Cued => ({ cues: cuesOfCall(call), said: "failure" in call ? saidBy(call).folded : "" });

/** The few lessons that could match a call. */
export function lookUpFor(memories: Memories, call: Call, states: readonly State[] = ["active"]): LessonMemory[] {
  const { cues, said } = cuedBy(call);
  return lookUp(memories, cues, said, states);
}

function storedFor({ memories, trying = [] }: LessonStore, { cues, said }: Cued): LessonMemory[] {
  const isReplaced = (stored: LessonMemory): boolean => trying.some(({ id }) => id === lessonOf(stored).id);
  return [...trying, ...lookUp(memories, cues, said, ["active"]).filter((stored) => !isReplaced(stored))];
}

/** Each lesson of the packs, with the texts among its cues. */
let withTexts: [PackLesson, string[]][] | undefined;

function packedUnder({ cues: all, said }: Cued): PackLesson[] {
  withTexts ??= packLessons().map((one) => [
    one,
    one.cues.flatMap((cue) => (cue.startsWith(SAYS) ? cue.slice(SAYS.length) : [])),
  ]);
  const cues = new Set(all);
  return withTexts
    .filter(([one, texts]) => one.cues.some((cue) => cues.has(cue)) || texts.some((text) => said.includes(text)))
    .map(([one]) => one);
}

/** The lessons of the packs that could match a call. */
export const packedFor = (call: Call): PackLesson[] => packedUnder(cuedBy(call));

/** The same as hints, whether their packs are on or not. */
export const packHintsFor = (call: Call): LessonMemory[] => packedFor(call).map((one) => memoryOfPackLesson(one));

/** All that is active and could match a call: what is stored, and then the lessons of the packs that are on. */
export function activeFor(store: LessonStore, call: Call, switches = switchesOf(store)): LessonMemory[] {
  const cued = cuedBy(call);
  const stored = storedFor(store, cued);
  if (!store.everyPack && !arePacksChosen(store, switches)) return stored;
  const packed = packedUnder(cued).flatMap((one) => {
    const how = deliveryOf(store, switches, one);
    return how ? memoryOfPackLesson(one, how) : [];
  });
  // A built-in lesson that was approved as a draft goes off with its pack.
  const isOff = ({ lesson: { by, form } }: LessonMemory): boolean =>
    by === "pack" && packLessons().some((one) => one.lesson.id === form.id && isSwitchedOff(switches, one));
  return [...stored.filter((one) => !isOff(one)), ...packed];
}

/** What some lessons would do about a call, the one that acts first. With `hintsOnly`, only a refusal may do more. */
export function matchesAmong(
  { memories, settings }: LessonStore,
  lessons: LessonMemory[],
  call: Call,
  facts: Facts,
  hintsOnly = false,
): Match<Stored>[] {
  const mayAct = ({ granted }: LessonMemory): boolean => settings.prevent && (!hintsOnly || granted === "refuse");
  return match(
    lessons.map((one) => candidateOf(memories, one, (mayAct(one) && one.granted) || "hint")),
    call,
    facts,
  );
}

export const matchesFor = (store: LessonStore, call: Call, facts: Facts): Match<Stored>[] =>
  matchesAmong(store, activeFor(store, call), call, facts);

/** The same for an edit, or the end of a turn. */
export const matchesPending = (store: LessonStore, call: PendingCall, facts: Facts, mayAct = true): Match<Stored>[] =>
  matchesAmong(store, storedFor(store, cuedBy(call)), call, facts, !mayAct);

/** The same for a command line that has not run. Where no lesson looks at one, it is not parsed. */
export function matchesBefore(
  store: LessonStore,
  line: string,
  place: Place,
  facts: Facts,
  hintsOnly = false,
): Match<Stored>[] {
  const switches = switchesOf(store);
  const packsAct = store.everyPack || [...switches.values()].some(({ approved }) => approved);
  if (!packsAct && !store.trying && !store.memories.journals().some(({ index }) => index.looksAhead())) return [];
  const matches = (text: string, asHints: boolean): Match<Stored>[] => {
    const call = pendingCall(text, place);
    return matchesAmong(store, activeFor(store, call, switches), call, facts, asHints);
  };
  // No rewrite makes a line that would be refused.
  return matches(line, hintsOnly || AS_TYPED.test(line)).filter(
    ({ to }) => !to || matches(to, true)[0]?.how !== "refuse",
  );
}

/** The lesson, stored or a pack's, that acted under an id. */
export function findLesson(store: LessonStore, id: string): LessonMemory | undefined {
  const stored = store.memories.find(id);
  if (stored) return hasLesson(stored) ? stored : undefined;
  const packed = packLesson(id);
  return packed && memoryOfPackLesson(packed, deliveryOf(store, switchesOf(store), packed));
}
