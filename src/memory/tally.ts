import type { Cache } from "../store/cache.ts";
import { isoTime } from "../store/clock.ts";
import { Appender, encodeLine } from "../store/log.ts";
import type { Fields } from "../store/logfmt.ts";
import { countStrikes } from "./index-fold.ts";

export type LessonOutcome = "worked" | "failed" | "ignored";

/** Something that hooks count. `root` is a root session, and `key` a lesson's or a thread's. */
export type Mark =
  | { ev: "strike"; error: string; sid: string }
  | { ev: "fix"; key: string; root: string }
  | { ev: "shown" | "plain" | "matched" | LessonOutcome; key: string }
  /** `gap` is the number of matches up to the next check. */
  | { ev: "checked"; key: string; gap?: number }
  | { ev: "thread"; key: string; text: string; scope?: string | undefined; gate?: string | undefined }
  | { ev: "variant"; program: string; command: string; front: string; root: string }
  | { ev: "failing"; error: string; root: string; title: string; dir: string; file?: string | undefined }
  | { ev: "mended"; error: string }
  | { ev: "settled"; key: string }
  | { ev: "session"; root: string; tap?: number | undefined };

export const TALLY_SCHEMA = `
  CREATE TABLE strikes (error TEXT PRIMARY KEY, count INTEGER, first TEXT, last TEXT) WITHOUT ROWID;
  CREATE TABLE struck (error TEXT, sid TEXT, PRIMARY KEY (error, sid)) WITHOUT ROWID;
  CREATE TABLE fixes (key TEXT, root TEXT, PRIMARY KEY (key, root)) WITHOUT ROWID;
  CREATE TABLE counters (
    key TEXT PRIMARY KEY, shown DEFAULT 0, worked DEFAULT 0, failed DEFAULT 0, ignored DEFAULT 0, plain_at TEXT,
    matches DEFAULT 0, checked_at TEXT, gap INTEGER
  ) WITHOUT ROWID;
  CREATE TABLE variants (program TEXT, command TEXT, front TEXT, root TEXT, PRIMARY KEY (program, command, front, root)) WITHOUT ROWID;
  CREATE TABLE failing (error TEXT, root TEXT, ts TEXT, title TEXT, dir TEXT, file TEXT, PRIMARY KEY (error, root)) WITHOUT ROWID;
  CREATE INDEX failing_by_time ON failing (ts);
  CREATE TABLE mended (error TEXT PRIMARY KEY, ts TEXT) WITHOUT ROWID;
  CREATE TABLE misses (key TEXT, ts TEXT);
  CREATE INDEX misses_by_key ON misses (key);
  CREATE TABLE threads (key TEXT PRIMARY KEY, ts TEXT, open INTEGER, text, scope, gate) WITHOUT ROWID;
  CREATE INDEX threads_open ON threads (ts) WHERE open;
  CREATE TABLE sessions (root TEXT PRIMARY KEY, ts TEXT, tap INTEGER) WITHOUT ROWID;
  CREATE INDEX sessions_by_time ON sessions (ts)`;

