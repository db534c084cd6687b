import type { Memories } from "../../memory/memories.ts";
import { isCurrent, isGoverned, type Memory } from "../../memory/memory.ts";
import type { Following } from "../../memory/operations.ts";
import { latestOf } from "../../memory/versions.ts";
import { type Branch, type Governed, hasFacet, needsApproval, standingOf } from "./branch.ts";
import { revisionOf } from "./file.ts";

/** The revision of each lesson that was last followed, or "" for its removal. It lets a person's undo stand. */
export type Followed = [id: string, revision: string][];

export interface BranchChanges extends Pick<Following, "put" | "withdraw"> {
  followed: Followed;
  /** The ids of the lessons, by what happened to them. */
  news: Record<"added" | "changed" | "removed" | "waiting for your approval", string[]>;
}

/** What the project holds under a lesson's id, newest first. A shared memory may go by its own. */
export function heldAs(memories: Memories, id: string): Memory[] {
  const { index } = memories.project;
  const own = index.get(id) && latestOf(memories, id);
  const named = index.allNamed(id);
  return own && !own.global && !named.some((one) => one.id === own.id) ? [...named, own] : named;
}

/** What hardwon itself takes away has a note. */
export const wasSwitchedOff = ({ state, note }: Memory): boolean => !isCurrent(state) && !note;

export function isOff(held: Memory[]): boolean {
  const [latest] = held.filter(({ state }) => state !== "proposed").sort((a, b) => b.updated.localeCompare(a.updated));
  return latest !== undefined && wasSwitchedOff(latest) && !held.some(({ state }) => state === "active");
}

function isInPlace(memory: Memory, { body, revision }: Governed): boolean {
  // A lesson that the person has activated just so stays their own.
  if (!isGoverned(memory))
    return (
      memory.state === "active" && !hasFacet(body) && revisionOf(memory, memory.granted ?? "hint") === revisionOf(body)
    );
  if (memory.extra?.revision !== revision) return false;
  return needsApproval(body) || (memory.state === "active" && memory.granted === standingOf(body).granted);
}

export const governedIn = (memories: Memories): Memory[] => memories.project.index.allNamed().filter(isGoverned);

/** What brings the memories in line with the branch. Changes nothing. */
export function changesFor(memories: Memories, { lessons, problems }: Branch, before: Followed): BranchChanges {
  const followed = new Map(before);
  const changes: Omit<BranchChanges, "followed"> = {
    put: [],
    withdraw: [],
    news: { added: [], changed: [], removed: [], "waiting for your approval": [] },
  };
  for (const lesson of lessons) {
    const { id, file, revision, body } = lesson;
    const held = heldAs(memories, id);
    if (isOff(held)) followed.delete(id);
    if (isOff(held) || followed.get(id) === revision) continue;
    followed.set(id, revision);
    const current = held.filter(({ state }) => isCurrent(state));
    if (current.some((one) => isInPlace(one, lesson))) continue;
    const standing = standingOf(body);
    // What was approved goes on until its successor is.
    const stays = standing.state === "proposed" ? current.find(({ state }) => state === "active") : undefined;
    changes.put.push({
      body: {
        ...body,
        // A change keeps the lesson's counts.
        lesson: body.lesson && { ...body.lesson, key: held[0]?.lesson?.key ?? body.lesson.key },
        replaces: stays?.id,
        extra: { team: id, governed: file, revision },
      },
      standing,
      supersedes: current.filter((one) => one !== stays).map((one) => one.id),
    });
    changes.news[current.some(({ state }) => state === "active") ? "changed" : "added"].push(id);
    if (needsApproval(body)) changes.news["waiting for your approval"].push(id);
  }

  const [wanted, broken] = [new Set(lessons.map(({ id }) => id)), new Set(problems.map(({ file }) => file))];
  const known = governedIn(memories).flatMap(({ extra }) => (!broken.has(extra?.governed ?? "") && extra?.team) || []);
  for (const id of new Set([...followed.keys(), ...known])) {
    if (wanted.has(id) || followed.get(id) === "") continue;
    const wasFollowed = followed.has(id);
    const current = heldAs(memories, id).filter((one) => isCurrent(one.state) && (wasFollowed || isGoverned(one)));
    followed.set(id, "");
    changes.withdraw.push(...current.map((one) => one.id));
    if (current.length > 0) changes.news.removed.push(id);
  }
  return { ...changes, followed: [...followed] };
}

const MAX_NAMED = 5;

/** As in `added: a, b; removed: c`. Empty if nothing changed. */
export const newsLine = ({ news }: BranchChanges): string =>
  Object.entries(news)
    .filter(([, ids]) => ids.length > 0)
    .map(([what, ids]) => {
      const more = ids.length > MAX_NAMED ? ` and ${ids.length - MAX_NAMED} more` : "";
      return `${what}: ${ids.slice(0, MAX_NAMED).join(", ")}${more}`;
    })
    .join("; ");
