import { join } from "node:path";
import { DETECTOR_VERSION } from "../detect/index.ts";
import { Cache, foldEach, type Source } from "../store/cache.ts";
import { journalLock, withLock } from "../store/lock.ts";
import { appendDurably } from "../store/log.ts";
import { messageOf, Refusal } from "../store/refusal.ts";
import { applyEntry, JOURNAL_SCHEMA } from "./index-fold.ts";
import { type Entry, encodeEntry, foldEntries } from "./journal-format.ts";
import { MemoryIndex } from "./memory-index.ts";
import { OperationLog } from "./operation-log.ts";
import { applyMark, TALLY_SCHEMA, Tally } from "./tally.ts";

const SCHEMA_VERSION = 1;

export interface JournalOptions {
  folder: string;
  global: boolean;
  /** How long a read waits for another process that is updating the index, before it answers from the older state. */
  waitMs: number;
}

/** One folder's memories: the journal that is the truth about them, and the index that answers from it. */
export class Journal {
  readonly cache: Cache;
  readonly memories: MemoryIndex;
  readonly operations: OperationLog;
  readonly tally: Tally;
  readonly #options: JournalOptions;
  readonly #path: string;

  constructor(options: JournalOptions) {
    const { folder, global, waitMs } = options;
    this.#options = options;
    this.#path = join(folder, "journal.logfmt");
    const tallyPath = join(folder, "tally.logfmt");
    const sources: Source[] = [
      {
        name: "journal.logfmt",
        path: this.#path,
        fold: (all) => foldEntries(all, (one) => applyEntry(this.cache, one)),
      },
      { name: "tally.logfmt", path: tallyPath, fold: foldEach((fields) => applyMark(this.cache, fields)) },
    ];
    this.cache = new Cache({
      path: join(folder, "index.sqlite"),
      version: SCHEMA_VERSION * 1000 + DETECTOR_VERSION,
      schema: `${JOURNAL_SCHEMA}; ${TALLY_SCHEMA}`,
      sources: () => sources,
      waitMs,
    });
    this.memories = new MemoryIndex(this.cache, global);
    this.operations = new OperationLog(this.cache, global);
    this.tally = new Tally(this.cache, tallyPath);
  }

  /** Decides on an entry under the lock, against the journal's latest state, and returns once it is on disk. */
  commit<T extends Entry | undefined>(waitMs: number, decide: () => T): T {
    const { folder } = this.#options;
    return withLock(journalLock(folder), waitMs, () => {
      // Ends a line that a killed writer left, so that it is judged before this operation rather than after.
      this.#append("");
      const deadline = performance.now() + waitMs;
      while (!this.cache.sync()) {
        if (performance.now() >= deadline) throw new Refusal("busy", `The index in ${folder} is in use. Try again.`);
      }
      const entry = decide();
      if (!entry) return entry;
      this.#append(encodeEntry(entry));
      try {
        this.cache.sync();
      } catch {
        // The operation is on disk and must be reported as done. The next read catches up, or names the fault.
      }
      return entry;
    });
  }

  #append(text: string): void {
    try {
      appendDurably(this.#path, text);
    } catch (error) {
      throw new Error(`Could not write ${this.#path}, and nothing was changed: ${messageOf(error)}`, { cause: error });
    }
  }
}
