import { type LogRecord, readRecords } from "./log.ts";
import type { Fields } from "./logfmt.ts";
import { markAt, type ReadProgress, stateOf, wasRewritten } from "./progress.ts";

export interface FoldPosition {
  /** Where to go on reading, if any record was used. */
  offset: number | undefined;
  damaged: number;
  /** What the next fold must know of a group of lines that this one stopped in. */
  carry?: string | undefined;
}

/** A log file that a cache mirrors. */
export interface Source {
  name: string;
  path: string;
  /** What one of its lines costs to apply, in lines of the tally. 1 if left out. */
  weight?: number;
  fold(records: Iterable<LogRecord>, from: Pick<ReadProgress, "offset" | "carry">): FoldPosition;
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

/** How many short lines one event may index inside a host. Work is counted, not timed, so that a busy machine changes no answer. */
export const SLICE_LINES = 1500;
/** A longer line counts as several. */
const LINE_BYTES = 400;
/** So little is read even when the slice is spent, so that a writer always sees what it has just written. */
export const TAIL_BYTES = 16 * 1024;

const UNREAD = { offset: 0, size: 0, modified: 0, mark: "", damaged: 0, cut: 0, carry: null };

/** The work that is left to one event. */
export interface Slice {
  left: number;
}

/** The tables that a catching up writes to, inside its transaction. */
interface Mirror {
  run(sql: string, ...values: (string | number | null)[]): void;
  reset(): void;
  /** Removes up to `limit` rows of a file that is gone, and gives their number. Without it, a lost file means a reset. */
  forget: ((name: string, limit: number) => number) | undefined;
}

/** The records from an offset on, for as long as the slice lasts. */
export function* sliceOf(
  { path, weight = 1 }: Pick<Source, "path" | "weight">,
  offset: number,
  slice: Slice,
  onCut: () => void,
): Generator<LogRecord> {
  for (const record of readRecords(path, offset)) {
    if (slice.left <= 0) return onCut();
    slice.left -= weight * Math.ceil(record.text.length / LINE_BYTES);
    yield record;
  }
}

function foldOne(mirror: Mirror, source: Source, before: ReadProgress, slice: Slice): ReadProgress {
  const { size, modified } = stateOf(source.path);
  let isCut = false;
  const records = sliceOf(source, before.offset, slice, () => {
    isCut = true;
  });
  const { offset = before.offset, damaged, carry = null } = source.fold(records, before);
  // A fold goes back to apply a long group of lines, once it knows that all of them are whole.
  const cut = Number(isCut || offset < before.offset);
  const mark = markAt(source.path, offset);
  const after = { ...before, offset, size: cut ? offset : size, modified, mark, cut, carry };
  after.damaged += damaged;
  const columns = Object.keys(after);
  mirror.run(`REPLACE INTO progress (${columns}) VALUES (${columns.map(() => "?")})`, ...Object.values(after));
  return after;
}

/** Reads what is new in the sources, in their order, until the slice is spent. */
export function catchUp(mirror: Mirror, known: Map<string, ReadProgress>, sources: Source[], slice: Slice): void {
  const paths = new Map(sources.map(({ name, path }) => [name, path]));
  const isOutdated = (progress: ReadProgress): boolean => {
    const path = paths.get(progress.name);
    return path ? wasRewritten(path, progress) : !mirror.forget;
  };
  if ([...known.values()].some(isOutdated)) {
    mirror.reset();
    known.clear();
  }
  for (const name of known.keys()) {
    if (paths.has(name) || slice.left <= 0) continue;
    slice.left -= mirror.forget?.(name, Math.min(slice.left, Number.MAX_SAFE_INTEGER)) ?? 0;
    if (slice.left > 0) mirror.run("DELETE FROM progress WHERE name = ?", name);
  }
  for (const [place, source] of sources.entries()) {
    const { name, path } = source;
    let progress = known.get(name) ?? { name, ...UNREAD };
    const unread = stateOf(path).size - progress.size;
    if (unread === 0) continue;
    const allowed = place === 0 && !progress.cut && unread <= TAIL_BYTES ? { left: Number.POSITIVE_INFINITY } : slice;
    if (allowed.left <= 0) return;
    do progress = foldOne(mirror, source, progress, allowed);
    while (progress.cut && allowed.left > 0);
    if (progress.cut) return;
  }
}
