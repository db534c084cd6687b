import type { Memories } from "./memories.ts";
import type { Memory } from "./memory.ts";
import type { MemoryFilter } from "./memory-index.ts";
import { splitTyped, termsOf } from "./terms.ts";

/** The memories of a project and the global ones, newest first. */
export function listMemories(memories: Memories, { limit, offset = 0, ...filter }: MemoryFilter): Memory[] {
  const upTo = limit === undefined ? undefined : offset + limit;
  return memories
    .journals()
    .flatMap((journal) => journal.index.list({ ...filter, limit: upTo }))
    .sort((a, b) => (a.created === b.created ? 0 : a.created < b.created ? 1 : -1))
    .slice(offset, upTo);
}

function search(memories: Memories, query: string, operator: "AND" | "OR", filter: MemoryFilter): Memory[] {
  return memories
    .journals()
    .flatMap((journal) => journal.index.search(query, operator, filter))
    .sort((a, b) => a.rank - b.rank)
    .map(({ memory }) => memory);
}

const called = (memories: Memories, query: string, filter: MemoryFilter): Memory[] =>
  memories.journals().flatMap(({ index }) => index.called(query.trim(), filter));

const distinct = (found: Memory[]): Memory[] => [...new Map(found.map((memory) => [memory.id, memory])).values()];

/** The best matches for a query: those whose id it is, then those with all its words, or else those with any. */
export function recall(
  memories: Memories,
  query: string,
  { limit = 10, offset = 0, ...filter }: MemoryFilter,
): Memory[] {
  const upTo = { ...filter, limit: offset + limit };
  const exact = search(memories, query, "AND", upTo);
  // Several words are no id, nor is one that fills the page.
  const isWords = exact.length >= upTo.limit || /\S\s+\S/.test(query);
  const found = isWords ? exact : distinct([...called(memories, query, upTo), ...exact]);
  return (found.length > 0 ? found : search(memories, query, "OR", upTo)).slice(offset, offset + limit);
}

/**
 * As `recall`, but the last word may be only the start of one. The index cannot answer that: it holds stems, and
 * "migrati" is not the start of "migrat". An id finds its memory in any state.
 */
export function recallAsTyped(memories: Memories, query: string, filter: MemoryFilter): Memory[] {
  const typed = splitTyped(query);
  const named = called(memories, query, { limit: filter.limit });
  if (!typed) return distinct([...named, ...recall(memories, query, filter)]);
  const narrowed = { ...filter, holding: typed.begun, limit: undefined };
  const candidates =
    termsOf(typed.finished).length > 0
      ? search(memories, typed.finished, "AND", narrowed)
      : listMemories(memories, narrowed);
  const begun = candidates.filter(({ content, scope, tags }) =>
    termsOf([content, scope, ...tags].join(" ")).some((term) => term.startsWith(typed.begun)),
  );
  const found =
    begun.length + named.length > 0
      ? [...search(memories, query, "AND", filter), ...begun]
      : recall(memories, query, filter);
  return distinct([...named, ...found]).slice(0, filter.limit);
}

export function listScopes(memories: Memories): { scope: string; count: number }[] {
  const counts = new Map<string, number>();
  for (const { scope, count } of memories.journals().flatMap((journal) => journal.index.scopes())) {
    counts.set(scope, (counts.get(scope) ?? 0) + count);
  }
  return [...counts].map(([scope, count]) => ({ scope, count })).sort((a, b) => b.count - a.count);
}
