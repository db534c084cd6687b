import type { DraftQueue } from "../lessons/queue/queue.ts";
import { followBranch } from "../lessons/team/follow.ts";
import { receiveShared } from "../lessons/team/receive.ts";
import type { Memories } from "../memory/memories.ts";
import { compactTally } from "../memory/tally-files.ts";
import { count } from "../prompt/words.ts";
import { SLICE_LINES } from "../store/catch-up.ts";
import { shortHash } from "../store/hash.ts";
import { Refusal } from "../store/refusal.ts";
import { damageToMemories } from "./damage.ts";
import type { Notice } from "./events.ts";
import { facetNotices } from "./facet-faults.ts";
import type { ProjectStore } from "./project-store.ts";

export const faultNotice = (problem: string): Notice => ({
  topic: "fault",
  text: `${problem} (your tools are not affected). Run: hardwon status`,
  level: "warning",
});

/** Hooks rebuild an index a slice at a time, and would be silent for that long without a word of why. */
export function catchingUp({ hosted, memories }: ProjectStore): Notice[] {
  if (!hosted || (memories.isReady() && memories.project.tally.isReady())) return [];
  const text =
    "catching up on its store, so memories and hints may be missing. To finish that now, run: hardwon status";
  return [{ topic: "indexes", text, level: "info" }];
}

export function receiveTeamLessons(store: ProjectStore): Notice[] {
  const notices: Notice[] = [];
  try {
    // Each is told only once anyway, so no two share a topic.
    for (const told of followBranch(store))
      notices.push({ ...told, topic: `team ${shortHash(told.text, String(store.clock.now()))}` });
    receiveShared(store, store.hosted);
  } catch (error) {
    // With the lock taken, the team's lessons arrive on a later turn.
    if (!(error instanceof Refusal && error.kind === "busy")) throw error;
  }
  return notices;
}

/** Work that can wait for the end of a turn. Inside a host it does one slice of each kind. */
export function keepUp({ evidenceIndex, memories, project, clock, hosted }: ProjectStore): void {
  memories.finishInterrupted();
  evidenceIndex.keepUp();
  compactTally(memories.project.cache, project.folder, clock.now(), {
    left: hosted ? SLICE_LINES : Number.POSITIVE_INFINITY,
  });
}

/** How many drafts review would show. */
export const waitingCount = (memories: Memories): number =>
  memories
    .journals()
    .map(({ index }) => index.total("proposed") + index.total("stale") + index.stoodDown().length)
    .reduce((sum, total) => sum + total);

/** What is worth a word to the user when a turn ends. */
export function noticesAfterTurn(store: ProjectStore, queue: DraftQueue, isSubagent: boolean): Notice[] {
  const notices = isSubagent ? [] : [...catchingUp(store), ...facetNotices(store)];
  // Neither a held lock nor damage loses anything or throws, and both matter if they last a whole turn.
  queue.flush();
  const [damage] = damageToMemories(store);
  if (queue.isHeldUp && store.memories.isReady())
    notices.push(faultNotice("another process holds the store's lock, so a draft is filed later"));
  if (damage) notices.push(faultNotice(`${damage.name} has ${count(damage.lines, "damaged line")}`));
  const waiting = isSubagent ? 0 : waitingCount(store.memories);
  const text = `${count(waiting, "draft")} waiting for review. Run: hardwon review`;
  return waiting > 0 ? [...notices, { topic: "drafts", text, level: "info" }] : notices;
}
