import { shortHash } from "../store/hash.ts";
import { Refusal } from "../store/refusal.ts";
import type { Journal } from "./journal.ts";
import type { Done, Memories, Origin } from "./memories.ts";
import { isCurrent, type Memory } from "./memory.ts";
import { MOVE } from "./moving.ts";
import type { Operation } from "./operations.ts";
import { restoreEffects, snapshotNamed } from "./rewind.ts";
import { type ShownEffect, showEffect } from "./versions.ts";

const SHOWN = 50;

interface RestorePreview {
  total: number;
  items: ReturnType<typeof restoreEffects>;
  shown: ShownEffect[];
  /** What has happened to the global memories since a project's snapshot, which does not hold them. */
  globals: { total: number; shown: ShownEffect[] };
  /** The project's memories that were made global since. They stay so, unless they are taken back. */
  moved: Pick<Memory, "id" | "state" | "content">[];
  /** Names all of this, so that a restore can be held to its preview. */
  mark: string;
}

function movedSince(memories: Memories, name: string): RestorePreview["moved"] {
  const [project, machine] = [memories.project.operations, memories.journals()[1]?.operations];
  const { seq } = snapshotNamed(project, name);
  const moves = machine?.list().filter(({ action, op }) => action === MOVE && (project.get(op)?.seq ?? 0) > seq) ?? [];
  const ids = new Set(
    moves
      .flatMap((move) => machine?.effects(move) ?? [])
      .flatMap(({ id, before }) => (before.state === "gone" ? id : [])),
  );
  return [...ids].flatMap((id) => {
    const memory = memories.find(id);
    return memory?.global && isCurrent(memory.state) ? { id, state: memory.state, content: memory.content } : [];
  });
}

export function previewRestore(memories: Memories, name: string, global: boolean | undefined): RestorePreview {
  const { operations } = memories.journal(global);
  const own = restoreEffects(operations, name).filter(({ id }) => global || !memories.find(id)?.global);
  const machine = global ? undefined : memories.journals()[1];
  const others = machine ? restoreEffects(machine.operations, name, snapshotNamed(operations, name).ts) : [];
  const moved = global ? [] : movedSince(memories, name);
  return {
    total: own.length,
    items: own.slice(0, SHOWN),
    shown: own.slice(0, SHOWN).map(showEffect),
    globals: { total: others.length, shown: others.slice(0, SHOWN).map(showEffect) },
    moved,
    mark: shortHash(JSON.stringify([own, others, moved])),
  };
}

interface Restore {
  target: string;
  withGlobals?: boolean | undefined;
  /** What was made global since returns to the project. */
  takeBack?: boolean | undefined;
  mark?: string | undefined;
}

export function restore(memories: Memories, { target, withGlobals, takeBack, mark }: Restore, origin: Origin): Done {
  if (mark && mark !== previewRestore(memories, target, origin.global).mark)
    throw new Refusal("conflict", "Conflict: the memories have changed since the preview. Look at it again.");
  if (origin.global) return memories.apply({ action: "restore", target }, origin);
  const returning = takeBack ? movedSince(memories, target).map(({ id }) => id) : [];
  const operation = { action: "restore", target, returning } as const;
  const parts: [Journal, Operation][] = [[memories.project, operation]];
  const taken = withGlobals ? snapshotNamed(memories.project.operations, target).ts : undefined;
  if (taken || returning.length > 0) parts.push([memories.journal(true), { ...operation, taken }]);
  return memories.applyParts(parts, origin);
}
