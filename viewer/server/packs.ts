import { lookFromHere } from "../../src/hosts/look/here.ts";
import { listPacks, packOf } from "../../src/lessons/packs/list.ts";
import {
  type PackTrial,
  type TriedLesson,
  type TriedPack,
  tryAction,
  tryPacks,
  withTrial,
} from "../../src/lessons/packs/trial.ts";
import type { ProjectStore } from "../../src/runtime/project-store.ts";
import { summariseTouched, type TouchedSummary } from "./lessons.ts";

export interface PackRow extends TriedLesson {
  /** What it does before a call. */
  action: (TouchedSummary & { sentence: string }) | undefined;
}

interface Kept {
  failures: number;
  trial: PackTrial;
  actions: Map<string, PackRow["action"]>;
}

/** A trial can take seconds, and a switch does not change it. It is kept until the failures do. */
const kept = new WeakMap<ProjectStore, Kept>();

function keptFor(store: ProjectStore): Kept {
  const failures = store.evidenceIndex.cache.count("lines WHERE fingerprint IS NOT NULL");
  const known = kept.get(store);
  if (known?.failures === failures) return known;
  const fresh = { failures, trial: tryPacks(store, lookFromHere(store.project.root)), actions: new Map() };
  kept.set(store, fresh);
  return fresh;
}

function actionOf(store: ProjectStore, id: string): PackRow["action"] {
  const { sentence, touched = [] } = tryAction(store, id, lookFromHere(store.project.root)) ?? {};
  return sentence ? { sentence, ...summariseTouched(touched) } : undefined;
}

export function packsView(store: ProjectStore): { failures: number; packs: TriedPack[] } {
  const { trial } = keptFor(store);
  return { failures: trial.failures, packs: withTrial(listPacks(store), trial) };
}

/** The pack of that name, or the one that holds a lesson or a switch of that id. */
export function packView(
  store: ProjectStore,
  id: string,
): { pack?: Omit<TriedPack, "lessons"> & { lessons: PackRow[] } } {
  const name = packOf(id);
  const pack = name && packsView(store).packs.find((one) => one.name === name);
  if (!pack) return {};
  const { actions } = keptFor(store);
  for (const { id } of pack.lessons) if (!actions.has(id)) actions.set(id, actionOf(store, id));
  return { pack: { ...pack, lessons: pack.lessons.map((lesson) => ({ ...lesson, action: actions.get(lesson.id) })) } };
}
