import type { Done } from "../../memory/memories.ts";
import { isCurrent, waitsForReview } from "../../memory/memory.ts";
import { mainRemote } from "../../store/default-branch.ts";
import { findCheckout } from "../../store/git.ts";
import { messageOf, Refusal } from "../../store/refusal.ts";
import { type Branch, readBranch } from "./branch.ts";
import { changesFor, heldAs, isOff, newsLine, wasSwitchedOff } from "./changes.ts";
import {
  cloneOf,
  currentlyGoverned,
  type Follower,
  faultOf,
  objectsOf,
  problemLine,
  progressOf,
  saveProgress,
  trustOf,
} from "./follow.ts";
import type { Team } from "./receive.ts";

/* What a person decides about the repository's lessons. */

const cannot = (why: string): Refusal =>
  new Refusal(
    "invalid",
    `Trust follows a remote's default branch, but ${why}. To activate a file as it stands: hardwon lessons add FILE`,
  );

/** Lets the default branch govern, and activates its lessons in the same operation. */
export function trustRepository(team: Follower): Done & { news: string } {
  const checkout = findCheckout(team.project.root);
  if (!checkout) throw cannot("this is no git repository");
  const remote = mainRemote(checkout);
  if (!remote) throw cannot("this repository has no remote");
  let read: Branch;
  try {
    const last = trustOf(team)?.url === remote.url ? progressOf(team)?.read : undefined;
    read = readBranch(team, objectsOf(team, checkout), remote, last, true);
  } catch (error) {
    throw cannot(messageOf(error));
  }
  const trust = { state: "enabled", approved: `${cloneOf(checkout)} ${remote.url}` } as const;
  let changes = changesFor(team.memories, read, []);
  const done = team.memories.decide(
    { actor: "person", reason: `${read.branch} of ${remote.url}`.slice(0, 500) },
    () => {
      changes = changesFor(team.memories, read, []);
      return { action: "trust", trust, put: changes.put, withdraw: changes.withdraw };
    },
  ) as Done;
  saveProgress(team, { read, clone: cloneOf(checkout), followed: changes.followed });
  return { ...done, news: newsLine(changes) };
}

/** Undefined if there was no trust. */
export const revokeTrust = (team: Team): Done | undefined =>
  team.memories.decide(
    { actor: "person" },
    () =>
      trustOf(team) && { action: "revoke", trust: { state: "disabled" }, put: [], withdraw: currentlyGoverned(team) },
  );

/** The ids of the lessons that govern, or would if they were not switched off. */
export const governedIds = (team: Team): string[] =>
  (trustOf(team) && progressOf(team)?.read.lessons.map(({ id }) => id)) ?? [];

/** Switches governed lessons for this person. One that is switched on arrives afresh when the branch is next followed. */
export function switchGoverned({ memories }: Team, names: string[], to: "enabled" | "disabled"): Done {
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

export function trustStatus(team: Team): TrustStatus | undefined {
  const trust = trustOf(team);
  if (!trust) return undefined;
  const read = progressOf(team)?.read;
  const held = (read?.lessons ?? []).map(({ id }) => ({ id, all: heldAs(team.memories, id) }));
  return {
    remote: trust.url,
    branch: read?.branch,
    commit: read?.commit,
    lessons: held.length,
    waiting: held.filter(({ all }) => all.some(waitsForReview)).map(({ id }) => id),
    off: held.filter(({ all }) => isOff(all)).map(({ id }) => id),
    problems: [faultOf(team) ?? [], read?.problems.map((problem) => problemLine(read, problem)) ?? []].flat(),
  };
}
