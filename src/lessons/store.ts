import type { Memories } from "../memory/memories.ts";
import type { LessonMemory } from "../memory/memory.ts";
import type { Fits } from "../prompt/budget.ts";

/** What lessons need of a project: its memories, and the settings that are about them. */
export interface LessonStore {
  memories: Memories;
  /** In a backtest, every pack is on, with all that it asks for. */
  everyPack?: boolean | undefined;
  /** Lessons that are tried as if they were active, in the place of the stored ones with their ids. */
  trying?: LessonMemory[] | undefined;
  project: { id?: string; root: string; folder: string };
  fits?: Fits;
  settings: { autoApprove: "none" | "confirmed" | "all"; prevent: boolean; budgets: { hint: number } };
}
