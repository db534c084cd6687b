import type { Memories } from "../memory/memories.ts";

/** What lessons need of a project: its memories, and the settings that are about them. */
export interface Shelf {
  memories: Memories;
  project: { root: string; folder: string };
  settings: { autoApprove: "none" | "confirmed" | "all"; prevent: boolean; budgets: { hint: number } };
}
