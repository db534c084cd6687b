import { existsSync, writeFileSync } from "node:fs";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { FILE_MODE, inFolder } from "./files.ts";

/** Opens one of the store's own databases, owner-only. */
export function openDatabase(path: string, waitMs: number): DatabaseSync {
  // Only a missing file is touched through `fs`: closing a descriptor drops every lock that this process has on it.
  if (!existsSync(path)) inFolder(path, () => writeFileSync(path, "", { flag: "a", mode: FILE_MODE }));
  const database = new DatabaseSync(path);
  database.exec(`PRAGMA busy_timeout = ${waitMs}`);
  return database;
}

export interface Prepared {
  statement: StatementSync;
  /** Puts a caller's values in the order of the statement's parameters. */
  bind(values: SQLInputValue[]): SQLInputValue[];
}

/** Node 22.19 cannot bind numbered parameters, so each `?1` becomes a plain `?`. The two kinds cannot be mixed. */
export function prepare(database: DatabaseSync, sql: string): Prepared {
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
