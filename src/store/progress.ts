import { closeSync, openSync, readSync, statSync } from "node:fs";
import { Refusal } from "./refusal.ts";

export interface FileState {
  size: number;
  modified: number;
}

/** How far a cache has read one file. */
export interface ReadProgress extends FileState {
  name: string;
  offset: number;
  /** The bytes before `offset`, by which a file that was replaced is told from one that grew. */
  mark: string;
  damaged: number;
  /** 1 if the reading stopped short of the file's end. `size` is then the offset. */
  cut: number;
  carry: string | null;
}

export const PROGRESS_TABLE =
  "CREATE TABLE progress (name TEXT PRIMARY KEY, offset, size, modified, mark, damaged, cut, carry)";
/** Enough for a line's checksum. */
const MARK_BYTES = 16;

export function markAt(path: string, offset: number): string {
  if (offset === 0) return "";
  const file = openSync(path, "r");
  try {
    const bytes = Buffer.alloc(Math.min(MARK_BYTES, offset));
    readSync(file, bytes, 0, bytes.length, offset - bytes.length);
    return bytes.toString("hex");
  } finally {
    closeSync(file);
  }
}

/** A missing file and an empty one are the same. */
export function stateOf(path: string): FileState {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) throw new Refusal("invalid", `${path} is a folder, where hardwon keeps a file.`);
  return { size: stats?.size ?? 0, modified: stats?.size ? stats.mtimeMs : 0 };
}

/** Whether a file has changed in any other way than by growing. */
export function wasRewritten(path: string, { offset, size, modified, mark }: ReadProgress): boolean {
  const now = stateOf(path);
  if (now.size === size) return now.modified !== modified;
  return now.size < size || markAt(path, offset) !== mark;
}
