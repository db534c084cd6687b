import type { Memories } from "./memories.ts";
import type { Memory } from "./memory.ts";
import type { Logged } from "./operation-log.ts";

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

export interface LogRow extends Logged {
  /** How many memories it changed, and the first few. */
  changed: number;
  memories: { id: string; content: string; from: string; to: string }[];
}

const SHOWN_EFFECTS = 5;

/** The operations of a project and of the global memories, newest first. One that has a part in both is one row. */
export function operationLog(memories: Memories, limit?: number, offset = 0): LogRow[] {
  const upTo = limit === undefined ? undefined : offset + limit;
  const parts = memories
    .journals()
    .flatMap(({ operations }) => operations.list(upTo).map((logged) => ({ logged, operations })));
  const byOperation = Map.groupBy(
    parts.sort((a, b) => (a.logged.ts === b.logged.ts ? 0 : a.logged.ts < b.logged.ts ? 1 : -1)),
    ({ logged }) => logged.op,
  );
  return [...byOperation.values()].slice(offset, upTo).flatMap((same) => {
    const changed = same.reduce((sum, { logged, operations }) => sum + operations.size(logged), 0);
    const effects = same
      .flatMap(({ logged, operations }) => operations.effects(logged, SHOWN_EFFECTS))
      .slice(0, SHOWN_EFFECTS);
    const shown = effects.map(({ id, content, before, after }) => ({
      id,
      content,
      from: before.state,
      to: after.state,
    }));
    return same.slice(0, 1).map(({ logged }) => ({ ...logged, changed, memories: shown }));
  });
}

/** The operation that a bare `undo` reverses. */
export function lastUndoable(memories: Memories): Logged | undefined {
  const byPerson = ({ actor }: Logged): number => Number(actor === "person" || actor === "import");
  const candidates = memories.journals().flatMap(({ operations }) => operations.lastUndoable() ?? []);
  return candidates.sort((a, b) => byPerson(b) - byPerson(a) || b.ts.localeCompare(a.ts))[0];
}
