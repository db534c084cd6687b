import type { ErrorRecords } from "../errors/classes.ts";
import type { Memories } from "../memory/memories.ts";
import type { LessonMemory, Memory } from "../memory/memory.ts";
import type { Operation } from "../memory/operations.ts";
import type { Fits } from "../prompt/budget.ts";
import type { Clock } from "../store/clock.ts";
import type { Project } from "../store/projects.ts";
import { Refusal } from "../store/refusal.ts";

/** What lessons need of the runtime's `ProjectStore`, which lies above them. */
export interface LessonStore extends ErrorRecords {
  project: Project;
  memories: Memories;
  clock: Clock;
  hosted: boolean;
  fits: Fits;
  settings: { autoApprove: "none" | "confirmed" | "all"; prevent: boolean; budgets: { hint: number } };
  /** In a backtest, every pack is on, with all that it asks for. */
  everyPack: boolean;
  /** Lessons that are tried as if they were active, in the place of the stored ones with their ids. */
  trying?: LessonMemory[] | undefined;
}

/** An operation of hardwon's own. If the lock is taken, or a person got there first, it is left for the next occasion. */
export function applyIfFree(memories: Memories, operation: Operation, reason: string, global?: true): void {
  try {
    memories.apply(operation, { actor: "trigger", reason, global });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

/** Once a person has had a hand in a draft, by an undo for one, it is theirs to decide. */
export function isUntouched(memories: Memories, { id, global }: Memory): boolean {
  const { operations } = memories.journal(global);
  return operations.naming(id).every(({ actor }) => actor === "trigger");
}
