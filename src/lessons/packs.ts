import { risksOf } from "../compose/risk.ts";
import type { Delivery } from "../match/form.ts";
import { writtenRecord } from "../memory/lesson.ts";
import type { Done } from "../memory/memories.ts";
import type { LessonMemory, Standing } from "../memory/memory.ts";
import { keyOfPackLesson, type PackLesson, packLessons, packNames } from "../packs/index.ts";
import { Refusal } from "../store/refusal.ts";
import type { Shelf } from "./shelf.ts";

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

export const switchesOf = ({ memories }: Shelf): Switches => memories.journals()[1]?.index.switches() ?? new Map();

export const isSwitchedOff = (switches: Switches, { pack, lesson }: PackLesson): boolean =>
  (switches.get(lesson.id) ?? switches.get(pack))?.state === "disabled";

/** Before there were packs, each such lesson was a draft, and what a person decided about that still holds. */
function wasRefused({ memories }: Shelf, { lesson }: PackLesson): boolean {
  const stored = memories.journals().flatMap(({ index }) => index.filedUnder([keyOfPackLesson(lesson.id)]));
  return (
    stored.some(({ state, note }) => state === "rejected" || state === "blocked" || (state === "deleted" && !note)) &&
    !stored.some(({ state }) => state === "active")
  );
}

/** How a pack's lesson is delivered here. Undefined if it is off. */
export function deliveryOf(shelf: Shelf, switches: Switches, packed: PackLesson): Delivery | undefined {
  const { pack, lesson, action } = packed;
  if (shelf.everyPack) return lesson.do ?? "hint";
  const chosen = switches.get(lesson.id) ?? switches.get(pack);
  const isOn = chosen
    ? chosen.state === "enabled"
    : shelf.settings.autoApprove === "all" && risksOf(memoryOfPackLesson(packed)).length === 0;
  if (!isOn || (!switches.has(lesson.id) && wasRefused(shelf, packed))) return undefined;
  return action && chosen?.approved?.includes(action) ? (lesson.do ?? "hint") : "hint";
}

/** A person has said no to it, in one way or the other. */
export const isUnwanted = (shelf: Shelf, switches: Switches, packed: PackLesson): boolean =>
  isSwitchedOff(switches, packed) || wasRefused(shelf, packed);

/** Switches packs or single lessons for this machine, as one operation. With `rewrites`, it approves what they do before a call today. */
export function switchPacks({ memories }: Shelf, names: string[], to: "enabled" | "disabled", rewrites = false): Done {
  const switches = [...new Set(names)].map((name) => {
    const named = packLessons().filter(({ pack, lesson }) => pack === name || lesson.id === name);
    if (named.length === 0)
      throw new Refusal(
        "not-found",
        `There is no pack or lesson "${name}". The packs are ${packNames().join(", ")}; \`hardwon lessons packs\` lists their lessons.`,
      );
    const approved = rewrites ? named.flatMap(({ action }) => action ?? []).join(" ") : "";
    return { name, standing: { state: to, approved: approved || undefined } };
  });
  return memories.apply(
    { action: to === "enabled" ? "enable" : "disable", switches },
    { actor: "person", global: true },
  );
}
