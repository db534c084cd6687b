import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { hasCode, Refusal } from "./refusal.ts";
import { decodeMarkingDamage, undamaged } from "./text.ts";

export const FILE_MODE = 0o600;
const FOLDER_MODE = 0o700;

export function makeFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: FOLDER_MODE });
}

/** Runs a write to `path`, and makes its folder only if that turns out to be missing. */
export function inFolder<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    if (!hasCode(error, "ENOENT")) throw error;
    makeFolder(dirname(path));
    return write();
  }
}

/** Runs a read, and gives `undefined` if the file is not there. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}

export const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

export const namesIn = (folder: string): string[] => ifPresent(() => readdirSync(folder).sort()) ?? [];

/** Replaces a file so that a reader, or a crash, sees the old content or the new and never a part. */
export function replaceFile(path: string, content: string | Uint8Array, mode = FILE_MODE): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    inFolder(draft, () => writeFileSync(draft, content, { mode }));
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

const MIB = 1024 * 1024;

/** For a caller that looks for damage itself. A file over the limit is refused before it is read. */
export function readMarkingDamage(path: string, limitMiB = 16, unpack = (bytes: Buffer): Buffer => bytes): string {
  const { size } = statSync(path);
  if (size > limitMiB * MIB) {
    throw new Refusal("invalid", `${path} is ${Math.ceil(size / MIB)} MiB, over the limit of ${limitMiB} MiB.`);
  }
  return decodeMarkingDamage(unpack(readFileSync(path)));
}

/** Reads a file that a person or another program saved, and refuses one that is not valid text. */
export const readText = (path: string, limitMiB?: number): string => undamaged(readMarkingDamage(path, limitMiB), path);

/** `undefined` for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