/** Applies one line of the tally. History is learned late, so an older line never overrules a newer one. */
export function applyMark(cache: Cache, fields: Fields): boolean {
  const { ev, ts, key = "", root = "", error = "" } = fields;
  if (!ts) return false;
  // A compacted line stands for `count` lines, from `first` to `ts`.
  const [count, first] = [Number(fields.count) || 1, fields.first ?? ts];
  const counter = (set: string, ...values: (string | number)[]): void => {
    cache.run("INSERT OR IGNORE INTO counters (key) VALUES (?)", key);
    cache.run(`UPDATE counters SET ${set} WHERE key = ?`, ...values, key);
  };
  switch (ev) {
    case "strike":
      cache.run(
        `INSERT INTO strikes VALUES (?1, ?3, ?4, ?2)
         ON CONFLICT DO UPDATE SET count = count + ?3, first = min(first, ?4), last = max(last, ?2)`,
        ...[error, ts, count, first],
      );
      cache.run("INSERT OR IGNORE INTO struck VALUES (?, ?)", error, fields.sid ?? "");
      countStrikes(cache, error);
      break;
    case "fix":
      cache.run("INSERT OR IGNORE INTO fixes VALUES (?, ?)", key, root);
      break;
    case "variant":
      cache.run(
        "INSERT OR IGNORE INTO variants VALUES (?, ?, ?, ?)",
        fields.program ?? "",
        fields.command ?? "",
        fields.front ?? "",
        root,
      );
      break;
    case "failing":
      cache.run(
        `INSERT INTO failing SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE NOT EXISTS (SELECT 1 FROM mended WHERE error = ?1 AND ts > ?3)
         ON CONFLICT DO UPDATE SET ts = max(ts, ?3)`,
        ...[error, root, ts, fields.title ?? "", fields.dir ?? ".", fields.file ?? ""],
      );
      break;
    case "mended":
      cache.run("INSERT INTO mended VALUES (?1, ?2) ON CONFLICT DO UPDATE SET ts = max(ts, ?2)", error, ts);
      cache.run("DELETE FROM failing WHERE error = ? AND ts <= ?", error, ts);
      break;
    case "shown":
    case "ignored":
    case "worked":
    case "failed":
      counter(`${ev} = ${ev} + ?`, count);
      if (ev === "worked") cache.run("DELETE FROM misses WHERE key = ?", key);
      if (ev === "failed") cache.run("INSERT INTO misses VALUES (?, ?)", key, ts);
      break;
    case "matched":
      counter("matches = matches + ?", count);
      break;
    case "checked":
      counter("matches = 0, checked_at = ?, gap = ?", ts, Number(fields.gap) || 0);
      break;
    case "plain":
      counter("plain_at = max(coalesce(plain_at, ''), ?)", ts);
      break;
    case "thread":
    case "settled":
      cache.run(
        "REPLACE INTO threads SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE NOT EXISTS (SELECT 1 FROM threads WHERE key = ?1 AND ts > ?2)",
        ...[key, ts, Number(ev === "thread"), fields.text ?? null, fields.scope ?? null, fields.gate ?? null],
      );
      break;
    case "session":
      cache.run("REPLACE INTO sessions VALUES (?, ?, ?)", root, ts, fields.tap ? Number(fields.tap) : null);
      break;
  }
  return true;
}

export interface Strikes {
  count: number;
  sessions: number;
  first?: string;
  last?: string;
}

export interface Counters extends Record<"shown" | LessonOutcome, number> {
  /** The separate sessions in which the fix has worked. */
  confirmed: number;
  /** When the command last passed without the fix. */
  plainAt: string | undefined;
}

/** A test that has failed and has not been seen to pass since. `dir` is where it was run, and `file` may be empty. */
export type FailingTest = Record<"error" | "title" | "dir" | "file", string>;

export interface Thread {
  key: string;
  ts: string;
  text: string;
  scope: string | null;
  /** The identity, as JSON, of a gate that was left failing. Null for a note. */
  gate: string | null;
}

/**
 * The counts that a hook needs at once: how often errors strike and fixes work, open threads, and how sessions went.
 * They are not operations, so they are appended without the lock; and they outlive the evidence.
 */
export class Tally {
  /** The run of `learn` that is writing. */
  learned: string | undefined;
  readonly #cache: Cache;
  readonly #lines: Appender;
  /** The kinds of the lines that wait to be written. */
  readonly #waiting = new Set<Mark["ev"]>();

  constructor(cache: Cache, path: string) {
    this.#cache = cache;
    this.#lines = new Appender(() => path);
  }

  add(at: number, mark: Mark): void {
    this.#lines.add(encodeLine({ ts: isoTime(at), ...mark, learned: this.learned }));
    this.#waiting.add(mark.ev);
  }

