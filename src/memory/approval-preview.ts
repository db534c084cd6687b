import { Refusal } from "../store/refusal.ts";
import type { Memories } from "./memories.ts";
import { isCurrent, type Memory } from "./memory.ts";
import { aimsOf, plan } from "./operations.ts";
import { latestOf } from "./versions.ts";

/** What approving a memory would do beyond the memory itself. */
export interface ApprovalPreview {
  /** Every memory that it would supersede or delete. For an outdated one, those that stand in their place today. */
  displaced: Memory[];
  /** What it proposes to change has been changed or withdrawn since. */
  outdated: boolean;
  /** Why it cannot be approved as it is. */
  obstacle?: string | undefined;
}

function presentAims(memories: Memories, memory: Memory): Memory[] {
  return (memory.forgets ? [memory.forgets] : aimsOf(memory)).flatMap((aim) => {
    const latest = latestOf(memories, aim);
    if (latest?.state === "rejected") return presentAims(memories, latest);
    return latest && isCurrent(latest.state) && latest.global === memory.global ? [latest] : [];
  });
}

/** Plans the approval without carrying it out, so that what review shows cannot differ from what it does. */
export function previewApproval(memories: Memories, memory: Memory): ApprovalPreview {
  const { id, state, global } = memory;
  if (!["proposed", "stale", "rejected"].includes(state)) return { displaced: [], outdated: false };
  const planning = { journal: memories.journal(global), newId: () => "", admit: () => memories.admit(memory, global) };
  try {
    const others = plan({ action: "approve", ids: [id] }, planning).filter((effect) => effect.id !== id);
    return { displaced: others.map((effect) => memories.get(effect.id)), outdated: false };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const present = new Map(presentAims(memories, memory).map((one) => [one.id, one]));
    present.delete(id);
    return { displaced: [...present.values()], outdated: error.kind !== "invalid", obstacle: error.message };
  }
}
