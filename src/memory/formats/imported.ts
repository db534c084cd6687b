import type { Body } from "../memory.ts";

/** Where in which file something stands. */
interface PlaceInFile {
  file: string;
  /** The line, or for a JSON list the item. */
  line: number;
}

export interface Remark extends PlaceInFile {
  reason: string;
}

/** What a file of memories holds. Nothing in it goes unaccounted for. */
export interface Imported {
  rows: (PlaceInFile & { body: Body; global: boolean })[];
  /** Read, but not meant for here: superseded, blocked, or another repository's. */
  skipped: Remark[];
  unreadable: Remark[];
}
