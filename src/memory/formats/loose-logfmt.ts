import type { Fields } from "../../store/logfmt.ts";

/*
 * The logfmt of other memory plugins. Only `\"` is an escape, so `content` can span lines and end in a backslash,
 * and an unquoted value can hold spaces. With `esc=1`, the fields before it also escape `\\ \n \r \t`.
 */

type LooseRecord = { line: number } & ({ fields: Fields } | { problem: string });

type Pair = [key: string, raw: string];

const KEY = /^\s*([\w.-]+)=/;
const NEXT_KEY = /\s[\w.-]+=/;
const CONTENT = /(?:^|\s)content="/;
const MAX_RECORD_LINES = 2000;

/** The fields of text that holds no `content`, or `undefined` if it is anything else. */
function pairsOf(text: string): Pair[] | undefined {
  const pairs: Pair[] = [];
  for (let rest = text.trimEnd(); rest; ) {
    const [opening, key] = KEY.exec(rest) ?? [];
    if (!opening || !key) return undefined;
    rest = rest.slice(opening.length);
    const isQuoted = rest.startsWith('"');
    const stop = isQuoted ? rest.slice(1).search(/(?<!\\)"|"$/) + 2 : rest.search(NEXT_KEY);
    const raw = stop === -1 ? rest : rest.slice(0, stop);
    if (isQuoted ? stop === 1 : raw.includes('"')) return undefined;
    pairs.push([key, isQuoted ? raw.slice(1, -1) : raw.trim()]);
    rest = rest.slice(raw.length);
  }
  return pairs;
}

/** Inside a content, a line that looks like a record has its quotes escaped. */
const startsRecord = (line: string): boolean => /^\s*ts=\S+\s.*\bcontent=(?!\\")/.test(line);

/** Reads a quoted content from where it opens. Gives it, the fields after it and its last line. */
function contentFrom(lines: string[], first: number, column: number): { pairs: Pair[]; last: number } | undefined {
  const taken: string[] = [];
  for (let last = first; last < Math.min(lines.length, first + MAX_RECORD_LINES); last++) {
    const line = (lines[last] ?? "").slice(last === first ? column : 0);
    for (let quote = line.indexOf('"'); quote !== -1; quote = line.indexOf('"', quote + 1)) {
      const isEscaped = line[quote - 1] === "\\";
      const tail = /^(?:\s|$)/.test(line.slice(quote + 1, quote + 2)) ? pairsOf(line.slice(quote + 1)) : undefined;
      if (!tail && !isEscaped) return undefined;
      if (!tail) continue;
      // `\"` ends the content if that ends in a backslash, which shows by the record ending here.
      const next = isEscaped ? lines.slice(last + 1, last + MAX_RECORD_LINES).find((one) => one.trim()) : undefined;
      if (next === undefined || startsRecord(next))
        return { pairs: [["content", [...taken, line.slice(0, quote)].join("\n")], ...tail], last };
    }
    taken.push(line);
  }
  return undefined;
}

const ESCAPES: Fields = { n: "\n", r: "\r", t: "\t" };

function decode(pairs: Pair[]): Fields {
  const escapedUpTo = pairs.findIndex(([key, value]) => key === "esc" && value === "1");
  const value = (raw: string, index: number): string =>
    index < escapedUpTo
      ? raw.replace(/\\([\\"nrt])/g, (_, letter) => ESCAPES[letter] ?? letter)
      : raw.replaceAll('\\"', '"');
  return Object.fromEntries(pairs.map(([key, raw], index) => [key, value(raw, index)]));
}

/** The record that starts on a line, and the line on which it ends. */
function recordAt(lines: string[], at: number): { record: LooseRecord; last: number } {
  const [text = "", line] = [lines[at], at + 1];
  const opening = CONTENT.exec(text);
  const head = pairsOf(opening ? text.slice(0, opening.index) : text);
  if (!head) return { record: { line, problem: "it is not a list of key=value fields" }, last: at };
  const rest = opening ? contentFrom(lines, at, opening.index + opening[0].length) : { pairs: [], last: at };
  if (!rest) return { record: { line, problem: "its content has no closing quote" }, last: at };
  const pairs = [...head, ...rest.pairs];
  const fields = decode(pairs);
  // Two records that lost the line break between them would otherwise read as one.
  const isAmbiguous = Object.keys(fields).length < pairs.length;
  return { record: isAmbiguous ? { line, problem: "it has a field twice" } : { line, fields }, last: rest.last };
}

export function parseLooseLogfmt(text: string): LooseRecord[] {
  const lines = text.split(/\r\n?|\n/);
  const records: LooseRecord[] = [];
  for (let at = 0; at < lines.length; at++) {
    if (!lines[at]?.trim()) continue;
    const { record, last } = recordAt(lines, at);
    records.push(record);
    at = last;
  }
  return records;
}
