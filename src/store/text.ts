import { createRequire } from "node:module";
import type * as Encoding from "@exodus/bytes/encoding-lite.js";
import { Refusal } from "./refusal.ts";

/** Loaded with the first file, which most starts of a host never read. It costs 10 ms. */
const encoding = (): typeof Encoding => createRequire(import.meta.url)("@exodus/bytes/encoding-lite.js");

export const NOT_TEXT = "not valid UTF-8, nor UTF-16 with a byte order mark";

/** A valid file may hold U+FFFD itself, as a recorded tool's output often does. */
function isValid(bytes: Uint8Array): boolean {
  const { TextDecoder, getBOMEncoding } = encoding();
  try {
    new TextDecoder(getBOMEncoding(bytes) ?? undefined, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/**
 * Decodes UTF-8, or what a byte order mark names. Bytes that are not valid become NUL, which no text holds and no JSON
 * parser accepts, so that a reader of lines can drop only those that are damaged.
 */
export function decodeMarkingDamage(bytes: Uint8Array): string {
  const text = encoding().legacyHookDecode(bytes);
  return text.includes("\ufffd") && !isValid(bytes) ? text.replaceAll("\ufffd", "\0") : text;
}

export const isDamaged = (text: string): boolean => text.includes("\0");

/** What is wrong with a damaged text, to follow "FILE is". */
export function damageIn(text: string): string | undefined {
  if (!isDamaged(text)) return undefined;
  return `${NOT_TEXT} (line ${text.slice(0, text.indexOf("\0")).split(/\r\n?|\n/).length})`;
}

/** Refuses a damaged text. `source` names where it came from. */
export function undamaged(text: string, source: string): string {
  const damage = damageIn(text);
  if (damage) throw new Refusal("invalid", `${source} is ${damage}. Save it as UTF-8, with no NUL bytes.`);
  return text;
}
