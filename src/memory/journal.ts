import { join } from "node:path";
import { DETECTOR_VERSION } from "../read/index.ts";
import { Cache } from "../store/cache.ts";
import { foldEach, type Source } from "../store/catch-up.ts";
import { JOURNAL_FILE, JOURNAL_INDEX, TALLY_FILE } from "../store/home.ts";
import { Refusal } from "../store/refusal.ts";
import { applyEntry, JOURNAL_SCHEMA } from "./index-fold.ts";
import { foldEntries } from "./journal-format.ts";
import { MemoryIndex } from "./memory-index.ts";
import { OperationLog } from "./operation-log.ts";
import { applyMark, TALLY_SCHEMA, Tally } from "./tally.ts";
import { tallyFiles } from "./tally-files.ts";

const SCHEMA_VERSION = 10;
/** A line of the journal takes as long to index as this many of the tally. */
const JOURNAL_WEIGHT = 5;

interface JournalOptions {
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
  readonly folder: string;
  readonly path: string;
  readonly isGlobal: boolean;

  constructor({ folder, global, waitMs }: JournalOptions) {
    this.folder = folder;
    this.path = join(folder, JOURNAL_FILE);
    this.isGlobal = global;
    const journal: Source = {
      name: JOURNAL_FILE,
      path: this.path,
      weight: JOURNAL_WEIGHT,
      fold: (records, from) =>
        foldEntries(records, from, (one, isContinued) => applyEntry(this.cache, one, isContinued)),
    };
    const fold = foldEach((fields) => applyMark(this.cache, fields));
    this.cache = new Cache({
      path: join(folder, JOURNAL_INDEX),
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

  /** For a writer, which must decide on all that the journal holds. */
  requireIndex(waitMs: number): void {
    const deadline = performance.now() + waitMs;
    while (!this.cache.sync()) {
      if (performance.now() < deadline) continue;
      throw new Refusal("busy", `The index in ${this.folder} is in use. Try again.`);
    }
    if (!this.index.isReady()) throw new Refusal("busy", `The index in ${this.folder} is being built. Try again.`);
  }
}
