import type { Done, Memories, Origin } from "../../src/memory/memories.ts";
import { globalsSince, restoreEffects, snapshotNamed } from "../../src/memory/rewind.ts";
import { type ShownEffect, showEffect } from "../../src/memory/versions.ts";
import { shortHash } from "../../src/store/hash.ts";
import { Refusal } from "../../src/store/refusal.ts";

const SHOWN = 50;

export interface RestorePreview {
  total: number;
  items: ReturnType<typeof restoreEffects>;
  shown: ShownEffect[];
  /** What has happened to the global memories since a project's snapshot, which does not hold them. */
  globals: { total: number; shown: ShownEffect[] };
  /** Names all of this, so that a restore can be held to its preview. */
  mark: string;
}

export function previewRestore(memories: Memories, name: string, global: boolean | undefined): RestorePreview {
  const { operations } = memories.journal(global);
  const own = restoreEffects(operations, name).filter(({ id }) => global || !memories.find(id)?.global);
  const others = global ? [] : globalsSince(memories.journals(), name);
  return {
    total: own.length,
    items: own.slice(0, SHOWN),
    shown: own.slice(0, SHOWN).map(showEffect),
    globals: { total: others.length, shown: others.slice(0, SHOWN).map(showEffect) },
    mark: shortHash(JSON.stringify([own, others])),
  };
}

interface Restore {
  target: string;
  withGlobals?: boolean | undefined;
  mark?: string | undefined;
}

export function restore(memories: Memories, { target, withGlobals, mark }: Restore, origin: Origin): Done {
  if (mark && mark !== previewRestore(memories, target, origin.global).mark)
    throw new Refusal("conflict", "Conflict: the memories have changed since the preview. Look at it again.");
  const operation = { action: "restore", target } as const;
  if (!withGlobals || origin.global) return memories.apply(operation, origin);
  const taken = snapshotNamed(memories.project.operations, target).ts;
  return memories.applyParts(
    [
      [memories.project, operation],
      [memories.journal(true), { ...operation, taken }],
    ],
    origin,
  );
}
