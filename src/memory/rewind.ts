import { commandLine } from "../prompt/words.ts";
import { Refusal } from "../store/refusal.ts";
import type { Effect } from "./journal-format.ts";
import type { Standing } from "./memory.ts";
import { MOVE } from "./moving.ts";
import type { Logged, LoggedEffect, OperationLog } from "./operation-log.ts";

/** The effects that reverse one operation and leave later, unrelated ones alone. */
export function undoEffects(log: OperationLog, op: string): Effect[] {
  const target = log.get(op);
  if (!target) throw new Refusal("not-found", `There is no operation ${op}. \`hardwon memory log\` lists them.`);
  if (target.undone) throw new Refusal("conflict", `Operation ${op} has already been undone.`);
  if (target.action === "unlearn")
    throw new Refusal(
      "invalid",
      `The evidence behind ${op} is gone. To get its drafts back, learn that history again.`,
    );
  const dependents = log.dependents(target);
  if (dependents[0]) {
    const names = dependents.map((later) => `${later.op} (${later.action})`).join(", ");
    const next = `Undo that first: ${commandLine("memory", "undo", dependents[0].op)}`;
    throw new Refusal("conflict", `Cannot undo ${op}: a later operation changed the same memory: ${names}. ${next}`);
  }
  return log.effects(target).map(({ id, before }) => ({ id, standing: before }));
}

export function snapshotNamed(log: OperationLog, name: string): Logged {
  const snapshot = log.snapshots().find(({ target }) => target === name);
  if (!snapshot) throw new Refusal("not-found", `There is no snapshot "${name}". \`hardwon memory log\` lists them.`);
  return snapshot;
}

/**
 * What restoring a snapshot would do to each memory. Proposals made since then stay in the queue, or return to it.
 * With `taken`, the snapshot is a project's and the log is the global one, which goes back to that time.
 * `returning` have left this journal for the global one, and come back.
 */
export function restoreEffects(
  log: OperationLog,
  name: string,
  taken?: string,
  returning: string[] = [],
): LoggedEffect[] {
  const seq = taken ? log.placeAt(taken) : snapshotNamed(log, name).seq;
  return log.since(seq).flatMap(({ id, content, before, after: now, first, action }) => {
    // What `unlearn` took back stays so, since its evidence is gone.
    if (now.state === "gone" && log.naming(id).at(-1)?.action === "unlearn") return [];
    // What `unlearn` put back, such as a draft that the run had displaced, stays too.
    const then = action === "unlearn" ? first : before;
    // It has left its project, so it goes back to how it arrived: before that, it would be in neither journal.
    const hasArrived = Boolean(taken) && action === MOVE && then.state === "gone" && now.state !== "gone";
    const isLaterProposal = action === "propose" || (action === "import" && first.state === "proposed");
    // A person's refusal of a later proposal stands, or it would be proposed to them again.
    const isRefused = ["rejected", "blocked", "deleted", "gone"].includes(now.state) && !returning.includes(id);
    if (isLaterProposal && then.state === "gone" && isRefused) return [];
    const after: Standing =
      isLaterProposal && then.state === "gone" ? { state: "proposed" } : hasArrived ? first : then;
    return JSON.stringify(after) === JSON.stringify(now) ? [] : [{ id, content, before: now, after }];
  });
}
