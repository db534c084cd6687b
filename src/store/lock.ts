import { truncateSync } from "node:fs";
import { join } from "node:path";
import { Refusal, writeFailure } from "./refusal.ts";
import { type Database, isBusy, isCorrupt, isUnwritable, openDatabase } from "./sqlite.ts";

export const journalLock = (folder: string): string => join(folder, "lock.sqlite");
/** Keeps a compaction of the tally apart from another, and from a purge. Appenders never take it. */
export const tallyLock = (folder: string): string => join(folder, "tally-lock.sqlite");

function begin(path: string, waitMs: number): Database {
  const database = openDatabase(path, waitMs);
  try {
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return database;
  } catch (error) {
    database.close();
    if (isBusy(error)) throw new Refusal("busy", `Another hardwon process holds ${path}. Try again in a moment.`);
    throw error;
  }
}

/**
 * Takes a lock across processes and returns the function that frees it. The lock is a write transaction on an empty
 * SQLite file, which the system ends at once if its holder is killed; a lock file would have to time out or be stolen.
 */
export function takeLock(path: string, waitMs: number): () => void {
  let database: Database;
  try {
    database = begin(path, waitMs);
  } catch (error) {
    if (isUnwritable(error)) throw writeFailure(path, error);
    if (!isCorrupt(error)) throw error;
    truncateSync(path);
    database = begin(path, waitMs);
  }
  return () => database.close();
}

export function withLock<T>(path: string, waitMs: number, work: () => T): T {
  const release = takeLock(path, waitMs);
  try {
    return work();
  } finally {
    release();
  }
}
