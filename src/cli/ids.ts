/* A person may shorten an id to any start of it that is unique. */

import { type PackLesson, packLessons } from "../match/packs/index.ts";
import { isCurrent } from "../memory/memory.ts";
import { commandLine } from "../prompt/words.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import type { Cache } from "../store/cache.ts";
import { Refusal } from "../store/refusal.ts";
import { fullId } from "../store/short-ids.ts";

function startingWith(cache: Cache, typed: string, column: string, table: string, condition = "1"): string[] {
  const sql = `SELECT DISTINCT ${column} AS id FROM ${table} WHERE ${column} >= ?1 AND ${column} < ?1 || char(1114111) AND ${condition}`;
  return cache.all<{ id: string }>(sql, typed).map(({ id }) => id);
}

/** The pack's lesson of that id, unless a stored one goes by it. */
export const packLessonOf = ({ memories }: ProjectStore, typed: string): PackLesson | undefined =>
  memories.find(typed) || memories.journals().some(({ index }) => index.named(typed))
    ? undefined
    : packLessons().find(({ lesson }) => lesson.id === typed);

export function memoryId(store: ProjectStore, typed: string): string {
  const { memories } = store;
  const packed = packLessonOf(store, typed);
  if (packed) {
    const [on, off] = ["enable", "disable"].map((verb) => commandLine("lessons", verb, typed));
    throw new Refusal(
      "invalid",
      `${typed} is a lesson of the pack ${packed.pack}, which can only be switched: \`${on}\` or \`${off}\`. ` +
        "To word it differently, copy it from `memory show` into a file for `lessons add`.",
    );
  }
  const ids = memories
    .journals()
    .flatMap(({ cache }) =>
      startingWith(cache, typed, "id", "memories", "state NOT IN ('gone', 'enabled', 'disabled')"),
    );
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
