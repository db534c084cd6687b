import { lookFromHere } from "../../src/hosts/look/here.ts";
import { listPacks, packOf } from "../../src/lessons/pack-list.ts";
import { type TriedLesson, type TriedPack, tryAction, tryPacks } from "../../src/lessons/pack-trial.ts";
import { sumOf, type Touched } from "../../src/lessons/trial.ts";
import type { ProjectStore } from "../../src/runtime/project-store.ts";

const MAX_TOUCHED = 5;

export interface ShownLesson extends TriedLesson {
  /** What it does before a call, with the first commands that it would have touched. The counts are of all. */
  action: { sentence: string; calls: number; passed: number; touched: Touched[] } | undefined;
}

export function packsView(store: ProjectStore): { failures: number; packs: TriedPack[] } {
  return tryPacks(store, listPacks(store), lookFromHere(store.project.root));
}

/** The pack of that name, or the one that holds a lesson or a switch of that id. */
export function packView(
  store: ProjectStore,
  id: string,
): { pack?: Omit<TriedPack, "lessons"> & { lessons: ShownLesson[] } } {
  const facts = lookFromHere(store.project.root);
  const name = packOf(id);
  const pack = name && tryPacks(store, listPacks(store), facts).packs.find((one) => one.name === name);
  if (!pack) return {};
  const shown = (lesson: TriedLesson): ShownLesson => {
    const { sentence, touched = [] } = tryAction(store, lesson.id, facts) ?? {};
    const counts = { calls: sumOf(touched, "times"), passed: sumOf(touched, "passed") };
    return {
      ...lesson,
      action: sentence ? { sentence, ...counts, touched: touched.slice(0, MAX_TOUCHED) } : undefined,
    };
  };
  return { pack: { ...pack, lessons: pack.lessons.map(shown) } };
}
