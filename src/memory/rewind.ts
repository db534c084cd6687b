import { commandLine } from "../prompt/words.ts";
import { Refusal } from "../store/refusal.ts";
import type { Effect } from "./journal-format.ts";
import type { Standing } from "./memory.ts";
import type { LoggedEffect, OperationLog } from "./operation-log.ts";

/** The effects that reverse one operation and leave later, unrelated ones alone. */
export function undoEffects(log: OperationLog, op: string): Effect[] {
  const target = log.get(op);
  if (!target) throw new Refusal("not-found", `There is no operation ${op}. \`hardwon memory log\` lists them.`);
  if (target.undone) throw new Refusal("conflict", `Operation ${op} has already been undone.`);
  const dependents = log.dependents(target);
  if (dependents[0]) {
    const names = dependents.map((later) => `${later.op} (${later.action})`).join(", ");
    const next = `Undo that first: ${commandLine("memory", "undo", dependents[0].op)}`;
    throw new Refusal("conflict", `Cannot undo ${op}: a later operation changed the same memory: ${names}. ${next}`);
  }
  return log.effects(target).map(({ id, before }) => ({ id, standing: before }));
}

/** What restoring a snapshot would do to each memory. Proposals made since then stay in the queue, or return to it. */
export function restoreEffects(log: OperationLog, name: string): LoggedEffect[] {
  const snapshot = log.snapshots().find(({ target }) => target === name);
  if (!snapshot) throw new Refusal("not-found", `There is no snapshot "${name}". \`hardwon memory log\` lists them.`);
  return log.since(snapshot).flatMap(({ id, content, before: then, after: now, first, action }) => {
    const isLaterProposal = action === "propose" || (action === "import" && first.state === "proposed");
    // A person's refusal of a later proposal stands, or it would be proposed to them again.
    if (isLaterProposal && then.state === "gone" && ["rejected", "blocked", "deleted", "gone"].includes(now.state))
      return [];
    const after: Standing = isLaterProposal && then.state === "gone" ? { state: "proposed" } : then;
    return JSON.stringify(after) === JSON.stringify(now) ? [] : [{ id, content, before: now, after }];
  });
}
