import { closeSync, openSync, readSync } from "node:fs";
import { parseJson, sizeOf } from "../../store/files.ts";
import { lineSchema, type RolloutLine } from "./rollout.ts";

/** A command's record holds up to 64 KB of output, and a session's file can grow to gigabytes. */
const MAX_BYTES = 2 * 1024 * 1024;
const NEWLINE = 10;

/** Follows a session's file while Codex writes it. */
export class Tail {
  readonly #path: string;
  #offset = 0;

  constructor(path: string) {
    this.#path = path;
  }

  /** The whole lines that are new, or the last of them if there are too many. One that is cut by that bound is no JSON. */
  next(): RolloutLine[] {
    const size = sizeOf(this.#path);
    const from = Math.max(Math.min(this.#offset, size), size - MAX_BYTES);
    this.#offset = from;
    if (from === size) return [];
    const buffer = Buffer.allocUnsafe(size - from);
    const file = openSync(this.#path, "r");
    try {
      const bytes = buffer.subarray(0, readSync(file, buffer, 0, buffer.length, from));
      const end = bytes.lastIndexOf(NEWLINE) + 1;
      this.#offset += end;
      const lines = bytes.toString("utf8", 0, end).split("\n");
      return lines.flatMap((line) => (line && lineSchema.safeParse(parseJson(line)).data) || []);
    } finally {
      closeSync(file);
    }
  }
}
