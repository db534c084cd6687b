/* How the packs stand, for a person to read. */
import { risksOf } from "../../match/compose/risk.ts";
import type { Delivery } from "../../match/form.ts";
import { type PackLesson, packLessons, packNames } from "../../match/packs/index.ts";
import { SWITCH } from "../../memory/memory.ts";
import type { LessonStore } from "../store.ts";
import {
  deliveryOf,
  formerDrafts,
  isSwitchedOff,
  isUnwanted,
  memoryOfPackLesson,
  type Switches,
  switchesOf,
} from "./switches.ts";

export interface ListedLesson {
  id: string;
  say: string;
  /** The most that it can do. */
  asks: Delivery;
  /** What it does in this project. */
  how: Delivery | "off";
  /** The person lets its pack act before a call, but has not approved what this one does there today. */
  waits: boolean;
  /** Why it differs from its pack. */
  note?: string | undefined;
  warnings: string[];
}

export interface ListedPack {
  name: string;
  enabled: boolean;
  /** A person lets it act before a call. */
  rewrites: boolean;
  lessons: ListedLesson[];
}

function listed(store: LessonStore, switches: Switches, packed: PackLesson): ListedLesson {
  const { id, say, do: asks = "hint" } = packed.lesson;
  const [own, isOff] = [switches.get(id), isSwitchedOff(switches, packed)];
  const delivery = deliveryOf(store, switches, packed);
  const draft = isOff ? undefined : formerDrafts(store, packed).find(({ state }) => state === "active");
  const how = draft?.granted ?? delivery ?? (draft ? "hint" : "off");
  const notes = [
    draft && `approved as the draft ${draft.id}`,
    own && `${own.state} by itself`,
    !isOff && isUnwanted(store, switches, packed) && "turned down as a draft",
  ];
  return {
    id,
    say,
    asks,
    how,
    waits: how === "hint" && asks !== "hint" && Boolean((own ?? switches.get(packed.pack))?.approved),
    note: notes.find((note) => typeof note === "string"),
    warnings: risksOf(memoryOfPackLesson(packed)),
  };
}

export function listPacks(store: LessonStore): ListedPack[] {
  const switches = switchesOf(store);
  return packNames().map((name) => {
    const chosen = switches.get(name);
    return {
      name,
      enabled: chosen ? chosen.state === "enabled" : store.settings.autoApprove === "all",
      rewrites: Boolean(chosen?.approved),
      lessons: packLessons()
        .filter(({ pack }) => pack === name)
        .map((packed) => listed(store, switches, packed)),
    };
  });
}

export const waitingIn = (packs: ListedPack[]): string[] =>
  packs.flatMap(({ lessons }) => lessons.filter(({ waits }) => waits).map(({ id }) => id));

/** The pack that an id in the evidence or the journal belongs to: a lesson's, or a switch's. */
export function packOf(id: string): string | undefined {
  const name = id.startsWith(SWITCH) ? id.slice(SWITCH.length) : id;
  return packLessons().find(({ pack, lesson }) => pack === name || lesson.id === name)?.pack;
}
