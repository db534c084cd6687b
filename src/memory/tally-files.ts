import { existsSync, renameSync, statSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import type { Cache } from "../store/cache.ts";
import { type Slice, sliceOf } from "../store/catch-up.ts";
import { DAY_MS } from "../store/clock.ts";
import { makeFolder, namesIn, sizeOf } from "../store/files.ts";
import { TALLY_FILE } from "../store/home.ts";
import { upkeepNotes } from "../store/json-folder.ts";
import { tallyLock, withLock } from "../store/lock.ts";
import { appendDurably, appendLines } from "../store/log.ts";
import { markAt, stateOf } from "../store/progress.ts";
import { Refusal } from "../store/refusal.ts";
import { mergeMarks } from "./tally-merge.ts";

/** The size at which the file that hooks append to is closed. */
const CLOSED_AT_BYTES = 4 * 1024 * 1024;
const CLOSED = /^\d{6}\.logfmt$/;
const DRAFT = "tally/draft.logfmt";
/** Merging finds more in a longer stretch, which must still fit in memory. */
const MAX_STRETCH = 50_000;

/** How far compaction has come: the closed files before `name` are done, and `read` bytes of it are in the draft. */
interface Cursor {
  name: string;
  read: number;
  written: number;
}

function closedNames(folder: string): string[] {
  const names = existsSync(join(folder, "tally")) ? namesIn(join(folder, "tally")) : [];
  return names.filter((name) => CLOSED.test(name)).map((name) => `tally/${name}`);
}

const nameAfter = (name = ""): string => `tally/${String(Number(name.replace(/\D/g, "")) + 1).padStart(6, "0")}.logfmt`;

/** The files of a folder's tally, oldest first. */
export const tallyFiles = (folder: string): { name: string; path: string }[] =>
  [...closedNames(folder), TALLY_FILE].map((name) => ({ name, path: join(folder, name) }));

/** A hook that has the file open goes on writing to it under its new name, where it is still read. */
function close(cache: Cache, folder: string, now: number): void {
  const name = nameAfter(closedNames(folder).at(-1));
  const path = join(folder, name);
  makeFolder(join(folder, "tally"));
  cache.follow(TALLY_FILE, name, () => {
    utimesSync(join(folder, TALLY_FILE), new Date(now), new Date(now));
    renameSync(join(folder, TALLY_FILE), path);
    // Damage that a person has acknowledged goes with the file.
    const notes = upkeepNotes<Record<string, number>>(folder);
    const { [TALLY_FILE]: lines, ...others } = notes.read("damage") ?? {};
    if (lines) notes.write("damage", { ...others, [name]: lines });
    return { modified: stateOf(path).modified };
  });
}

/** Merges one stretch of a closed file into the draft, and puts a finished draft in the file's place. False if it must wait. */
function advance(cache: Cache, folder: string, name: string, slice: Slice): boolean {
  const cursors = upkeepNotes<Cursor>(folder);
  const [path, draft] = [join(folder, name), join(folder, DRAFT)];
  const saved = cursors.read("compacted");
  // After a kill, the draft may have more than the cursor knows of, or be in its place already.
  const isValid = saved?.name === name && sizeOf(draft) >= saved.written;
  let { read, written } = isValid ? saved : { read: 0, written: 0 };
  if (!isValid) cursors.write("compacted", { name, read, written });
  if (existsSync(draft)) truncateSync(draft, written);
  // Ends a torn last line, which is kept like any other.
  if (sizeOf(path) > 0 && !markAt(path, sizeOf(path)).endsWith("0a")) appendLines(path, "");
  const size = sizeOf(path);
  let isCut = false;
  const allowed = Math.min(slice.left, MAX_STRETCH);
  const stretch = { left: allowed };
  const records = [
    ...sliceOf({ path }, read, stretch, () => {
      isCut = true;
    }),
  ];
  slice.left -= allowed - stretch.left;
  appendDurably(draft, mergeMarks(records));
  [read, written] = [records.at(-1)?.end ?? read, sizeOf(draft)];
  cursors.write("compacted", { name, read, written });
  if (isCut) return true;
  const isReplaced = cache.follow(name, name, (progress) => {
    // The index goes on from the end of the new file, so it must have all of the old one.
    if (progress?.size !== size || sizeOf(path) !== size) return undefined;
    renameSync(draft, path);
    return { ...stateOf(path), offset: written, mark: markAt(path, written) };
  });
  if (isReplaced) cursors.write("compacted", { name: nameAfter(name), read: 0, written: 0 });
  return isReplaced;
}

/**
 * Closes a tally that has grown large, and compacts the closed files, for as long as the slice lasts. A file is compacted
 * only after a day without a write, when no appender can still have it open, and one rename replaces it.
 */
export function compactTally(cache: Cache, folder: string, now: number, slice: Slice): void {
  const isFull = (): boolean => sizeOf(join(folder, TALLY_FILE)) >= CLOSED_AT_BYTES;
  const due = (): string | undefined => {
    const next = upkeepNotes<Cursor>(folder).read("compacted")?.name ?? "";
    const name = closedNames(folder).find((one) => one >= next);
    return name && statSync(join(folder, name)).mtimeMs <= now - DAY_MS ? name : undefined;
  };
  // A hook that has an index to build has no time for this.
  if (!(isFull() || due()) || !cache.covers()) return;
  try {
    withLock(tallyLock(folder), 0, () => {
      if (isFull()) close(cache, folder, now);
      for (let name = due(); name && slice.left > 0; name = due()) if (!advance(cache, folder, name, slice)) return;
    });
  } catch (error) {
    if (!(error instanceof Refusal && error.kind === "busy")) throw error;
  }
}
