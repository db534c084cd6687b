import type { Done } from "../../memory/memories.ts";
import { isCurrent, waitsForReview } from "../../memory/memory.ts";
import { mainRemote } from "../../store/default-branch.ts";
import { findCheckout } from "../../store/git.ts";
import { messageOf, Refusal } from "../../store/refusal.ts";
import type { LessonStore } from "../store.ts";
import { type Branch, readBranch } from "./branch.ts";
import { changesFor, heldAs, isOff, newsLine, wasSwitchedOff } from "./changes.ts";
import {
  cloneOf,
  currentlyGoverned,
  faultOf,
  objectsOf,
  problemLine,
  progressOf,
  saveProgress,
  trustOf,
} from "./follow.ts";

/* What a person decides about the repository's lessons. */

const cannot = (why: string): Refusal =>
  new Refusal(
    "invalid",
    `Trust follows a remote's default branch, but ${why}. To activate a file as it stands: hardwon lessons add FILE`,
  );

/** Lets the default branch govern, and activates its lessons in the same operation. */
export function trustRepository(store: LessonStore): Done & { news: string } {
  const checkout = findCheckout(store.project.root);
  if (!checkout) throw cannot("this is no git repository");
  const remote = mainRemote(checkout);
  if (!remote) throw cannot("this repository has no remote");
  let read: Branch;
  try {
    const last = trustOf(store)?.url === remote.url ? progressOf(store)?.read : undefined;
    read = readBranch(store, objectsOf(store, checkout), remote, last, true);
  } catch (error) {
    throw cannot(messageOf(error));
  }
  const trust = { state: "enabled", approved: `${cloneOf(checkout)} ${remote.url}` } as const;
  let changes = changesFor(store.memories, read, []);
  const done = store.memories.decide(
    { actor: "person", reason: `${read.branch} of ${remote.url}`.slice(0, 500) },
    () => {
      changes = changesFor(store.memories, read, []);
      return { action: "trust", trust, put: changes.put, withdraw: changes.withdraw };
    },
  ) as Done;
  saveProgress(store, { read, clone: cloneOf(checkout), followed: changes.followed });
  return { ...done, news: newsLine(changes) };
}

/** Undefined if there was no trust. */
export const revokeTrust = (store: LessonStore): Done | undefined =>
  store.memories.decide(
    { actor: "person" },
    () =>
      trustOf(store) && { action: "revoke", trust: { state: "disabled" }, put: [], withdraw: currentlyGoverned(store) },
  );

/** The ids of the lessons that govern, or would if they were not switched off. */
export const governedIds = (store: LessonStore): string[] =>
  (trustOf(store) && progressOf(store)?.read.lessons.map(({ id }) => id)) ?? [];

/** Switches governed lessons for this person. One that is switched on arrives afresh when the branch is next followed. */
export function switchGoverned({ memories }: LessonStore, names: string[], to: "enabled" | "disabled"): Done {
  const held = [...new Set(names)].map((name) => heldAs(memories, name));
  const ids = held
    .flatMap((all) =>
      to === "disabled" ? all.filter(({ state }) => isCurrent(state)) : isOff(all) ? all.filter(wasSwitchedOff) : [],
    )
    .map(({ id }) => id);
  if (ids.length === 0) throw new Refusal("conflict", `Already ${to}: ${names.join(", ")}.`);
  return to === "disabled"
    ? memories.apply({ action: "delete", ids }, { actor: "person", reason: "switched off" })
    : memories.apply({ action: "follow", put: [], withdraw: ids }, { actor: "person", reason: "switched on" });
}

export interface TrustStatus {
  remote: string;
  branch: string | undefined;
  commit: string | undefined;
  lessons: number;
  waiting: string[];
  off: string[];
  problems: string[];
}

export function trustStatus(store: LessonStore): TrustStatus | undefined {
  const trust = trustOf(store);
  if (!trust) return undefined;
  const read = progressOf(store)?.read;
  const held = (read?.lessons ?? []).map(({ id }) => ({ id, all: heldAs(store.memories, id) }));
  return {
    remote: trust.url,
    branch: read?.branch,
    commit: read?.commit,
    lessons: held.length,
    waiting: held.filter(({ all }) => all.some(waitsForReview)).map(({ id }) => id),
    off: held.filter(({ all }) => isOff(all)).map(({ id }) => id),
    problems: [faultOf(store) ?? [], read?.problems.map((problem) => problemLine(read, problem)) ?? []].flat(),
  };
}
