import { closeSync, fsyncSync, openSync, readdirSync, readFileSync, writeSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { discardDatabase } from "./discard.ts";
import { Eraser } from "./eraser.ts";
import { ifPresent, namesIn, parseJson, replaceFile } from "./files.ts";
import { aliasTable, EVIDENCE_INDEX, globalFolder, JOURNAL_INDEX, projectFolder, purgeMarker } from "./home.ts";
import { journalLock, tallyLock, withLock } from "./lock.ts";
import { decodeLine, seal } from "./log.ts";
import { formatRecord } from "./logfmt.ts";
import { Refusal } from "./refusal.ts";
import { searchable } from "./searchable.ts";

interface Purged {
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
const INDEXES = [JOURNAL_INDEX, EVIDENCE_INDEX];

/** A stretch of a file, and how to give its bytes without the secret. */
interface Piece {
  offset: number;
  erase(): Buffer;
}

/** A line keeps its length, so that appenders and offsets stay valid, and gets a new checksum. */
function erasedLine(line: Buffer, path: string, eraser: Eraser): Buffer {
  const fields = decodeLine(line.toString(), path);
  if (!fields) return eraser.bytes(line);
  const record = `${line.toString().trim().split(" ", 1)} ${formatRecord(eraser.fields(fields))}`;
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
  if (!eraser.mayHold(bytes)) return;
  if (!path.endsWith(".logfmt")) return yield { offset: 0, erase: () => erasedFile(bytes, path, eraser) };
  for (let offset = 0; offset < bytes.length; ) {
    const end = bytes.indexOf(NEWLINE, offset);
    const line = bytes.subarray(offset, end === -1 ? undefined : end);
    if (eraser.mayHold(line)) yield { offset, erase: () => erasedLine(line, path, eraser) };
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

/** Erases the secret from some files, or only counts. */
function eraseAll(paths: string[], secret: string, apply: boolean): Purged {
  const eraser = new Eraser(secret);
  let files = 0;
  for (const path of paths) {
    const before = eraser.occurrences;
    ifPresent(() => eraseFile(path, eraser, apply));
    if (eraser.occurrences > before) files++;
  }
  return { files, occurrences: eraser.occurrences };
}

const textsBelow = (folder: string): string[] => filesBelow(folder).filter((path) => !DATABASE.test(path));
const filesOfIndex = (folder: string, name: string): string[] =>
  ["", "-wal", "-shm"].map((end) => join(folder, name + end));

/** An index can hold what no file does any more: lines that have expired, or that a killed purge erased, and text as it is searched. */
const indexesHolding = (folder: string, secret: string): string[] =>
  INDEXES.filter((name) =>
    [secret, searchable(secret)].some((form) => eraseAll(filesOfIndex(folder, name), form, false).files > 0),
  );

/** Only the journal and the tally are erased under a lock, each under its own: nothing else is ever copied or taken back. */
function eraseFolder(folder: string, secret: string): Purged[] {
  const below = (prefix: string): string[] =>
    textsBelow(folder).filter((path) => relative(folder, path).startsWith(prefix));
  const dropIndex = (name: string): void => discardDatabase(join(folder, name));
  const erase = (paths: string[], index: string): Purged => {
    const purged = eraseAll(paths, secret, true);
    if (purged.files > 0) dropIndex(index);
    return purged;
  };
  const journal = withLock(journalLock(folder), LOCK_WAIT_MS, () => erase(below("journal"), JOURNAL_INDEX));
  const tally = withLock(tallyLock(folder), LOCK_WAIT_MS, () => erase(below("tally"), JOURNAL_INDEX));
  const evidence = erase(below(`evidence${sep}`), EVIDENCE_INDEX);
  const done = new Set(["journal", "tally", `evidence${sep}`].flatMap(below));
  const rest = eraseAll(
    textsBelow(folder).filter((path) => !done.has(path)),
    secret,
    true,
  );
  indexesHolding(folder, secret).forEach(dropIndex);
  return [journal, tally, evidence, rest];
}

const total = (all: Purged[]): Purged => ({
  files: all.reduce((sum, { files }) => sum + files, 0),
  occurrences: all.reduce((sum, { occurrences }) => sum + occurrences, 0),
});

/** Overwrites a text wherever it stands in the store, in every project. Without `apply`, it only counts. */
export function purge(home: string, secret: string, { apply }: { apply: boolean }): Purged {
  if (secret.trim().length < MIN_LENGTH || /^\*+$/.test(secret)) {
    const problem = `Give at least ${MIN_LENGTH} characters of the secret: a shorter text stands in too many places.`;
    throw new Refusal("invalid", problem);
  }
  const ids = namesIn(join(home, "projects")).filter((name) => PROJECT_ID.test(name));
  const all = [...ids.map((id) => projectFolder(home, id)), globalFolder(home)];
  const folders = all.filter((folder) => namesIn(folder).length > 0);
  // Only what hardwon names: HARDWON_HOME may be a folder that also holds the user's own files.
  const shared = [aliasTable(home), ...SHARED_FOLDERS.flatMap((name) => textsBelow(join(home, name)))];
  const counts = folders.map((folder) => eraseAll(textsBelow(folder), secret, false));
  const found = total([eraseAll(shared, secret, false), ...counts]);
  if (!apply) return found;
  const holding = folders.filter((folder, at) => counts[at]?.files || indexesHolding(folder, secret).length > 0);
  if (found.files === 0 && holding.length === 0) return found;
  // Running plugins are told before, so that they stop writing the secret back, and after, since they may have
  // read a checkpoint again in between.
  replaceFile(purgeMarker(home), "");
  try {
    return total([eraseAll(shared, secret, true), ...holding.flatMap((folder) => eraseFolder(folder, secret))]);
  } finally {
    replaceFile(purgeMarker(home), "");
  }
}
