import { closeSync, fsyncSync, openSync, readdirSync, readFileSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { Eraser } from "./eraser.ts";
import { ifPresent, namesIn, parseJson, replaceFile } from "./files.ts";
import { aliasTable, globalFolder, projectFolder, purgeMarker } from "./home.ts";
import { journalLock, withLocks } from "./lock.ts";
import { decodeLine, FORMAT_VERSION, seal } from "./log.ts";
import { formatRecord } from "./logfmt.ts";
import { Refusal } from "./refusal.ts";

export interface Purged {
  files: number;
  occurrences: number;
}

const MIN_LENGTH = 4;
const LOCK_WAIT_MS = 10_000;
const NEWLINE = 0x0a;
/** The folders at the top of the store that belong to no project. */
const SHARED_FOLDERS = ["hosts", "installs", "skills"];
const PROJECT_ID = /^[0-9a-f]{16}$/;
const DATABASE = /\.sqlite(?:-\w+)?$/;
const LOCK = /lock\.sqlite(?:-\w+)?$/;

/** A stretch of a file, and how to give its bytes without the secret. */
interface Piece {
  offset: number;
  erase(): Buffer;
}

/** A line keeps its length, so that appenders and offsets stay valid, and gets a new checksum. */
function erasedLine(line: Buffer, path: string, eraser: Eraser): Buffer {
  const fields = decodeLine(line.toString(), path);
  if (!fields) return eraser.bytes(line);
  const record = `v=${FORMAT_VERSION} ${formatRecord(eraser.fields(fields))}`;
  return Buffer.from(seal(record + " ".repeat(Math.max(0, line.length - Buffer.byteLength(seal(record))))));
}

function erasedFile(bytes: Buffer, path: string, eraser: Eraser): Buffer {
  const data = path.endsWith(".json") ? parseJson(bytes.toString()) : undefined;
  if (data === undefined) return eraser.bytes(bytes);
  const erased = Buffer.alloc(bytes.length, " ");
  erased.write(JSON.stringify(eraser.data(data)));
  return erased;
}

function* piecesOf(bytes: Buffer, path: string, eraser: Eraser): Generator<Piece> {
  if (!path.endsWith(".logfmt")) return yield { offset: 0, erase: () => erasedFile(bytes, path, eraser) };
  for (let offset = 0; offset < bytes.length; ) {
    const end = bytes.indexOf(NEWLINE, offset);
    const line = bytes.subarray(offset, end === -1 ? undefined : end);
    yield { offset, erase: () => erasedLine(line, path, eraser) };
    offset += line.length + 1;
  }
}

/** Reads and writes through one descriptor, so that a file that is replaced meanwhile is not written into. */
function eraseFile(path: string, eraser: Eraser, apply: boolean): void {
  const file = openSync(path, apply ? "r+" : "r");
  try {
    const atStart = eraser.occurrences;
    for (const { offset, erase } of piecesOf(readFileSync(file), path, eraser)) {
      const before = eraser.occurrences;
      const bytes = erase();
      if (apply && eraser.occurrences > before) writeSync(file, bytes, 0, bytes.length, offset);
    }
    if (apply && eraser.occurrences > atStart) fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

function filesBelow(folder: string): string[] {
  const entries = ifPresent(() => readdirSync(folder, { recursive: true, withFileTypes: true })) ?? [];
  return entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
}

function eraseAll(home: string, folders: string[], secret: string, apply: boolean): Purged {
  // Only what hardwon names: HARDWON_HOME may be a folder that also holds the user's own files.
  const paths = [
    aliasTable(home),
    ...[...folders, ...SHARED_FOLDERS.map((name) => join(home, name))].flatMap(filesBelow),
  ];
  const eraser = new Eraser(secret);
  let files = 0;
  for (const path of paths.filter((one) => !DATABASE.test(one))) {
    const before = eraser.occurrences;
    ifPresent(() => eraseFile(path, eraser, apply));
    if (eraser.occurrences > before) files++;
  }
  return { files, occurrences: eraser.occurrences };
}

/** Overwrites a text wherever it stands in the store, in every project. Without `apply`, it only counts. */
export function purge(home: string, secret: string, { apply }: { apply: boolean }): Purged {
  if (secret.trim().length < MIN_LENGTH || /^\*+$/.test(secret)) {
    const problem = `Give at least ${MIN_LENGTH} characters of the secret: a shorter text stands in too many places.`;
    throw new Refusal("invalid", problem);
  }
  const ids = namesIn(join(home, "projects")).filter((name) => PROJECT_ID.test(name));
  const all = [...ids.map((id) => projectFolder(home, id)), globalFolder(home)];
  const folders = all.filter((folder) => namesIn(folder).length > 0);
  if (!apply) return eraseAll(home, folders, secret, false);
  return withLocks(folders.map(journalLock), LOCK_WAIT_MS, () => {
    // Running plugins are told before, so that they stop writing the secret back, and after, since they may have
    // read a checkpoint again in between.
    replaceFile(purgeMarker(home), "");
    try {
      return eraseAll(home, folders, secret, true);
    } finally {
      for (const path of folders.flatMap(filesBelow)) {
        if (DATABASE.test(path) && !LOCK.test(path)) rmSync(path, { force: true });
      }
      replaceFile(purgeMarker(home), "");
    }
  });
}
