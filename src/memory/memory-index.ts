import { SAYS } from "../match/cues.ts";
import type { Cache } from "../store/cache.ts";
import { JOURNAL_FILE } from "../store/home.ts";
import { TIERS } from "./index-fold.ts";
import {
  type Actor,
  gistOf,
  type Memory,
  type MemoryType,
  STATES,
  type Standing,
  type State,
  SWITCH,
  TRUST,
} from "./memory.ts";
import { matchQuery, similarity } from "./terms.ts";

export interface MemoryFilter {
  /** Every state if left out. */
  states?: readonly State[] | undefined;
  type?: MemoryType | undefined;
  scope?: string | undefined;
  tag?: string | undefined;
  /** Text that stands somewhere in it, in any case. Characters beyond ASCII match anything, so this only narrows a search. */
  holding?: string | undefined;
  limit?: number | undefined;
  offset?: number | undefined;
}

interface SearchHit {
  memory: Memory;
  /** Lower is better. */
  rank: number;
}

type MemoryRow = { id: string; author: Actor; created: string; updated: string; standing: string; body: string };

const COLUMNS = "id, author, created, updated, standing, body";
const HITS_A_PLACE = 4;
/** A shorter start of an id is more likely that of a word. */
const SHORTEST_ID = 4;
const NEAR = 0.6;
const NEAR_CANDIDATES = 12;

function conditions({ states = STATES, type, scope, tag, holding }: MemoryFilter): { where: string; values: string[] } {
  const all: [string, string | undefined][] = [
    ["type = ?", type],
    ["scope = ? COLLATE NOCASE", scope],
    ["EXISTS (SELECT 1 FROM json_each(body, '$.tags') WHERE value = ? COLLATE NOCASE)", tag],
    ["(body LIKE ? OR body GLOB '*[^ -~]*')", holding && `%${holding.replace(/[^a-z\d]+/gi, "%")}%`],
  ];
  const given = all.filter((pair): pair is [string, string] => Boolean(pair[1]));
  const where = [`state IN (${states.map(() => "?").join()})`, ...given.map(([sql]) => sql)].join(" AND ");
  return { where, values: [...states, ...given.map(([, value]) => value)] };
}

/** Questions about the memories of one folder. Those that a hook asks are answered from an index, never by a scan. */
export class MemoryIndex {
  readonly #cache: Cache;
  readonly #global: boolean;

  constructor(cache: Cache, global: boolean) {
    this.#cache = cache;
    this.#global = global;
  }

  /** While it is not, it knows no memory: one that it has read may be withdrawn in a line that it has not. */
  isReady(): boolean {
    return this.#cache.covers(JOURNAL_FILE);
  }

  get(id: string): Memory | undefined {
    return this.#select("WHERE id = ? AND state NOT IN ('gone', 'enabled', 'disabled')", id)[0];
  }

  /** Newest first. */
  list(filter: MemoryFilter = {}): Memory[] {
    const { where, values } = conditions(filter);
    const page = [filter.limit ?? -1, filter.offset ?? 0];
    return this.#select(`NOT INDEXED WHERE ${where} ORDER BY n DESC LIMIT ? OFFSET ?`, ...values, ...page);
  }

  count(filter: MemoryFilter): number {
    const { where, values } = conditions(filter);
    return this.#cache.count(`memories WHERE ${where}`, ...values);
  }

  /** How many memories are in a state, without counting them. */
  total(state: State, { lessonsOnly = false } = {}): number {
    if (!this.isReady()) return 0;
    const sql = `SELECT total(total) AS n FROM totals WHERE state = ? AND (? = 0 OR tier = ${TIERS.lesson})`;
    return this.#cache.get<{ n: number }>(sql, state, Number(lessonsOnly))?.n ?? 0;
  }