  /** Writes what was added. */
  flush(): void {
    if (this.#lines.pending === 0) return;
    this.#waiting.clear();
    this.#cache.expectChange();
    this.#lines.flush();
  }

  /** For a question that every call asks: a write makes the index catch up, which only some kinds of line are worth. */
  #flushFor(...kinds: Mark["ev"][]): void {
    if (kinds.some((kind) => this.#waiting.has(kind))) this.flush();
  }

  /** While the index is being built, counts are too low, and what a later line may end (a thread, a failing test) is left out. */
  isReady(): boolean {
    return this.#cache.covers();
  }

  /** Give several names to count an error that another detector knew by another one. */
  strikes(...errors: string[]): Strikes {
    this.flush();
    const named = "error IN (SELECT value FROM json_each(?1))";
    const sql = `SELECT sum(count) AS count, min(first) AS first, max(last) AS last,
      (SELECT count(DISTINCT sid) FROM struck WHERE ${named}) AS sessions FROM strikes WHERE ${named}`;
    const row = this.#cache.get<Strikes>(sql, JSON.stringify(errors));
    return row?.count ? row : { count: 0, sessions: 0 };
  }

  counters(key: string): Counters {
    this.flush();
    const sql = "SELECT shown, worked, failed, ignored, plain_at FROM counters WHERE key = ?";
    const row = this.#cache.get<Record<"shown" | LessonOutcome, number> & { plain_at: string | null }>(sql, key);
    const { shown = 0, worked = 0, failed = 0, ignored = 0, plain_at } = row ?? {};
    const confirmed = this.#cache.count("fixes WHERE key = ?", key);
    return { shown, worked, failed, ignored, confirmed, plainAt: plain_at ?? undefined };
  }

  /** The ways in which a program has been started and has passed, the commonest first. */
  variants(program: string): { command: string; front: string; sessions: number }[] {
    this.#flushFor("variant");
    const sql =
      "SELECT command, front, count(*) AS sessions FROM (SELECT * FROM variants WHERE program = ? LIMIT 200) GROUP BY 1, 2 ORDER BY 3 DESC";
    return this.#cache.all(sql, program);
  }

  /** The tests that have failed since a time and are not mended, the latest first. */
  failingTests(since: string): FailingTest[] {
    this.#flushFor("failing", "mended");
    if (!this.isReady()) return [];
    const latest = "SELECT error, title, dir, file FROM failing WHERE ts >= ? ORDER BY ts DESC LIMIT 200";
    return this.#cache.all(`SELECT * FROM (${latest}) GROUP BY error`, since);
  }

  /** The root sessions but one in which a test that is not mended has failed this way. */
  failedIn(error: string, except: string, since: string): Omit<Strikes, "count"> {
    this.flush();
    if (!this.isReady()) return { sessions: 0 };
    const sql =
      "SELECT count(*) AS sessions, min(ts) AS first, max(ts) AS last FROM failing WHERE error = ? AND root != ? AND ts >= ?";
    return this.#cache.get<Omit<Strikes, "count">>(sql, error, except, since) ?? { sessions: 0 };
  }

  /** When a lesson last let a command run as typed, and how many it has rewritten or stopped since. */
  sinceCheck(key: string): { matches: number; checkedAt?: string | undefined; gap?: number | undefined } {
    this.flush();
    const row = this.#cache.get<{ matches: number; checked_at: string | null; gap: number | null }>(
      "SELECT matches, checked_at, gap FROM counters WHERE key = ?",
      key,
    );
    return { matches: row?.matches ?? 0, checkedAt: row?.checked_at ?? undefined, gap: row?.gap || undefined };
  }

  /** How often a followed hint has failed since it last worked, counting from a time. */
  missesSince(key: string, time: string): number {
    this.flush();
    return this.isReady() ? this.#cache.count("misses WHERE key = ? AND ts >= ?", key, time) : 0;
  }

  /** The threads opened at or after a time, newest first. */
  threads(since: string): Thread[] {
    this.#flushFor("thread", "settled");
    if (!this.isReady()) return [];
    const sql = "SELECT key, ts, text, scope, gate FROM threads WHERE open AND ts >= ? ORDER BY ts DESC, key LIMIT 200";
    return this.#cache.all(sql, since);
  }

  isSettled(key: string): boolean {
    this.flush();
    return this.#cache.count("threads WHERE key = ? AND NOT open", key) > 0;
  }

  /** For each of the latest root sessions but one, the turns that it took to recall unfinished work, or null. */
  taps(sessions: number, except: string): (number | null)[] {
    this.flush();
    if (!this.isReady()) return [];
    const sql = "SELECT tap FROM sessions WHERE root != ? ORDER BY ts DESC LIMIT ?";
    return this.#cache.all<{ tap: number | null }>(sql, except, sessions).map(({ tap }) => tap);
  }
}
