/* A person may shorten an id to any start of it that is unique. */
import { isCurrent } from "../memory/memory.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import type { Cache } from "../store/cache.ts";
import { fullId } from "../store/short-ids.ts";

function startingWith(cache: Cache, typed: string, column: string, table: string, condition = "1"): string[] {
  const sql = `SELECT DISTINCT ${column} AS id FROM ${table} WHERE ${column} >= ?1 AND ${column} < ?1 || char(1114111) AND ${condition}`;
  return cache.all<{ id: string }>(sql, typed).map(({ id }) => id);
}

export function memoryId({ memories }: ProjectStore, typed: string): string {
  const ids = memories
    .journals()
    .flatMap(({ cache }) => startingWith(cache, typed, "id", "memories", "state != 'gone'"));
  // A lesson from a file or a pack also goes by its own id.
  const named = ids.includes(typed) ? [] : memories.journals().flatMap(({ index }) => index.named(typed) ?? []);
  return (named.find(({ state }) => isCurrent(state)) ?? named[0])?.id ?? fullId(typed, "memory", ids);
}

export const memoryIds = (store: ProjectStore, typed: string[]): string[] => typed.map((one) => memoryId(store, one));

export function operationId({ memories }: ProjectStore, typed: string): string {
  const ids = memories.journals().flatMap(({ cache }) => startingWith(cache, typed, "op", "operations"));
  return fullId(typed, "operation", ids);
}

export const sessionId = ({ evidenceIndex }: ProjectStore, typed: string): string =>
  fullId(typed, "session", startingWith(evidenceIndex.cache, typed, "sid", "lines"));