  /** The best matches for all the words of a query, or for any of them. */
  search(query: string, operator: "AND" | "OR", filter: MemoryFilter): SearchHit[] {
    const match = matchQuery(query, operator);
    if (!match || !this.isReady()) return [];
    const { where, values } = conditions(filter);
    const { limit = -1 } = filter;
    const amongBest = (hits: number) =>
      this.#cache.all<MemoryRow & { rank: number }>(
        `SELECT ${COLUMNS}, rank FROM (
           SELECT rowid AS hit, bm25(words, 1.0, 2.0) AS rank FROM words WHERE words MATCH ?
           ORDER BY rank, hit DESC LIMIT ?
         ) CROSS JOIN memories ON n = hit WHERE ${where} ORDER BY rank, n DESC LIMIT ?`,
        ...[match, hits, ...values, limit],
      );
    // Looking up every hit costs as much as ranking them, and the best few nearly always fill the page.
    const likely = limit > 0 ? amongBest(limit * HITS_A_PLACE) : [];
    const rows = likely.length === limit ? likely : amongBest(-1);
    return rows.map((row) => ({ memory: this.#memory(row), rank: row.rank }));
  }

  /** The memories that a word names: by their id or its start, by their id in a lesson file, or by an operation on them. */
  called(word: string, filter: MemoryFilter): Memory[] {
    const { where, values } = conditions(filter);
    const named = `SELECT id FROM memories WHERE id BETWEEN ? AND ?
      UNION SELECT id FROM memories WHERE name = ? AND successor IS NULL
      UNION SELECT memory FROM operations JOIN effects USING (seq) WHERE op = ?`;
    const last = word.length < SHORTEST_ID ? word : `${word}\uffff`;
    const clause = `WHERE id IN (${named}) AND +${where} ORDER BY n DESC LIMIT ?`;
    return this.#select(clause, word, last, word, word, ...values, filter.limit ?? -1);
  }

  /** Memories that say exactly this, newest first. */
  same(content: string): Memory[] {
    return this.#select(
      "WHERE gist = ? AND state NOT IN ('gone', 'enabled', 'disabled') ORDER BY n DESC",
      gistOf(content),
    );
  }

  /** Memories that say nearly this. */
  near(content: string, states: readonly State[]): Memory[] {
    return this.search(content, "OR", { states, limit: NEAR_CANDIDATES })
      .map(({ memory }) => memory)
      .filter((memory) => similarity(content, memory.content) >= NEAR);
  }

  /** The lessons that are filed under one of these cues or errors, or under a text that `said` holds. Newest first. */
  filedUnder(cues: string[], said = "", states: readonly State[] = STATES): Memory[] {
    const filed = `SELECT memory FROM answers WHERE error IN (SELECT value FROM json_each(?1))
      UNION SELECT memory FROM answers WHERE ?2 != '' AND error > ?3 AND error < ?3 || char(1114111)
        AND instr(?2, substr(error, length(?3) + 1))`;
    const clause = `WHERE id IN (${filed}) AND +state IN (SELECT value FROM json_each(?4)) ORDER BY n DESC`;
    return this.#select(clause, JSON.stringify(cues), said, SAYS, JSON.stringify(states));
  }

  /** Some of the active lessons whose cues start with a text. */
  filedFrom(start: string): Memory[] {
    const filed = "SELECT memory FROM answers WHERE error >= ?1 AND error < ?1 || char(1114111)";
    return this.#select(`WHERE id IN (${filed}) AND +state = 'active' ORDER BY n DESC LIMIT 200`, start);
  }

  /** The active lessons whose failing invocation is this one. */
  correcting(invocation: string): Memory[] {
    return this.#select("WHERE id IN (SELECT memory FROM answers WHERE plain = ?) AND +state = 'active'", invocation);
  }

  /** How many conventions are active or wait for review. */
  conventions(): number {
    return this.#cache.count(
      "memories INDEXED BY memories_conventions WHERE body ->> '$.lesson.convention' IS NOT NULL AND state IN ('proposed', 'active')",
    );
  }

