import { existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { SQLInputValue } from "node:sqlite";
import { catchUp, SLICE_LINES, type Slice, type Source, TAIL_BYTES } from "./catch-up.ts";
import { discardDatabase } from "./discard.ts";
import { type FileState, PROGRESS_TABLE, type ReadProgress, stateOf } from "./progress.ts";
import {
  connect,
  type Database,
  dropTables,
  isBusy,
  isCorrupt,
  isUnwritable,
  openDatabase,
  type Prepared,
  prepare,
} from "./sqlite.ts";

interface CacheOptions {
  path: string;
  /** Raised whenever the tables, or what goes into them, change: an older cache is then built again. */
  version: number;
  schema: string;
  /** What is needed most comes first. */
  sources(): Source[];
  /** Removes up to `limit` rows of a file that is gone, and gives their number. Without it, the cache is built again. */
  forget?: (name: string, limit: number) => number;
  /** How long to wait for another process that is catching up. */
  waitMs: number;
}

/**
 * A SQLite mirror of append-only files, which every query first catches up by byte offset. It holds nothing of its
 * own: when it is missing, outdated or corrupt it is built again, in memory if the folder cannot be written.
 */
export class Cache {
  readonly #options: CacheOptions;
  readonly #statements = new Map<string, Prepared>();
  #database: Database | undefined;
  /** Of the open file; undefined in memory. */
  #inode: number | undefined;
  #unwritable = false;
  #folding = false;
  /** The last catching up found another process at it. */
  #lagging = false;
  /** The files' sizes and times when the cache last matched them, which makes an idle check cost no query. */
  #matched: string | undefined;
  #unread = new Set<string>();
  /** Inside `atOnce`, whether the files have been looked at. */
  #looked: boolean | undefined;
  readonly #slice: Slice = { left: Number.POSITIVE_INFINITY };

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

  /** From now on it indexes one slice and no more, until this is called again. */
  newSlice(): void {
    this.#slice.left = SLICE_LINES;
  }

  /** Looks at the files once for all the queries of some work, since a look costs more than most queries. */
  atOnce<T>(work: () => T): T {
    this.#looked = false;
    try {
      return work();
    } finally {
      this.#looked = undefined;
    }
  }

  /** This process has written to a file, so the next query looks again. */
  expectChange(): void {
    this.#looked &&= false;
  }

  /** Catches up as far as it may, and tells whether answers now cover a file, or all of them. */
  covers(name?: string): boolean {
    if (!this.#folding) this.#refresh();
    return name ? !this.#unread.has(name) : this.#unread.size === 0;
  }

  /**
   * Lets `move` put the file `to`, which says the same, in the place of `from`, without the cache being built again.
   * Does nothing, and gives false, if another process holds the cache. A kill in between costs only a rebuild.
   */
  follow(
    from: string,
    to: string,
    move: (progress: ReadProgress | undefined) => Partial<ReadProgress> | undefined,
  ): boolean {
    if (!this.sync(0)) return false;
    const database = this.#open();
    this.#folding = true;
    try {
      database.exec("PRAGMA busy_timeout = 0; BEGIN IMMEDIATE");
      const moved = move(this.#progress().get(from));
      if (!moved) return false;
      for (const [column, value] of Object.entries({ ...moved, name: to }))
        this.run(`UPDATE OR REPLACE progress SET ${column} = ? WHERE name = ?`, value, from);
      database.exec("COMMIT");
      return true;
    } catch (error) {
      if (isBusy(error)) return false;
      throw error;
    } finally {
      this.#folding = false;
      if (database.isTransaction) database.exec("ROLLBACK");
    }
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
    this.expectChange();
  }

  #refresh(): void {
    if (this.#looked) return;
    // A run of queries waits once for a process that holds the index, not once each.
    this.#lagging = !this.sync(this.#lagging ? 0 : undefined);
    if (this.#looked === false) this.#looked = !this.#lagging;
  }

  #query<T>(sql: string, ask: (prepared: Prepared) => T): T {
    const query = (): T => ask(this.#prepare(sql));
    if (this.#folding) return query();
    this.#refresh();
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
    } else if (isCorrupt(error) && attempt === 0) discardDatabase(path);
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

  #open(): Database {
    if (this.#database) return this.#database;
    const { path, version, waitMs } = this.#options;
    // Reading a project that has no folder yet must not make one.
    const onDisk = !this.#unwritable && existsSync(dirname(path));
    // The write-ahead log of a file that was deleted may still be in use, and is no part of the new one.
    if (onDisk && !existsSync(path) && existsSync(`${path}-shm`)) discardDatabase(path);
    const database = onDisk ? openDatabase(path, waitMs) : connect(":memory:");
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

  #reset(database: Database): void {
    this.#statements.clear();
    dropTables(database);
    database.exec(`${PROGRESS_TABLE}; ${this.#options.schema}; PRAGMA user_version = ${this.#options.version}`);
  }

  #isDetached(): boolean {
    const { path } = this.#options;
    if (this.#inode === undefined) return !this.#unwritable && existsSync(dirname(path));
    return statSync(path, { throwIfNoEntry: false })?.ino !== this.#inode;
  }

  #catchUp(waitMs: number): void {
    const files = this.#files();
    const signature = files.map(({ name, size, modified }) => `${name} ${size} ${modified}`).join();
    if (signature === this.#matched && (this.#unread.size === 0 || this.#slice.left <= 0)) return;
    if (this.#database && this.#isDetached()) this.close();
    const database = this.#open();
    this.#folding = true;
    try {
      this.#matched = undefined;
      // Stands if another process holds the index: the last few lines are a moment's lag, and more is a rebuild.
      this.#unread = this.#unreadOf(files, TAIL_BYTES);
      const known = this.#progress();
      const isChanged = ({ name, size, modified }: FileState & { name: string }): boolean =>
        size !== (known.get(name)?.size ?? 0) || modified !== (known.get(name)?.modified ?? 0);
      if (this.#unread.size > 0 || files.some(isChanged)) {
        database.exec(`PRAGMA busy_timeout = ${waitMs}; BEGIN IMMEDIATE`);
        const { forget, sources } = this.#options;
        catchUp(
          { run: this.run.bind(this), reset: () => this.#reset(database), forget },
          this.#progress(),
          sources(),
          this.#slice,
        );
        database.exec("COMMIT");
        this.#unread = this.#slice.left > 0 ? new Set() : this.#unreadOf(files, 0);
      }
      this.#matched = signature;
    } finally {
      this.#folding = false;
      if (database.isTransaction) database.exec("ROLLBACK");
    }
  }

  #files(): (FileState & { name: string })[] {
    return this.#options.sources().map(({ name, path }) => ({ name, ...stateOf(path) }));
  }

  /** The files of which more than `lag` bytes are unread, and those that are gone but still have rows. */
  #unreadOf(files: (FileState & { name: string })[], lag: number): Set<string> {
    const known = this.#progress();
    const unread = files.filter(({ name, size }) => {
      const progress = known.get(name);
      known.delete(name);
      return progress ? progress.cut || size - progress.size > lag : size > 0;
    });
    return new Set([...unread.map(({ name }) => name), ...known.keys()]);
  }

  #progress(): Map<string, ReadProgress> {
    return new Map(this.all<ReadProgress>("SELECT * FROM progress").map((row) => [row.name, row]));
  }
}
