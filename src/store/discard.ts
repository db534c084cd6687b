import { rmSync } from "node:fs";
import { dropTables, openDatabase } from "./sqlite.ts";

const WAIT_MS = 2000;

/** Leaves a database with no tables, and with none of their bytes. */
function empty(path: string): void {
  const database = openDatabase(path, WAIT_MS);
  try {
    dropTables(database);
    database.exec("PRAGMA user_version = 0; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  } finally {
    database.close();
  }
}

/** Gets rid of a cache. Windows cannot delete a file that another process has open, so there it is emptied. */
export function discardDatabase(path: string, remove: typeof rmSync = rmSync): void {
  try {
    for (const suffix of ["", "-wal", "-shm"]) remove(path + suffix, { force: true });
  } catch (error) {
    if (!/^E(?:BUSY|PERM)$/.test((error as NodeJS.ErrnoException).code ?? "")) throw error;
    empty(path);
  }
}