  /** How each pack or lesson stands that a person has switched, by its name. */
  switches(): Map<string, Standing> {
    const sql = "SELECT id, standing FROM memories WHERE state IN ('enabled', 'disabled')";
    const rows = this.isReady() ? this.#cache.all<Pick<MemoryRow, "id" | "standing">>(sql) : [];
    return new Map(rows.map(({ id, standing }) => [id.slice(SWITCH.length), JSON.parse(standing)]));
  }

  /** Undefined if the repository has never been trusted. */
  trust(): Standing | undefined {
    const sql = "SELECT standing FROM memories WHERE id = ?";
    const row = this.isReady() ? this.#cache.get<Pick<MemoryRow, "standing">>(sql, TRUST) : undefined;
    return row && JSON.parse(row.standing);
  }

  /** Whether any active lesson looks at a command before it runs. */
  looksAhead(): boolean {
    return this.#cache.get("SELECT 1 FROM memories WHERE ahead LIMIT 1") !== undefined;
  }

  /** The active lessons that have gone back to hinting by themselves. */
  stoodDown(): Memory[] {
    return this.#select("INDEXED BY memories_noted WHERE standing ->> 'note' IS NOT NULL AND state = 'active'");
  }

  /** The lessons that wait for review. */
  drafts(): Memory[] {
    return this.#select(`WHERE state = 'proposed' AND tier = ${TIERS.lesson} AND author = 'trigger'`);
  }

  /**
   * Active memories in the digest's order, within one tier. A lesson whose command has passed without the fix since its error
   * last struck is left out. So is one that `autoApprove` activated: any word of it may be a program's, and no person has read it.
   */
  mostUseful(tier: keyof typeof TIERS, limit: number): { id: string; content: string }[] {
    if (!this.isReady()) return [];
    // Taken as JSON, which keeps the characters that SQLite's own text would not.
    const rows = this.#cache.all<{ id: string; json: string }>(
      `SELECT id, body -> 'content' AS json FROM memories WHERE state = 'active' AND tier = ?
       AND (tier != ${TIERS.lesson} OR standing ->> 'auto' IS NOT 1) AND NOT EXISTS (
         SELECT 1 FROM answers JOIN counters USING (key) LEFT JOIN strikes USING (error)
         WHERE memory = id AND plain_at >= coalesce(last, '')
       ) ORDER BY strikes DESC, n DESC LIMIT ?`,
      TIERS[tier],
      limit,
    );
    return rows.map(({ id, json }) => ({ id, content: JSON.parse(json) }));
  }

  /** Imported notes about unfinished work that are recent enough to be threads. */
  openSince(time: string): Memory[] {
    return this.#select("WHERE status = 'open' AND created >= ? AND +state IN ('proposed', 'active')", time);
  }

  /** The newest memory that goes by this id in a lesson file. */
  named(id: string): Memory | undefined {
    return this.#select("WHERE name = ? AND +state != 'gone' ORDER BY n DESC LIMIT 1", id)[0];
  }

  /** The latest versions of all that go by this id in a lesson file, or by any. Newest first. */
  allNamed(id?: string): Memory[] {
    const rest = "AND +state NOT IN ('gone', 'superseded') ORDER BY +n DESC";
    return id ? this.#select(`WHERE name = ? ${rest}`, id) : this.#select(`WHERE name IS NOT NULL ${rest}`);
  }

  /** The earlier versions that a memory took the place of. */
  predecessors(id: string): Memory[] {
    return this.#select("WHERE successor = ? ORDER BY n", id);
  }

  scopes(): { scope: string; count: number }[] {
    return this.#cache.all("SELECT scope, count(*) AS count FROM memories WHERE state = 'active' GROUP BY scope");
  }

  #select(clause: string, ...values: (string | number)[]): Memory[] {
    if (!this.isReady()) return [];
    return this.#cache
      .all<MemoryRow>(`SELECT ${COLUMNS} FROM memories ${clause}`, ...values)
      .map((row) => this.#memory(row));
  }

  #memory({ id, author, created, updated, standing, body }: MemoryRow): Memory {
    return { id, ...JSON.parse(standing), ...JSON.parse(body), global: this.#global, author, created, updated };
  }
}
