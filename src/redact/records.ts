import { STEM, type Telling, tellingOf } from "./names.ts";
import type { Span } from "./spans.ts";
import { isGenerated, isSecretValue, looksSecret } from "./values.ts";

/** How far a record's value may stand from its name, which keeps the search linear. */
const MAX_REACH = 800;
const MAX_LINES = 12;

const SIGN = String.raw`(?:\\?["'])?[ \t]{0,40}(?:=>|[:=])[ \t]{0,40}`;
const NAME_KEY = "(?:(?:parameter|option|secret|variable|env)_?)?(?:name|key)";
const VALUE_KEY = "(?:(?:parameter|option|secret|string|plaintext|default|current)_?)?value|secret_?string|default";
const NAME_FIELD = new RegExp(
  String.raw`\b(?:(${NAME_KEY})${SIGN}(?:\\?["'])?([\w./:-]{1,200})|(type)${SIGN}(?:\\?["'])?SecureString)`,
  "gi",
);
const VALUE_FIELD = new RegExp(String.raw`(?<![\w.-])(?:${VALUE_KEY})${SIGN}(?:[|>]-?\r?\n[ \t]{1,80})?`, "iy");
const VALUE_FIELDS = new RegExp(VALUE_FIELD.source, "gi");
const VALUE = /(\\?["'])((?:(?!\1)(?:\\.|[^\\\n]))*)|[^\s"'{[\\][^\s"'}]*/y;
const ARROW = / (?:->|=>) /y;
/** A line's number, then its indent with a diff's or a list's marks, then its key. */
const LINE = /^((?:[^\s:]{1,200}[:-]\d+[:-]|[ >]{0,8}\d+(?:\t|→|[:-]| \|))?)([ \t+~-]*)(["']?)([\w.-]*)["']? *([:=]?)/;
const HAS_STEM = new RegExp(STEM.source, "i");

/** The value at a place, and the one that a plan changes it to. */
function valuesAt(text: string, at: number, telling: Telling, mayChange = true): Span[] {
  VALUE.lastIndex = at;
  const [all = "", quote = "", quoted] = VALUE.exec(text) ?? [];
  const value = quoted ?? all.replace(/[,;)]+$/, "");
  const start = at + quote.length;
  ARROW.lastIndex = at + all.length + quote.length;
  const changed = mayChange && ARROW.test(text) ? valuesAt(text, ARROW.lastIndex, telling, false) : [];
  // Without quotes, it may be code: `value = var.db_password`, `value: password,`.
  const isCode = !quote && /^[!(]|^[A-Za-z_]\w*[.([]/.test(value) && !isGenerated(value);
  const isData =
    quote !== "" || looksSecret(value) || (value === all && /^[\w-]{8,}$/.test(value) && /[\d-]/.test(value));
  return isData && !isCode && isSecretValue(value, telling)
    ? [{ kind: "credential", start, end: start + value.length }, ...changed]
    : changed;
}

/** Where the values start that stand between the brace before `from` and its partner. */
function valuesInBraces(text: string, from: number): number[] {
  const places: number[] = [];
  const end = Math.min(from + MAX_REACH, text.length);
  let start = from;
  let depth = 0;
  for (let at = from; at <= end && depth >= 0; at++) {
    const char = at === end ? "}" : text[at];
    if (char !== "{" && char !== "}") continue;
    // What stands in inner braces is not searched.
    if (depth === 0)
      for (const { 0: field, index } of text.slice(start, at).matchAll(VALUE_FIELDS))
        places.push(start + index + field.length);
    depth += char === "{" ? 1 : -1;
    start = at + 1;
  }
  return places;
}

function openingBrace(text: string, at: number): number | undefined {
  for (let from = at, depth = 0; from > Math.max(0, at - MAX_REACH); from--) {
    if (text[from - 1] === "}") depth++;
    else if (text[from - 1] === "{" && depth-- === 0) return from;
  }
  return undefined;
}

function fieldOf(line: string) {
  const [, number = "", indent = "", quote = "", key = "", sign] = LINE.exec(line) ?? [];
  const opensItem = indent.endsWith("- ") && sign === ":";
  return { key, column: indent.length, opensItem, keyAt: number.length + indent.length + quote.length };
}

/** Where the values start on the lines that are indented like the name's, within its item of a list. */
function valuesInLines(text: string, at: number, key: string): number[] | undefined {
  const above = text.slice(Math.max(0, at - MAX_REACH), at).split("\n");
  const lead = above.pop() ?? "";
  const [rest = "", ...below] = text.slice(at, at + MAX_REACH).split("\n", MAX_LINES);
  const own = fieldOf(lead + rest);
  if (own.keyAt !== lead.length) return undefined;
  const places: number[] = [];
  const visit = (lines: string[], isUpward: boolean): void => {
    let edge = isUpward ? at - lead.length : at + rest.length + 1;
    for (const line of lines) {
      const start = isUpward ? edge - line.length - 1 : edge;
      edge = isUpward ? start : start + line.length + 1;
      const field = fieldOf(line);
      if (field.column > own.column || line[field.keyAt] === "#") continue;
      if (field.column < own.column || field.key === key || (field.opensItem && !isUpward)) return;
      if (!field.key && !/[}\]]/.test(line.charAt(field.keyAt))) return;
      VALUE_FIELD.lastIndex = start + field.keyAt;
      if (VALUE_FIELD.test(text)) places.push(VALUE_FIELD.lastIndex);
      if (field.opensItem) return;
    }
  };
  visit(below, false);
  // In a flat run of pairs, the value above belongs to the name before.
  if (!own.opensItem && places.length === 0) visit(above.slice(-MAX_LINES).reverse(), true);
  return places;
}

/** The values of records whose name is a field of its own, in either order: JSON, YAML, HCL and their like. */
export function findRecordValues(text: string): Span[] {
  if (!/value|secret_?string|default/i.test(text)) return [];
  const spans: Span[] = [];
  const judged = new Set<number>();
  let lastBrace: number | undefined;
  for (const { 1: key, 2: name, 3: type = "", index } of text.matchAll(NAME_FIELD)) {
    const telling = name ? HAS_STEM.test(name) && tellingOf(name) : "token";
    if (!telling) continue;
    let places = valuesInLines(text, index, key ?? type);
    if (!places) {
      const brace = openingBrace(text, index);
      places = brace === undefined || brace === lastBrace ? [] : valuesInBraces(text, brace);
      lastBrace = brace;
    }
    for (const at of places) {
      if (!judged.has(at)) spans.push(...valuesAt(text, at, telling));
      if (telling !== "maybe") judged.add(at);
    }
  }
  return spans;
}

const HEADING =
  /\\?"(?: ?[:=])? ?\{| ?[:=] \{|(:\r?\n[ \t]{1,80}(?:(?:type|description|sensitive):.{0,200}\r?\n[ \t]{1,80}){0,3})/y;

/** The value of a record that is headed by the name which ends at `end`: `variable "db_password" { default = … }`. */
export function findHeadedValue(text: string, start: number, end: number): Span[] {
  HEADING.lastIndex = end;
  const heading = HEADING.exec(text);
  const telling = heading && tellingOf(text.slice(start, end));
  if (!heading || !telling) return [];
  VALUE_FIELD.lastIndex = HEADING.lastIndex;
  if (heading[1]) return VALUE_FIELD.test(text) ? valuesAt(text, VALUE_FIELD.lastIndex, telling) : [];
  return valuesInBraces(text, HEADING.lastIndex).flatMap((at) => valuesAt(text, at, telling));
}
