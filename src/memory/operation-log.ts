import type { Cache } from "../store/cache.ts";
import type { Head } from "./journal-format.ts";
import type { Standing } from "./memory.ts";

export interface Logged extends Head {
  /** Its place in its journal. */
  seq: number;
  undone: boolean;
  global: boolean;
}

export interface LoggedEffect {
  id: string;
  content: string;
  before: Standing;
  after: Standing;
}

type OperationRow = Omit<Logged, "undone" | "global"> & { undone: number };
type EffectRow = { id: string; content: string; before: string; after: string };

const parseEffect = ({ id, content, before, after }: EffectRow): LoggedEffect => ({
  id,
  content,
  before: JSON.parse(before),
  after: JSON.parse(after),
});

/** Questions about the operations in one journal. */
export class OperationLog {
  readonly #cache: Cache;
  readonly #global: boolean;

  constructor(cache: Cache, global: boolean) {
    this.#cache = cache;
    this.#global = global;
  }

  get(op: string): Logged | undefined {
    return this.#select("WHERE op = ?", op)[0];
  }

  /** Newest first. */
  list(limit = -1): Logged[] {
    return this.#select("ORDER BY seq DESC LIMIT ?", limit);
  }

  count(): number {
    return this.#cache.count("operations");
  }

  /** Oldest first. */
  naming(memory: string): Logged[] {
    return this.#select("WHERE seq IN (SELECT seq FROM effects WHERE memory = ?) ORDER BY seq", memory);
  }

  /** Oldest first. */
  learnedIn(run: string): Logged[] {
    return this.#select("WHERE learned = ? AND NOT undone ORDER BY seq", run);
  }

  snapshots(): Logged[] {
    return this.#select("WHERE action = 'snapshot' AND NOT undone ORDER BY seq DESC");
  }

  /** What a bare `undo` means: the latest change that a person made or imported, else the latest of any kind. */
  lastUndoable(): Logged | undefined {
    const byPerson = "actor IN ('person', 'import')";
    return this.#select(
      `WHERE NOT undone AND action NOT IN ('undo', 'snapshot', 'unlearn') ORDER BY ${byPerson} DESC, seq DESC LIMIT 1`,
    )[0];
  }

  /** Later operations that stand and name one of the same memories. An undo of a later one cancels out with it. */
  dependents({ seq }: Logged): Logged[] {
    return this.#select(
      `later WHERE NOT undone AND seq IN (
         SELECT theirs.seq FROM effects ours JOIN effects theirs USING (memory) WHERE ours.seq = ?1 AND theirs.seq > ?1
       ) AND NOT (action = 'undo' AND (SELECT seq FROM operations WHERE op = later.target) >= ?1) ORDER BY seq DESC`,
      seq,
    );
  }

  effects({ seq }: Logged, limit = -1): LoggedEffect[] {
    const sql = `SELECT id, body ->> 'content' AS content, before, after FROM effects JOIN memories ON id = memory
      WHERE seq = ? ORDER BY effects.rowid LIMIT ?`;
    return this.#cache.all<EffectRow>(sql, seq, limit).map(parseEffect);
  }

  size({ seq }: Logged): number {
    return this.#cache.count("effects WHERE seq = ?", seq);
  }

  /** The place of the last operation up to a time, or 0. */
  placeAt(time: string): number {
    return this.#select("WHERE ts <= ? ORDER BY seq DESC LIMIT 1", time)[0]?.seq ?? 0;
  }

  /** Each memory that changed after an operation: how it stood then and stands now, and how it first changed. */
  since(seq: number): (LoggedEffect & { first: Standing; action: string })[] {
    const sql = `SELECT id, body ->> 'content' AS content, before, standing AS after, after AS first, action, min(seq)
      FROM effects JOIN memories ON id = memory JOIN operations USING (seq) WHERE seq > ? GROUP BY id ORDER BY n`;
    return this.#cache
      .all<EffectRow & { first: string; action: string }>(sql, seq)
      .map((row) => ({ ...parseEffect(row), first: JSON.parse(row.first), action: row.action }));
  }

  /** How a memory stood before it was last blocked. */
  beforeBlock(memory: string): Standing | undefined {
    const sql = `SELECT before FROM effects JOIN operations USING (seq)
      WHERE memory = ? AND action = 'block' ORDER BY undone, seq DESC LIMIT 1`;
    const row = this.#cache.get<{ before: string }>(sql, memory);
    return row && JSON.parse(row.before);
  }

  #select(clause: string, ...values: (string | number)[]): Logged[] {
    return this.#cache.all<OperationRow>(`SELECT * FROM operations ${clause}`, ...values).map((row) => ({
      ...row,
      reason: row.reason ?? undefined,
      target: row.target ?? undefined,
      learned: row.learned ?? undefined,
      undone: row.undone === 1,
      global: this.#global,
    }));
  }
}
