import { stringify } from "logfmt/lib/stringify.js";

export type Fields = Record<string, string>;
/** Fields to write. An undefined one is left out. */
export type Values = Record<string, string | number | boolean | undefined>;

/** Control characters, line separators and halves of a surrogate pair: none survives a text file as it is. */
const UNSAFE = /[\p{Cc}\p{Cs}\u2028\u2029]/u;
const EVERY_UNSAFE = new RegExp(UNSAFE, "gu");
const SHORT_ESCAPES: Fields = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

const escapeCharacter = (character: string): string =>
  SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Printable ASCII without a space, a quote, `=` or a backslash. Most values are, and need no closer look. */
const BARE = /^[!#-<>-[\]-~]+$/;

function formatField(key: string, value: string): string {
  if (BARE.test(value)) return `${key}=${value}`;
  const plain = stringify({ [key]: value });
  if (!UNSAFE.test(value)) return plain;
  const quoted = plain[key.length + 1] === '"' ? plain : `${key}="${value}"`;
  return quoted.replace(EVERY_UNSAFE, escapeCharacter);
}

/** Writes one record on one line. The package alone would let a newline in a value forge a second record. */
export function formatRecord(values: Values): string {
  let line = "";
  for (const key in values) if (values[key] !== undefined) line += ` ${formatField(key, String(values[key]))}`;
  return line.slice(1);
}

const KEY = /^[\w.-]+$/;

function closingQuote(line: string, open: number): number {
  for (let at = line.indexOf('"', open + 1); at !== -1; at = line.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (line[at - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return -1;
}

function unquote(quoted: string): string | undefined {
  if (!quoted.includes("\\")) return quoted.slice(1, -1);
  try {
    return JSON.parse(quoted);
  } catch {
    return undefined;
  }
}

/** Reads one record. Every value is a string, and anything malformed gives `undefined` rather than a guess. */
export function parseRecord(line: string): Fields | undefined {
  const fields: Fields = {};
  for (let at = 0; at < line.length; ) {
    if (line[at] === " ") {
      at++;
      continue;
    }
    const equals = line.indexOf("=", at);
    const key = line.slice(at, equals);
    if (equals === -1 || !KEY.test(key) || Object.hasOwn(fields, key)) return undefined;
    const quoted = line[equals + 1] === '"';
    let end = quoted ? closingQuote(line, equals + 1) + 1 : line.indexOf(" ", equals);
    if (end === -1) end = line.length;
    if (end === 0 || (end < line.length && line[end] !== " ")) return undefined;
    const raw = line.slice(equals + 1, end);
    const value = quoted ? unquote(raw) : raw;
    if (value === undefined || (!quoted && raw.includes('"'))) return undefined;
    fields[key] = value;
    at = end;
  }
  return fields;
}
