import { existsSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { type LogRecord, readRecords } from "./log.ts";
import type { Fields } from "./logfmt.ts";
import { markAt, PROGRESS_TABLE, type Progress, stateOf, wasRewritten } from "./progress.ts";
import { isBusy, isCorrupt, isUnwritable, openDatabase, type Prepared, prepare } from "./sqlite.ts";

/** A log file that a cache mirrors. */
export interface Source {
  name: string;
  path: string;
  /** Applies new records. Gives the offset up to which they are used, if any, and how many were damaged. */
  fold(records: Iterable<LogRecord>): { offset: number | undefined; damaged: number };
}

export interface CacheOptions {
  path: string;
  /** Raised whenever the tables, or what goes into them, change: an older cache is then built again. */
  version: number;
  schema: string;
  sources(): Source[];
  /** How long to wait for another process that is catching up. */
  waitMs: number;
}

function deleteCache(path: string): void {
  for (const suffix of ["", "-wal", "-shm"]) rmSync(path + suffix, { force: true });
}

/**
 * A SQLite mirror of append-only files, which every query first catches up by byte offset. It holds nothing of its
 * own: when it is missing, outdated or corrupt it is built again, in memory if the folder cannot be written.
 */
export class Cache {
  readonly #options: CacheOptions;
  readonly #statements = new Map<string, Prepared>();
  #database: DatabaseSync | undefined;
  /** Of the open file; undefined in memory. */
  #inode: number | undefined;
  #unwritable = false;
  #folding = false;
  /** The last catching up found another process at it. */
  #lagging = false;
  /** The files' sizes and times when the cache last matched them, which makes an idle check cost no query. */
  #matched: string | undefined;

  constructor(options: CacheOptions) {
    this.#options = options;
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#query(sql, ({ statement, bind }) => statement.all(...bind(values)) as Row[]);
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#query(sql, ({ statement, bind }) => (statement.get(...bind(values)) ?? undefined) as Row | undefined);
  }

  /** How many rows `from` (SQL, from the table's name on) selects. */
  count(from: string, ...values: SQLInputValue[]): number {
    return this.get<{ n: number }>(`SELECT count(*) AS n FROM ${from}`, ...values)?.n ?? 0;
  }

  /** For a source's `fold`. Gives the id of the row that it inserted. */
  run(sql: string, ...values: SQLInputValue[]): number {
    const { statement, bind } = this.#prepare(sql);
    return Number(statement.run(...bind(values)).lastInsertRowid);
  }

  /** How many damaged lines each file has, for the files that have any. */
  damage(): { name: string; damaged: number }[] {
    return this.all("SELECT name, damaged FROM progress WHERE damaged > 0 ORDER BY name");
  }

  /** Catches up with the files, for a writer. False if another process was at it for too long, and answers may lag. */
  sync(waitMs = this.#options.waitMs): boolean {
    for (let attempt = 0; ; attempt++) {
      try {
        this.#catchUp(waitMs);
        return true;
      } catch (error) {
        if (isBusy(error) && this.#database) return false;
        this.#recover(error, attempt);
      }
    }
  }

  close(): void {
    this.#statements.clear();
    this.#database?.close();
    this.#database = this.#inode = this.#matched = undefined;
  }

  /** Removes the file, with whatever it still holds of lines that are gone. */
  delete(): void {
    this.close();
    deleteCache(this.#options.path);
  }

  #query<T>(sql: string, ask: (prepared: Prepared) => T): T {
    const query = (): T => ask(this.#prepare(sql));
    if (this.#folding) return query();
    // A run of queries waits once for a process that holds the index, not once each.
    this.#lagging = !this.sync(this.#lagging ? 0 : undefined);
    try {
      return query();
    } catch (error) {
      this.#recover(error, 0);
      this.sync();
      return query();
    }
  }

  #recover(error: unknown, attempt: number): void {
    const { path } = this.#options;
    if (attempt >= 2 || !(isCorrupt(error) || isUnwritable(error) || isBusy(error))) throw error;
    this.close();
    if (isBusy(error)) {
      // Two processes that switch a new file to WAL at once fail without waiting.
      if (attempt > 0) this.#unwritable = true;
    } else if (isCorrupt(error) && attempt === 0) deleteCache(path);
    else this.#unwritable = true;
  }

  #prepare(sql: string): Prepared {
    let prepared = this.#statements.get(sql);
    if (!prepared) {
      prepared = prepare(this.#open(), sql);
      this.#statements.set(sql, prepared);
    }
    return prepared;
  }

  #open(): DatabaseSync {
    if (this.#database) return this.#database;
    const { path, version, waitMs } = this.#options;
    // Reading a project that has no folder yet must not make one.
    const onDisk = !this.#unwritable && existsSync(dirname(path));
    // The write-ahead log of a file that was deleted may still be in use, and is no part of the new one.
    if (onDisk && !existsSync(path) && existsSync(`${path}-shm`)) deleteCache(path);
    const database = onDisk ? openDatabase(path, waitMs) : new DatabaseSync(":memory:");
    const isCurrent = (): boolean => database.prepare("PRAGMA user_version").get()?.user_version === version;
    try {
      database.exec("PRAGMA synchronous = NORMAL");
      if (!isCurrent()) {
        database.exec("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE");
        if (!isCurrent()) this.#reset(database);
        database.exec("COMMIT");
      }
    } catch (error) {
      database.close();
      throw error;
    }
    this.#inode = onDisk ? statSync(path).ino : undefined;
    this.#database = database;
    return database;
  }

  #reset(database: DatabaseSync): void {
    this.#statements.clear();
    // Virtual tables go first, and take their shadow tables with them.
    const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rootpage").all();
    for (const { name } of tables) database.exec(`DROP TABLE IF EXISTS "${name}"`);
    database.exec(`${PROGRESS_TABLE}; ${this.#options.schema}; PRAGMA user_version = ${this.#options.version}`);
  }

  #isDetached(): boolean {
    const { path } = this.#options;
    if (this.#inode === undefined) return !this.#unwritable && existsSync(dirname(path));
    return statSync(path, { throwIfNoEntry: false })?.ino !== this.#inode;
  }

  #catchUp(waitMs: number): void {
    const sources = this.#options.sources().map((source) => ({ source, ...stateOf(source.path) }));
    const signature = sources.map(({ source, size, modified }) => `${source.name} ${size} ${modified}`).join();
    if (signature === this.#matched) return;
    if (this.#database && this.#isDetached()) this.close();
    const database = this.#open();
    this.#folding = true;
    try {
      const known = this.#progress();
      const isBehind = sources.some(({ source, size, modified }) => {
        const progress = known.get(source.name);
        return size !== (progress?.size ?? 0) || modified !== (progress?.modified ?? 0);
      });
      if (isBehind || known.size > sources.length) {
        database.exec(`PRAGMA busy_timeout = ${waitMs}; BEGIN IMMEDIATE`);
        this.#foldAll(
          database,
          sources.map(({ source }) => source),
        );
        database.exec("COMMIT");
      }
      this.#matched = signature;
    } finally {
      this.#folding = false;
      if (database.isTransaction) database.exec("ROLLBACK");
    }
  }

  #progress(): Map<string, Progress> {
    return new Map(this.all<Progress>("SELECT * FROM progress").map((row) => [row.name, row]));
  }

  #foldAll(database: DatabaseSync, sources: Source[]): void {
    const known = this.#progress();
    const isOutdated = (progress: Progress): boolean => {
      const source = sources.find(({ name }) => name === progress.name);
      return !source || wasRewritten(source.path, progress);
    };
    if ([...known.values()].some(isOutdated)) {
      this.#reset(database);
      known.clear();
    }
    for (const { name, path, fold } of sources) {
      const before = known.get(name) ?? { offset: 0, size: 0, damaged: 0 };
      const { size, modified } = stateOf(path);
      if (size === before.size) continue;
      const { offset = before.offset, damaged } = fold(readRecords(path, before.offset));
      const row = [name, offset, size, modified, markAt(path, offset), before.damaged + damaged];
      this.run("INSERT OR REPLACE INTO progress VALUES (?, ?, ?, ?, ?, ?)", ...row);
    }
  }
}

/** A `fold` for files whose every line stands alone. `apply` gives false for a record that it cannot use. */
export function foldEach(apply: (fields: Fields) => boolean): Source["fold"] {
  return (records) => {
    let offset: number | undefined;
    let damaged = 0;
    for (const { fields, end } of records) {
      if (!fields || !apply(fields)) damaged++;
      offset = end;
    }
    return { offset, damaged };
  };
}
