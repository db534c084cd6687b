import { missingFiles } from "../memory/cited-files.ts";
import type { Memory } from "../memory/memory.ts";
import type { MemoryFilter } from "../memory/memory-index.ts";
import { listMemories, recall } from "../memory/recall.ts";
import { shorten } from "../prompt/words.ts";
import type { ProjectStore } from "./project-store.ts";

export interface Recalled extends Memory {
  /** Files that it cites and that have gone. */
  missing?: string[];
}

export type RecallFilter = Pick<MemoryFilter, "type" | "scope" | "tag" | "limit">;

const MAX_NOTE = 400;

/** Active memories for a query. One whose cited file has gone is flagged, and returns to review as stale. */
export function recallActive({ memories, project }: ProjectStore, query: string, filter: RecallFilter): Recalled[] {
  const active = { limit: 10, ...filter, states: ["active"] as const };
  return (query.trim() ? recall(memories, query, active) : listMemories(memories, active)).map((memory) => {
    const missing = missingFiles(memory.files ?? [], project.root);
    // A checkout that is itself gone, or not mounted, says nothing about its files.
    if (missing.length === 0 || missingFiles(["."], project.root).length > 0) return memory;
    const note = shorten(`it cites ${missing.join(", ")}, which no longer exists`, MAX_NOTE);
    // It is active again, so a person has seen this very note and kept the memory.
    const earlier = memories.journal(memory.global).operations.naming(memory.id);
    if (earlier.some(({ action, reason }) => action === "stale" && reason === note)) return memory;
    try {
      memories.apply({ action: "stale", ids: [memory.id], note }, { actor: "trigger", reason: note });
      return { ...memory, state: "stale", note, missing };
    } catch {
      // Recall must work on a store that is locked or read-only. The next one queues it.
      return { ...memory, missing };
    }
  });
}
