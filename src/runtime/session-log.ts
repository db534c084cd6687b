import { parseJson, sizeOf } from "../store/files.ts";
import type { JsonFolder } from "../store/json-folder.ts";
import { appendLines, encodeLine, readRecords } from "../store/log.ts";
import { Refusal } from "../store/refusal.ts";
import { type Folded, fold, resumed, type SessionEntry, type SessionState } from "./fold.ts";

/** The state after the first `offset` bytes of the log. Without an offset, the state before the log. */
export type Checkpoint = SessionState & { offset?: number };

export interface LogPlace {
  path: string;
  checkpoints: JsonFolder<Checkpoint>;
  /** Tells this process's entries from those of others. */
  writer: string | undefined;
  /** For history: a session that has no log gets none, only a checkpoint. */
  inMemory: boolean;
  /** The run of `learn` that is writing. */
  learned?: string | undefined;
  onFault(error: unknown): void;
}

/** How far the log may run ahead of the checkpoint, which is what a new process has to fold. */
const CHECKPOINT_BYTES = 8 * 1024;
/** The most that a hook folds, should the checkpoint be lost. */
const MAX_TAIL_BYTES = 1024 * 1024;

/** A command line of hundreds of steps loses its last ones, until its entry fits on a line. */
function encoded<One extends SessionEntry>(entry: One, by: string | undefined): { entry: One; line: string } {
  try {
    return { entry, line: encodeLine({ by, entry: JSON.stringify(entry) }) };
  } catch (error) {
    if (!(error instanceof Refusal) || entry.type !== "result" || entry.reading.steps.length === 0) throw error;
    const steps = entry.reading.steps.slice(0, entry.reading.steps.length >> 1);
    const gates = entry.reading.gates.filter(({ step }) => step < steps.length);
    return encoded({ ...entry, reading: { ...entry.reading, steps, gates } }, by);
  }
}

/** The key of the checkpoint that a session had before a run of `learn` added to it. */
const keyBefore = (run: string, session: string): string => `${run} ${session}`;

/** Gives each session that a run added to the checkpoint that it had before, or none. */
export function rewindCheckpoints(checkpoints: JsonFolder<Checkpoint>, run: string): void {
  for (const id of new Set(checkpoints.all().map((one) => one.id))) {
    if (checkpoints.read(id)?.learned?.includes(run)) {
      const before = checkpoints.read(keyBefore(run, id));
      if (before) checkpoints.write(id, before);
      else checkpoints.remove(id);
    }
    checkpoints.remove(keyBefore(run, id));
  }
}

/** One session: a log that any process appends to without a lock, and the state that it folds to. */
export class SessionLog {
  state: SessionState;
  readonly #place: LogPlace;
  readonly #inMemory: boolean;
  /** The bytes of the log that are in the state, and those that are in the checkpoint. */
  #offset = 0;
  #saved = 0;
  #isStale = false;

  constructor(id: string, at: number, place: LogPlace) {
    this.#place = place;
    this.state = resumed({ id, started: at });
    this.#inMemory = this.#resume() === 0 && place.inMemory;
  }

  get needsCheckpoint(): boolean {
    return this.#isStale || this.#offset - this.#saved >= CHECKPOINT_BYTES;
  }

  /** The next process is likely to start cold, and should find little to fold. */
  leave(): void {
    if (this.#offset === this.#saved) return;
    this.catchUp();
    this.checkpoint();
  }

  /** Folds what other processes have appended. */
  catchUp(): SessionState {
    if (!this.#inMemory) this.#foldUpTo();
    return this.state;
  }

  /** Appends an entry, folds those before it, and gives what it brought about. The state then ends with it. */
  append<One extends SessionEntry>(entry: One): Folded<One> {
    this.#noteRun();
    if (this.#inMemory) {
      this.#isStale = true;
      return fold(this.state, entry);
    }
    const kept = this.#write(entry);
    return fold(this.state, kept);
  }

  /** A late writer may put an older checkpoint over a newer one. That costs the next reader time, and nothing else. */
  checkpoint(): void {
    [this.#saved, this.#isStale] = [this.#offset, false];
    this.#place.checkpoints.write(this.state.id, { ...this.state, offset: this.#offset });
  }

  #noteRun(): void {
    const { learned: run, checkpoints } = this.#place;
    if (!run) return;
    const { id, learned = [] } = this.catchUp();
    if (learned.includes(run)) return;
    const before = checkpoints.read(id);
    if (before && !before.learned?.includes(run)) checkpoints.write(keyBefore(run, id), before);
    this.state.learned = [...learned, run];
    this.#isStale = true;
  }

  /** Gives the entry as the log has it. If the store cannot be written, the session carries on in this process. */
  #write<One extends SessionEntry>(whole: One): One {
    const { path, writer, learned, onFault } = this.#place;
    try {
      const { entry, line } = encoded(whole, writer ?? learned);
      // A line is lost if it lands on the end of one that a kill has only just torn, so it gets another try.
      for (let tries = 0; tries < 3; tries++) {
        this.#foldUpTo();
        appendLines(path, line);
        const end = this.#offset + Buffer.byteLength(line);
        if (sizeOf(path) === end) this.#offset = end;
        else if (!this.#foldUpTo(line.trimEnd())) continue;
        break;
      }
      return entry;
    } catch (error) {
      onFault(error);
      return whole;
    }
  }

  /** Folds to the end of the log, or up to a line, which it steps over. True if that line was there. */
  #foldUpTo(own?: string): boolean {
    const { path } = this.#place;
    if (own === undefined) {
      const behind = sizeOf(path) - this.#offset;
      if (behind === 0) return false;
      if (behind < 0 || behind > 2 * CHECKPOINT_BYTES) this.#resume();
    }
    for (const { text, fields, end } of readRecords(path, this.#offset)) {
      this.#offset = end;
      if (text === own) return true;
      try {
        if (fields?.entry) fold(this.state, parseJson(fields.entry) as SessionEntry);
      } catch {
        // Another version's entry, or one whose writer has reported this fault. It must not stop the session for good.
      }
    }
    return false;
  }

  /** Starts from the checkpoint, and gives the size of the log. */
  #resume(): number {
    const { id, started } = this.state;
    const { offset = 0, ...stored } = this.#place.checkpoints.read(id) ?? { id, started };
    const size = sizeOf(this.#place.path);
    this.state = resumed(stored);
    // A checkpoint that has outlived its log is where a new log starts.
    this.#isStale = offset > size;
    this.#saved = this.#isStale ? 0 : offset;
    this.#offset = Math.max(this.#saved, size - MAX_TAIL_BYTES);
    return size;
  }
}
