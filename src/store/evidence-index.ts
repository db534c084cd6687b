import { existsSync } from "node:fs";
import { join } from "node:path";
import { Cache } from "./cache.ts";
import { foldEach } from "./catch-up.ts";
import { type Evidence, evidenceFiles, LEVELS, type Level, readSpill, toEvidence } from "./evidence.ts";
import type { Offsets } from "./evidence-tail.ts";
import { EVIDENCE_INDEX } from "./home.ts";
import type { Fields } from "./logfmt.ts";
import { searchable } from "./searchable.ts";

const SCHEMA_VERSION = 4;
const SCHEMA = `
  CREATE TABLE lines (
    n INTEGER PRIMARY KEY, ts TEXT, ev TEXT, sid TEXT, level INTEGER, fingerprint TEXT, recorded TEXT, fields TEXT, file TEXT,
    searched TEXT
  );
  CREATE INDEX lines_by_file ON lines (file);
  CREATE INDEX lines_by_time ON lines (ts);
  CREATE INDEX lines_by_session ON lines (sid, ts);
  CREATE INDEX lines_by_event ON lines (ev, ts) WHERE ev != 'tool_result';
  CREATE INDEX lines_by_error ON lines (fingerprint, ts) WHERE fingerprint IS NOT NULL`;

/** Says which error class a failure belongs to. The column `fingerprint` is that class, and `recorded` the line's own. */
export interface Filing {
  version: number;
  /** Undefined if the line holds too little. It then goes with its session's last line of the same fingerprint. */
  classOf(fields: Fields): string | undefined;
}

export interface EvidenceFilter {
  ev?: string | undefined;
  session?: string | undefined;
  /** This level and those above it. */
  level?: Level | undefined;
  /** An ISO time. */
  since?: string | undefined;
}

export function matches(line: Evidence, { ev, session, level, since }: EvidenceFilter): boolean {
  return (
    (!ev || line.ev === ev) &&
    (!session || line.sid === session) &&
    (!level || LEVELS.indexOf(line.level) >= LEVELS.indexOf(level)) &&
    (!since || line.ts >= since)
  );
}

const PAGE = 2000;

/** Answers questions about evidence, for the CLI, the viewer and the agent's tools. A hook never asks it. */
export class EvidenceIndex {
  readonly cache: Cache;
  readonly #filing: Filing;
  readonly #folder: string;
  readonly #path: string;

  constructor(folder: string, filing: Filing, waitMs = 60_000) {
    this.#filing = filing;
    this.#folder = folder;
    this.#path = join(folder, EVIDENCE_INDEX);
    this.cache = new Cache({
      path: this.#path,
      version: SCHEMA_VERSION * 1000 + filing.version,
      schema: SCHEMA,
      sources: () =>
        evidenceFiles(folder).map((file) => ({ ...file, fold: foldEach((fields) => this.#insert(fields, file.name)) })),
      forget: (name, limit) =>
        this.cache.all(
          "DELETE FROM lines WHERE n IN (SELECT n FROM lines WHERE file = ? LIMIT ?) RETURNING n",
          name,
          limit,
        ).length,
      waitMs,
    });
  }

  /** Adds new lines and removes those of expired files, if anything has made the index. */
  keepUp(): void {
    if (existsSync(this.#path)) this.cache.sync();
  }

  /** The lines that `clause` (SQL, from `WHERE` on) selects. */
  select(clause: string, ...values: (string | number)[]): Evidence[] {
    const rows = this.cache.all<{ fields: string }>(`SELECT fields FROM lines ${clause}`, ...values);
    return rows.map(({ fields }) => toEvidence(JSON.parse(fields)));
  }

  /** The sessions, or the error classes, that have each of `searchWords` in their name or in a line. The latest first. */
  search(by: "sid" | "fingerprint", words: string[]): string[] {
    const having = [
      "1",
      ...words.map((_, at) => `max(instr(searched, ?${at + 1}) OR instr(lower(${by}), ?${at + 1}))`),
    ];
    const sql = `SELECT ${by} AS name FROM lines WHERE ${by} != '' GROUP BY ${by} HAVING ${having.join(" AND ")} ORDER BY max(ts) DESC`;
    return this.cache.all<{ name: string }>(sql, ...words).map(({ name }) => name);
  }

  /** The first call of a session that has all of `searchWords`, or else the most. */
  firstMatch(sid: string, words: string[]): Evidence | undefined {
    const held = "(SELECT count(*) FROM json_each(?2) WHERE instr(searched, value))";
    const clause = `WHERE sid = ?1 AND fields ->> 'call' IS NOT NULL AND ${held} ORDER BY ${held} DESC, n LIMIT 1`;
    return words.length > 0 ? this.select(clause, sid, JSON.stringify(words))[0] : undefined;
  }

  /** Where the index stops: in each file, and as the `upTo` of `lines`. */
  position(): { offsets: Offsets; upTo: number } {
    // One query, since another process may move the index on between two.
    const sql = "SELECT name, offset, (SELECT max(n) FROM lines) AS last FROM progress";
    const rows = this.cache.all<{ name: string; offset: number; last: number | null }>(sql);
    return { offsets: new Map(rows.map(({ name, offset }) => [name, offset])), upTo: rows[0]?.last ?? 0 };
  }

  /** Oldest first, a page at a time, so that memory does not grow with the evidence. */
  *lines(filter: EvidenceFilter = {}, upTo = Number.MAX_SAFE_INTEGER): Generator<Evidence> {
    const sql = `SELECT n, ts, fields FROM lines WHERE (ts, n) > (?1, ?2) AND level >= ?3 AND (?4 = '' OR ev = ?4)
      AND ${filter.session ? "sid = ?5" : "?5 = ''"} AND +n <= ?6 ORDER BY ts, n LIMIT ${PAGE}`;
    const rest = [LEVELS.indexOf(filter.level ?? "info"), filter.ev ?? "", filter.session ?? "", upTo];
    for (let after: { ts: string; n: number } | undefined = { ts: filter.since ?? "", n: 0 }; after; ) {
      const rows: { n: number; ts: string; fields: string }[] = this.cache.all(sql, after.ts, after.n, ...rest);
      for (const { fields } of rows) yield toEvidence(JSON.parse(fields));
      after = rows[PAGE - 1];
    }
  }

  #insert(fields: Fields, file: string): boolean {
    const { ts, ev, sid } = fields;
    if (!ts || !ev || sid === undefined) return false;
    const level = Math.max(0, LEVELS.indexOf(fields.level as Level));
    // Only the line of a failure itself counts towards an error class, not the triggers and hints that name it.
    const recorded = (fields.level === "error" && fields.fingerprint) || null;
    const fingerprint = recorded && (this.#filing.classOf(fields) ?? this.#filedBefore(sid, recorded));
    const row = [ts, ev, sid, level, fingerprint, recorded, JSON.stringify(fields), file, this.#searched(fields)];
    this.cache.run("INSERT INTO lines VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", ...row);
    return true;
  }

  /** What a search finds a line by. Only the whole output names every test that failed. */
  #searched({ cmd, input, output_summary, excerpt, spill }: Fields): string {
    const output = (spill && readSpill(this.#folder, spill)) || excerpt;
    return searchable([cmd, input, output_summary, output].join("\n"));
  }

  #filedBefore(sid: string, recorded: string): string {
    const sql = "SELECT fingerprint FROM lines WHERE sid = ? AND recorded = ? ORDER BY ts DESC LIMIT 1";
    return this.cache.get<{ fingerprint: string }>(sql, sid, recorded)?.fingerprint ?? recorded;
  }
}
