import type { Memories } from "./memories.ts";
import type { Memory } from "./memory.ts";
import type { MemoryFilter } from "./memory-index.ts";

/** The memories of a project and the global ones, newest first. */
export function listMemories(memories: Memories, { limit, offset = 0, ...filter }: MemoryFilter): Memory[] {
  const upTo = limit === undefined ? undefined : offset + limit;
  return memories
    .journals()
    .flatMap((journal) => journal.index.list({ ...filter, limit: upTo }))
    .sort((a, b) => (a.created === b.created ? 0 : a.created < b.created ? 1 : -1))
    .slice(offset, upTo);
}

/** The best matches for a query: those with all its words, or else those with any. */
export function recall(
  memories: Memories,
  query: string,
  { limit = 10, offset = 0, ...filter }: MemoryFilter,
): Memory[] {
  const journals = memories.journals();
  const search = (operator: "AND" | "OR") =>
    journals.flatMap((journal) => journal.index.search(query, operator, { ...filter, limit: offset + limit }));
  const exact = search("AND");
  return (exact.length > 0 ? exact : search("OR"))
    .sort((a, b) => a.rank - b.rank)
    .slice(offset, offset + limit)
    .map(({ memory }) => memory);
}

export function listScopes(memories: Memories): { scope: string; count: number }[] {
  const counts = new Map<string, number>();
  for (const { scope, count } of memories.journals().flatMap((journal) => journal.index.scopes())) {
    counts.set(scope, (counts.get(scope) ?? 0) + count);
  }
  return [...counts].map(([scope, count]) => ({ scope, count })).sort((a, b) => b.count - a.count);
}
