import { risksOf } from "../../match/compose/risk.ts";
import type { Delivery } from "../../match/form.ts";
import { keyOfPackLesson, type PackLesson, packLessons, packNames } from "../../match/packs/index.ts";
import { writtenRecord } from "../../memory/lesson.ts";
import type { Done } from "../../memory/memories.ts";
import { type LessonMemory, type Memory, NO_ACTION, type Standing } from "../../memory/memory.ts";
import { Refusal } from "../../store/refusal.ts";
import type { LessonStore } from "../store.ts";

/** A pack's lesson in the shape of a stored one. No journal holds it. */
export function memoryOfPackLesson(
  { pack, lesson: { say, ...form } }: PackLesson,
  how: Delivery = "hint",
): LessonMemory {
  const key = keyOfPackLesson(form.id);
  const lesson = { ...writtenRecord(form, key), by: "pack", error: key, belongsTo: "machine" } as const;
  const standing = { state: "active", granted: how === "hint" ? undefined : how, global: true } as const;
  return {
    id: form.id,
    type: "learning",
    scope: pack,
    tags: [],
    content: say,
    lesson,
    ...standing,
    author: "import",
    created: "",
    updated: "",
  };
}

/** What a person has switched, for a pack or a single lesson. */
export type Switches = ReadonlyMap<string, Standing>;

export const switchesOf = ({ memories }: LessonStore): Switches =>
  memories.journals()[1]?.index.switches() ?? new Map();

/** Whether a person has said anything about packs, with a switch or a setting. */
export const arePacksChosen = (store: LessonStore, switches = switchesOf(store)): boolean =>
  store.settings.autoApprove === "all" || switches.size > 0;

/** Two lessons that say the same are one to a person. */
const twinsOf = ({ lesson }: PackLesson): PackLesson[] => packLessons().filter((one) => one.lesson.say === lesson.say);

/** The switch that decides: its own, a twin's that is off, or its pack's. */
const switchOf = (switches: Switches, packed: PackLesson): Standing | undefined =>
  switches.get(packed.lesson.id) ??
  twinsOf(packed)
    .map(({ lesson }) => switches.get(lesson.id))
    .find((one) => one?.state === "disabled") ??
  switches.get(packed.pack);

export const isSwitchedOff = (switches: Switches, packed: PackLesson): boolean =>
  switchOf(switches, packed)?.state === "disabled";

/** The copies of a pack's lesson that release 0.1 drafted. */
export const formerDrafts = ({ memories }: LessonStore, { lesson }: PackLesson): Memory[] =>
  memories.journals().flatMap(({ index }) => index.filedUnder([keyOfPackLesson(lesson.id)]));

/** What a person decided about such a draft still holds. One that hardwon took out of the queue was not decided. */
function wasRefused(store: LessonStore, packed: PackLesson): boolean {
  const isRefused = ({ id, state, global }: Memory): boolean =>
    state === "deleted"
      ? store.memories.journal(global).operations.naming(id).at(-1)?.actor === "person"
      : state === "rejected" || state === "blocked";
  const stored = twinsOf(packed).flatMap((one) => formerDrafts(store, one));
  return stored.some(isRefused) && !stored.some(({ state }) => state === "active");
}

/** How a pack's lesson is delivered here. Undefined if it is off. */
export function deliveryOf(store: LessonStore, switches: Switches, packed: PackLesson): Delivery | undefined {
  const { lesson, action } = packed;
  if (store.everyPack) return lesson.do ?? "hint";
  const chosen = switchOf(switches, packed);
  const isOn = chosen
    ? chosen.state === "enabled"
    : store.settings.autoApprove === "all" && risksOf(memoryOfPackLesson(packed)).length === 0;
  if (!isOn || (!switches.has(lesson.id) && wasRefused(store, packed))) return undefined;
  return action && chosen?.approved?.includes(action) ? (lesson.do ?? "hint") : "hint";
}

/** A person has said no to it, in one way or the other. */
export const isUnwanted = (store: LessonStore, switches: Switches, packed: PackLesson): boolean =>
  isSwitchedOff(switches, packed) || wasRefused(store, packed);

/** A pack's lessons, or the one lesson of that id. */
export function lessonsNamed(name: string): PackLesson[] {
  const named = packLessons().filter(({ pack, lesson }) => pack === name || lesson.id === name);
  if (named.length > 0) return named;
  throw new Refusal(
    "not-found",
    `There is no pack or built-in lesson "${name}". The packs are ${packNames().join(", ")}; \`hardwon lessons packs NAME\` lists a pack's lessons.`,
  );
}

/**
 * Switches packs or single lessons for this machine, as one operation. With `rewrites`, it approves what they do before a call today.
 * A lesson that was disabled by itself stays so. One that was enabled by itself goes off with its pack, and gains its pack's rewrites.
 */
export function switchPacks(store: LessonStore, names: string[], to: "enabled" | "disabled", rewrites = false): Done {
  const acts = rewrites && to === "enabled";
  const standingOf = (name: string): Standing => {
    const actions = lessonsNamed(name).flatMap(({ action }) => action ?? []);
    return { state: to, approved: acts ? actions.join(" ") || NO_ACTION : undefined };
  };
  const before = switchesOf(store);
  const changes = new Map(names.map((name) => [name, standingOf(name)]));
  for (const { id } of names.flatMap(lessonsNamed).map(({ lesson }) => lesson)) {
    if (changes.has(id) || before.get(id)?.state !== "enabled") continue;
    if (to === "disabled") changes.set(id, { state: "gone" });
    else if (acts) changes.set(id, standingOf(id));
  }
  const switches = [...changes].map(([name, standing]) => ({ name, standing }));
  return store.memories.apply(
    { action: to === "enabled" ? "enable" : "disable", switches },
    { actor: "person", global: true },
  );
}
