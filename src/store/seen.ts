import { join } from "node:path";
import { crc32 } from "./hash.ts";
import { SEEN_FILE } from "./home.ts";
import { appendLines, encodeLine, readRecords } from "./log.ts";

/** 52 bits of two independent hashes. History has millions of calls, and a number is the cheapest key to hold. */
export function markOf(text: string): number {
  let fnv = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) fnv = Math.imul(fnv ^ text.charCodeAt(at), 0x01000193);
  return (fnv >>> 12) * 2 ** 32 + crc32(text);
}

const MARKS_A_LINE = 2000;

/** Which calls have been counted, by the plugin or by `learn`. It holds hashes only, and outlives the evidence. */
export class Seen {
  readonly #path: string;
  readonly #learned: string | undefined;
  readonly #counts = new Map<number, number>();
  #fresh: number[] = [];
  #offset = 0;

  /** `learned` is the run of `learn` that is writing. */
  constructor(folder: string, learned?: string) {
    this.#learned = learned;
    this.#path = join(folder, SEEN_FILE);
  }

  add(mark: number): void {
    this.#fresh.push(mark);
  }

  /** Adds a mark unless it is known. True if it was new. */
  claim(mark: number): boolean {
    if (this.#counts.has(mark)) return false;
    this.#counts.set(mark, 1);
    this.add(mark);
    return true;
  }

  /** How often a mark had been written when `refresh` last ran. */
  count(mark: number): number {
    return this.#counts.get(mark) ?? 0;
  }

  /** Reads what has been written since the last time. Only `learn` calls it. */
  refresh(): void {
    for (const { fields, end } of readRecords(this.#path, this.#offset)) {
      for (const text of fields?.marks?.split(",") ?? []) {
        const mark = Number.parseInt(text, 16);
        this.#counts.set(mark, this.count(mark) + 1);
      }
      this.#offset = end;
    }
  }

  flush(): void {
    const marks = this.#fresh.map((mark) => mark.toString(16));
    this.#fresh = [];
    let text = "";
    while (marks.length > 0)
      text += encodeLine({ marks: marks.splice(0, MARKS_A_LINE).join(","), learned: this.#learned });
    if (text) appendLines(this.#path, text);
  }
}
