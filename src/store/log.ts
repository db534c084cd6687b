import { closeSync, fstatSync, fsyncSync, openSync, readSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { FILE_MODE, inFolder, sizeOf } from "./files.ts";
import { crc32 } from "./hash.ts";
import { type Fields, formatRecord, parseRecord, type Values } from "./logfmt.ts";
import { Refusal } from "./refusal.ts";

export const FORMAT_VERSION = 1;
/** Of what holds a lesson or its delivery, so that a release that would apply it too widely refuses it. */
export const LESSON_VERSION = 2;
const MAX_LINE_BYTES = 64 * 1024;
const CHUNK_BYTES = 1024 * 1024;
const NEWLINE = 0x0a;
const SEAL_LENGTH = " crc=00000000".length;

/** Throws for a file that a later release wrote, which this one could only misread. */
export function checkVersion(version: number, path: string, newest = FORMAT_VERSION): void {
  if (version <= newest) return;
  const problem = `${path} has format version ${version}, and this hardwon reads up to version ${newest}.`;
  throw new Refusal("newer-format", `${problem} Update hardwon.`);
}

/** Ends a record with its checksum, by which a torn or altered line is known. */
export const seal = (record: string): string => `${record} crc=${crc32(record).toString(16).padStart(8, "0")}`;

export function encodeLine(values: Values, version = FORMAT_VERSION): string {
  const line = `${seal(`v=${version} ${formatRecord(values)}`)}\n`;
  if (line.length * 3 >= MAX_LINE_BYTES && Buffer.byteLength(line) >= MAX_LINE_BYTES) {
    throw new Refusal("invalid", `A record of ${Buffer.byteLength(line)} bytes is over the limit of 64 KiB a line.`);
  }
  return line;
}

/** The fields of a line, without version and checksum, or `undefined` if it is damaged. */
export function decodeLine(text: string, path: string): Fields | undefined {
  const line = text.trim();
  const version = /^v=(\d+) /.exec(line);
  if (!version) return undefined;
  checkVersion(Number(version[1]), path, LESSON_VERSION);
  const record = line.slice(0, -SEAL_LENGTH);
  return seal(record) === line ? parseRecord(record.slice(version[0].length)) : undefined;
}

/** Gives the size that the file had before. */
function append(path: string, text: string, durable: boolean): number {
  const file = inFolder(path, () => openSync(path, "a+", FILE_MODE));
  try {
    const { size } = fstatSync(file);
    const last = Buffer.of(NEWLINE);
    if (size > 0) readSync(file, last, 0, 1, size - 1);
    try {
      // One write, so that other processes' lines cannot land inside it; a torn line is ended first.
      writeFileSync(file, last[0] === NEWLINE ? text : `\n${text}`);
      if (durable) fsyncSync(file);
      if (durable && size === 0) syncFolder(dirname(path));
    } catch (error) {
      // By its path: Windows cannot truncate through a handle that appends.
      if (durable && fstatSync(file).size > size) truncateSync(path, size);
      throw error;
    }
    return size;
  } finally {
    closeSync(file);
  }
}

function syncFolder(path: string): void {
  if (process.platform === "win32") return;
  const folder = openSync(path, "r");
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}

/** Appends whole lines. Safe across processes without a lock. */
export const appendLines = (path: string, text: string): void => void append(path, text, false);

/** Appends and syncs, or takes back what it wrote. Gives a function that takes it back. The caller holds the lock. */
export function appendDurably(path: string, text: string): () => void {
  const size = append(path, text, true);
  return () => truncateSync(path, size);
}

export interface LogRecord {
  text: string;
  /** The byte offset after its newline. */
  end: number;
  /** Undefined for a damaged line. */
  fields: Fields | undefined;
}

/** The complete lines from a byte offset on, a chunk at a time. A last line without its newline is left for later. */
export function* readRecords(path: string, from = 0): Generator<LogRecord> {
  const size = sizeOf(path);
  if (size <= from) return;
  const file = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - from));
    for (let offset = from; offset < size; ) {
      const chunk = buffer.subarray(0, readSync(file, buffer, 0, buffer.length, offset));
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
        const text = chunk.toString("utf8", start, end);
        if (text.trim() !== "") yield { text, end: offset + end + 1, fields: decodeLine(text, path) };
        start = end + 1;
      }
      if (start === 0 && chunk.length < CHUNK_BYTES) return;
      // A whole chunk without a newline is damage; its end is reported as one damaged line.
      offset += start || chunk.length;
    }
  } finally {
    closeSync(file);
  }
}

/** Collects lines for one file, so that a hook, or a batch of history, costs one write. */
export class Appender {
  #lines: string[] = [];
  readonly #path: () => string;

  constructor(path: () => string) {
    this.#path = path;
  }

  get pending(): number {
    return this.#lines.length;
  }

  add(line: string): void {
    this.#lines.push(line);
  }

  flush(): void {
    if (this.#lines.length === 0) return;
    // Taken first: a store that cannot be written must not make the buffer grow for ever.
    const text = this.#lines.join("");
    this.#lines = [];
    appendLines(this.#path(), text);
  }
}
