import { closeSync, fsyncSync, openSync, readdirSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { deleteCache } from "./cache.ts";
import { ifPresent, namesIn, parseJson, replaceFile } from "./files.ts";
import { globalFolder, projectFolder, purgeMarker } from "./home.ts";
import { journalLock, takeLock } from "./lock.ts";
import { decodeLine, FORMAT_VERSION, readLines, seal } from "./log.ts";
import { formatRecord } from "./logfmt.ts";
import { Refusal } from "./refusal.ts";

export interface Purged {
  files: number;
  occurrences: number;
}

const MIN_LENGTH = 4;
/** A text that was shortened may end in the start of the secret. */
const MIN_STUB = 6;
const LOCK_WAIT_MS = 10_000;
/** Fields that hold hardwon's own words and ids. Erasing one would erase the record. */
const STRUCTURE = new Set(
  "ts ev op action actor part memory state type status level kind fault superseded_by replaces forgets marks project".split(
    " ",
  ),
);

const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);

class Eraser {
  occurrences = 0;
  readonly #forms: string[];

  constructor(secret: string) {
    const stubs = Array.from(
      { length: Math.max(Math.min(secret.length, 600) - MIN_STUB, 0) },
      (_, cut) => `${secret.slice(0, MIN_STUB + cut)}…`,
    );
    this.#forms = [...new Set([escaped(escaped(secret)), escaped(secret), secret, ...stubs.reverse()])];
  }

  text(text: string): string {
    const forms = text.includes("…") ? this.#forms : this.#forms.slice(0, 3);
    return forms.reduce((rest, form) => {
      const pieces = rest.split(form);
      this.occurrences += pieces.length - 1;
      return pieces.join("*".repeat(form.length));
    }, text);
  }

  value(value: unknown): unknown {
    if (typeof value === "string") {
      const nested = /^[[{]/.test(value) ? parseJson(value) : undefined;
      return nested && JSON.stringify(nested) === value ? JSON.stringify(this.value(nested)) : this.text(value);
    }
    if (Array.isArray(value)) return value.map((item) => this.value(item));
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, STRUCTURE.has(key) ? item : this.value(item)]),
    );
  }

  bytes(bytes: Buffer): Buffer {
    for (const form of this.#forms) {
      for (let at = bytes.indexOf(form); at !== -1; at = bytes.indexOf(form, at + 1)) {
        bytes.fill("*", at, at + Buffer.byteLength(form));
        this.occurrences++;
      }
    }
    return bytes;
  }
}

type Write = (bytes: Buffer, offset: number) => void;

/** Each line keeps its length, so that appenders and offsets stay valid, and gets a new checksum. */
function eraseLog(path: string, eraser: Eraser, write: Write): void {
  const raw = (start: number, end: number | undefined): void => {
    const before = eraser.occurrences;
    const bytes = eraser.bytes(readFileSync(path).subarray(start, end));
    if (eraser.occurrences > before) write(bytes, start);
  };
  let start = 0;
  for (const { text, end } of readLines(path)) {
    const fields = decodeLine(text, path);
    const before = eraser.occurrences;
    const erased = fields && (eraser.value(fields) as typeof fields);
    if (!erased && text) raw(start, end);
    else if (erased && eraser.occurrences > before) {
      const record = `v=${FORMAT_VERSION} ${formatRecord(erased)}`;
      const room = end - 1 - start - Buffer.byteLength(seal(record));
      write(Buffer.from(seal(record + " ".repeat(room))), start);
    }
    start = end;
  }
  // A torn last line.
  raw(start, undefined);
}

function eraseFile(path: string, eraser: Eraser, apply: boolean): void {
  let file: number | undefined;
  const write: Write = (bytes, offset) => {
    if (!apply) return;
    file ??= openSync(path, "r+");
    writeSync(file, bytes, 0, bytes.length, offset);
  };
  try {
    if (path.endsWith(".logfmt")) eraseLog(path, eraser, write);
    else {
      const before = eraser.occurrences;
      const bytes = eraser.bytes(readFileSync(path));
      if (eraser.occurrences > before) write(bytes, 0);
    }
    if (file !== undefined) fsyncSync(file);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Overwrites a text wherever it stands in the store, in every project. It cannot be undone. */
export function purge(home: string, secret: string, { apply }: { apply: boolean }): Purged {
  if (secret.trim().length < MIN_LENGTH || /^\*+$/.test(secret)) {
    throw new Refusal(
      "invalid",
      `Give at least ${MIN_LENGTH} characters of the secret: a shorter text stands in too many places.`,
    );
  }
  const folders = [...namesIn(join(home, "projects")).map((id) => projectFolder(home, id)), globalFolder(home)];
  const releases: (() => void)[] = [];
  try {
    for (const folder of apply ? folders.filter((one) => namesIn(one).length > 0) : [])
      releases.push(takeLock(journalLock(folder), LOCK_WAIT_MS));
    // First, so that a running plugin stops writing the secret back from its memory.
    if (apply) replaceFile(purgeMarker(home), "");
    const entries = ifPresent(() => readdirSync(home, { recursive: true, withFileTypes: true })) ?? [];
    const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
    const eraser = new Eraser(secret);
    let files = 0;
    for (const path of paths.filter((one) => !/\.sqlite(?:-\w+)?$/.test(one))) {
      const before = eraser.occurrences;
      ifPresent(() => eraseFile(path, eraser, apply));
      if (eraser.occurrences > before) files++;
    }
    const caches = apply ? paths.filter((path) => path.endsWith(".sqlite") && !path.endsWith("lock.sqlite")) : [];
    for (const path of caches) deleteCache(path);
    return { files, occurrences: eraser.occurrences };
  } finally {
    for (const release of releases) release();
  }
}
