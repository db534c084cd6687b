import { existsSync, writeFileSync } from "node:fs";
import type { SQLInputValue } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { connectInBun } from "./bun-sqlite.ts";
import { FILE_MODE, inFolder } from "./files.ts";
import type { Database, Statement } from "./sqlite-api.ts";

export type { Database };

/** No file imports `node:sqlite` but for its types: where it is missing, the plugin would fail to load. */
export function connect(address: string, readOnly = false): Database {
  const sqlite = process.getBuiltinModule("node:sqlite");
  return sqlite ? new sqlite.DatabaseSync(address, { readOnly }) : connectInBun(address, readOnly);
}

/** Opens a host's database, which is only ever read. */
export function openReadOnly(path: string): Database {
  // Without a `-wal` file nobody is writing, and Apple's SQLite opens the database read-only in no other way.
  const database = connect(existsSync(`${path}-wal`) ? path : `${pathToFileURL(path).href}?immutable=1`, true);
  database.exec("PRAGMA busy_timeout = 5000");
  return database;
}

/** Opens one of the store's own databases, owner-only. */
export function openDatabase(path: string, waitMs: number): Database {
  // Only a missing file is touched through `fs`: closing a descriptor drops every lock that this process has on it.
  if (!existsSync(path)) inFolder(path, () => writeFileSync(path, "", { flag: "a", mode: FILE_MODE }));
  const database = connect(path);
  database.exec(`PRAGMA busy_timeout = ${waitMs}`);
  return database;
}

export function dropTables(database: Database): void {
  // Virtual tables go first, and take their shadow tables with them.
  const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rootpage").all();
  for (const { name } of tables) database.exec(`DROP TABLE IF EXISTS "${name}"`);
}

export interface Prepared {
  statement: Statement;
  /** Puts a caller's values in the order of the statement's parameters. */
  bind(values: SQLInputValue[]): SQLInputValue[];
}

/** Node 22.19 cannot bind numbered parameters, so each `?1` becomes a plain `?`. The two kinds cannot be mixed. */
export function prepare(database: Database, sql: string): Prepared {
  const order = [...sql.matchAll(/\?(\d+)/g)].map(([, number]) => Number(number) - 1);
  return {
    statement: database.prepare(sql.replace(/\?\d+/g, "?")),
    bind: (values) => (order.length > 0 ? order.map((at) => values[at] ?? null) : values),
  };
}

const says = (error: unknown, pattern: RegExp): boolean => error instanceof Error && pattern.test(error.message);

export const isBusy = (error: unknown): boolean => says(error, /database (?:table )?is locked|locking protocol/);
export const isCorrupt = (error: unknown): boolean =>
  says(error, /malformed|not a database|corrupt|no such (?:table|column)|unsupported file format/);
export const isUnwritable = (error: unknown): boolean =>
  says(error, /readonly|unable to open|disk is full|disk I\/O|EACCES|EPERM|EROFS|ENOSPC|EDQUOT|EFBIG|EISDIR/);
