import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { hasCode, Refusal } from "./refusal.ts";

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

/** Decodes text as editors save it: UTF-8 or UTF-16 with or without a byte order mark, or Windows-1252. */
export function decodeText(bytes: Buffer): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return new TextDecoder("utf-16be").decode(bytes);
  const text = new TextDecoder().decode(bytes);
  // Real UTF-8 with a stray or cut byte still has other wide characters, or the damage at its very end.
  const isLegacy = text.includes("\ufffd") && /\ufffd[ -~\r\n]/.test(text) && !/[^\p{ASCII}\ufffd]/u.test(text);
  return isLegacy && !bytes.includes("\ufffd") ? new TextDecoder("windows-1252").decode(bytes) : text;
}

const MIB = 1024 * 1024;

/** Reads a file that a person or another program saved. One over the limit is refused before it is read. */
export function readText(path: string, limitMiB = 16): string {
  const { size } = statSync(path);
  if (size > limitMiB * MIB) {
    throw new Refusal("invalid", `${path} is ${Math.ceil(size / MIB)} MiB, over the limit of ${limitMiB} MiB.`);
  }
  return decodeText(readFileSync(path));
}

/** `undefined` for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
