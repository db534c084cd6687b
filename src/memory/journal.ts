import { join } from "node:path";
import { DETECTOR_VERSION } from "../read/index.ts";
import { Cache, foldEach, type Source } from "../store/cache.ts";
import { JOURNAL_FILE } from "../store/home.ts";
import { journalLock, withLocks } from "../store/lock.ts";
import { appendDurably } from "../store/log.ts";
import { Refusal, writeFailure } from "../store/refusal.ts";
import { applyEntry, JOURNAL_SCHEMA } from "./index-fold.ts";
import { encodeEntry, foldEntries, type JournalEntry } from "./journal-format.ts";
import { MemoryIndex } from "./memory-index.ts";
import { MOVE } from "./moving.ts";
import { OperationLog } from "./operation-log.ts";
import { applyMark, TALLY_SCHEMA, Tally } from "./tally.ts";
import { TALLY_FILE, tallyFiles } from "./tally-files.ts";

const SCHEMA_VERSION = 10;
/** A line of the journal takes as long to index as this many of the tally. */
const JOURNAL_WEIGHT = 5;

export interface JournalOptions {
  folder: string;
  global: boolean;
  /** How long a read waits for another process that is updating the index, before it answers from the older state. */
  waitMs: number;
}

/** One folder's memories: the journal that is the truth about them, and the index that answers from it. */
export class Journal {
  readonly cache: Cache;
  readonly index: MemoryIndex;
  readonly operations: OperationLog;
  readonly tally: Tally;
  readonly #options: JournalOptions;
  readonly #path: string;

  constructor(options: JournalOptions) {
    const { folder, global, waitMs } = options;
    this.#options = options;
    this.#path = join(folder, JOURNAL_FILE);
    const journal: Source = {
      name: JOURNAL_FILE,
      path: this.#path,
      weight: JOURNAL_WEIGHT,
      fold: (records, from) =>
        foldEntries(records, from, (one, isContinued) => applyEntry(this.cache, one, isContinued)),
    };
    const fold = foldEach((fields) => applyMark(this.cache, fields));
    this.cache = new Cache({
      path: join(folder, "index.sqlite"),
      version: SCHEMA_VERSION * 1000 + DETECTOR_VERSION,
      schema: `${JOURNAL_SCHEMA}; ${TALLY_SCHEMA}`,
      // The journal comes first: a digest or a hint can do without counts, but not without memories.
      sources: () => [journal, ...tallyFiles(folder).map((file) => ({ ...file, fold }))],
      waitMs,
    });
    this.index = new MemoryIndex(this.cache, global);
    this.operations = new OperationLog(this.cache, global);
    this.tally = new Tally(this.cache, join(folder, TALLY_FILE));
  }

  get isGlobal(): boolean {
    return this.#options.global;
  }

  /**
   * Decides on an entry for each journal, under their locks and against their latest state, and returns once all are
   * on disk. If one cannot be written, none stays.
   */
  static commit(waitMs: number, parts: [Journal, () => JournalEntry | undefined][]): JournalEntry[] {
    const locks = parts.map(([journal]) => journalLock(journal.#options.folder));
    // A rebuild is done before the lock is taken, so that it holds up no other writer.
    for (const [journal] of parts) journal.cache.sync();
    return withLocks(locks, waitMs, () => {
      const decided = parts.flatMap(([journal, decide]) => {
        journal.#catchUp(waitMs);
        const entry = decide();
        return entry ? [{ journal, entry, text: encodeEntry(entry) }] : [];
      });
      const takeBacks: (() => void)[] = [];
      try {
        // A memory that moves arrives before it leaves, so that a kill in between cannot lose it.
        const inOrder = decided.some(({ entry }) => entry.action === MOVE) ? decided.toReversed() : decided;
        for (const { journal, text } of inOrder) takeBacks.push(journal.#append(text));
      } catch (error) {
        for (const takeBack of takeBacks) takeBack();
        throw error;
      }
      try {
        // The writer indexes what it wrote, so that a large import is not left to the next hook.
        for (const { journal } of decided) journal.cache.sync();
      } catch {
        // The operation is on disk and must be reported as done. The next read catches up, or names the fault.
      }
      return decided.map(({ entry }) => entry);
    });
  }

  #catchUp(waitMs: number): void {
    // Ends a line that a killed writer left, so that it is judged before this operation rather than after.
    this.#append("");
    const deadline = performance.now() + waitMs;
    while (!this.cache.sync()) {
      if (performance.now() < deadline) continue;
      throw new Refusal("busy", `The index in ${this.#options.folder} is in use. Try again.`);
    }
    if (!this.index.isReady())
      throw new Refusal("busy", `The index in ${this.#options.folder} is being built. Try again.`);
  }

  #append(text: string): () => void {
    try {
      return appendDurably(this.#path, text);
    } catch (error) {
      throw writeFailure(this.#path, error);
    }
  }
}
