import type { Memories } from "./memories.ts";
import { type Memory, type Standing, TRUST } from "./memory.ts";
import type { Logged, LoggedEffect } from "./operation-log.ts";

export interface Version {
  memory: Memory;
  /** The content that it took the place of. */
  before: string | undefined;
  operations: Logged[];
}

/** Every version of a memory, oldest first, whichever of them is named. A merge has several before it. */
export function versionsOf(memories: Memories, id: string): Version[] {
  let latest = memories.get(id);
  const { index, operations } = memories.journal(latest.global);
  while (latest.supersededBy) {
    const next = index.get(latest.supersededBy);
    if (!next) break;
    latest = next;
  }
  const versions: Version[] = [];
  for (const waiting = [latest]; waiting.length > 0; ) {
    const memory = waiting.pop() as Memory;
    const earlier = index.predecessors(memory.id);
    versions.unshift({ memory, before: earlier[0]?.content, operations: operations.naming(memory.id) });
    waiting.push(...earlier);
  }
  return versions;
}

/** A memory, or if the edit or merge that made it was undone, the one that it was made from. */
export function survivorOf(memories: Memories, id: string): Memory | undefined {
  const memory = memories.find(id);
  if (memory) return memory;
  const effects = memories.journals().flatMap(({ operations }) =>
    operations
      .naming(id)
      .slice(0, 1)
      .flatMap((made) => operations.effects(made)),
  );
  const earlier = effects.findLast(({ after }) => after.supersededBy === id);
  return earlier && survivorOf(memories, earlier.id);
}

/** The version that stands in a memory's place today, in whatever state. */
export function latestOf(memories: Memories, id: string): Memory | undefined {
  const memory = survivorOf(memories, id);
  return (
    (memory?.supersededBy && memories.find(memory.supersededBy) && latestOf(memories, memory.supersededBy)) || memory
  );
}

export interface ShownEffect {
  id: string;
  content: string;
  from: string;
  to: string;
  /** The delivery before and after, where it is more than a hint. */
  fromDelivery?: string | undefined;
  toDelivery?: string | undefined;
}

const deliveryIn = ({ granted, approved }: Standing): string | undefined =>
  approved ? "enabled, with rewrites" : granted;

export const showEffect = ({ id, content, before, after }: LoggedEffect): ShownEffect => ({
  id,
  content,
  from: before.state,
  to: after.state,
  fromDelivery: id === TRUST ? undefined : deliveryIn(before),
  toDelivery: id === TRUST ? undefined : deliveryIn(after),
});

export interface LogRow extends Logged {
  /** How many memories it changed, and the first few. */
  changed: number;
  memories: ShownEffect[];
}

const SHOWN_EFFECTS = 5;

/** One operation, with its parts in both journals. It is global if either is. */
export function logRow(memories: Memories, op: string): LogRow | undefined {
  const parts = memories.journals().flatMap(({ operations }) => {
    const logged = operations.get(op);
    return logged ? [{ logged, operations }] : [];
  });
  const effects = parts.flatMap(({ logged, operations }) => operations.effects(logged, SHOWN_EFFECTS));
  return (
    parts[0] && {
      ...parts[0].logged,
      global: parts.some(({ logged }) => logged.global),
      changed: parts.reduce((sum, { logged, operations }) => sum + operations.size(logged), 0),
      memories: effects.slice(0, SHOWN_EFFECTS).map(showEffect),
    }
  );
}

/** The operations of a project and of the global memories, newest first. One that has a part in both is one row. */
export function operationLog(memories: Memories, limit?: number, offset = 0): LogRow[] {
  const upTo = limit === undefined ? undefined : offset + limit;
  const parts = memories.journals().flatMap(({ operations }) => operations.list(upTo));
  const ops = new Set(parts.sort((a, b) => (a.ts === b.ts ? 0 : a.ts < b.ts ? 1 : -1)).map(({ op }) => op));
  return [...ops].slice(offset, upTo).flatMap((op) => logRow(memories, op) ?? []);
}

/** How many rows the log has. */
export function logLength(memories: Memories): number {
  const { operations } = memories.project;
  const others = memories.journals()[1]?.operations.list() ?? [];
  return operations.count() + others.filter(({ op }) => !operations.get(op)).length;
}

/** The operation at the end of a chain of undos, and whether the chain's head took it back or made it stand again. */
export function subjectOf(memories: Memories, row: LogRow): { subject: LogRow; stands: boolean } {
  const next = row.action === "undo" && row.target ? logRow(memories, row.target) : undefined;
  if (!next) return { subject: row, stands: true };
  const { subject, stands } = subjectOf(memories, next);
  return { subject, stands: !stands };
}

/** The operation that a bare `undo` reverses. */
export function lastUndoable(memories: Memories): Logged | undefined {
  const byPerson = ({ actor }: Logged): number => Number(actor === "person" || actor === "import");
  const candidates = memories.journals().flatMap(({ operations }) => operations.lastUndoable() ?? []);
  return candidates.sort((a, b) => byPerson(b) - byPerson(a) || b.ts.localeCompare(a.ts))[0];
}
