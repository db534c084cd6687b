import { replaceInvisible, withoutInvisible } from "./invisible.ts";

/** `1 lesson`, `2 lessons`. */
export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${amount} ${amount === 1 ? one : many}`;

export const duration = (ms: number): string =>
  ms < 120_000 ? `${Math.round(ms / 1000)} s` : `${Math.round(ms / 60_000)} min`;

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Shortens text that has been redacted, to at most `limit` characters. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Writes each line break as `\n`, for a name or a command that must not start a line of its own. */
export const unbroken = (text: string): string => text.replace(/\r?\n/g, "\\n");

/** Marks text as code, on one line, whatever backticks it holds. */
export function code(text: string): string {
  const runs = withoutInvisible(text).match(/`+/g) ?? [];
  const fence = "`".repeat(runs.reduce((longest, run) => Math.max(longest, run.length), 0) + 1);
  return [fence, unbroken(text), fence].join(runs.length > 0 ? " " : "");
}

/** Code ends at a run of backticks as long as the one that opened it, as in Markdown. */
const CODE_OR_QUOTE = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)|(?<![^\s(])"((?:[^"\\\n]|\\.)*)"(?!\w)/gs;

/**
 * A text in pieces. One that is marked as `code` also has that, without the marks. A backtick within quotes, as in a
 * program's message, pairs with none outside them.
 */
export function piecesOf(text: string): { text: string; code?: string }[] {
  let end = 0;
  const pieces = [...text.matchAll(CODE_OR_QUOTE)].flatMap(({ 0: whole, 2: marked, 3: quote = "", index }) => {
    const before = text.slice(end, index);
    end = index + whole.length;
    return marked === undefined
      ? [{ text: `${before}"` }, ...piecesOf(quote), { text: '"' }]
      : [{ text: before }, { text: whole, code: marked.replace(/^ (.+) $/s, "$1") }];
  });
  return [...pieces, { text: text.slice(end) }];
}

/** What a text has in backticks. */
export const codeIn = (text: string): string[] => piecesOf(text).flatMap((piece) => piece.code ?? []);

/** Keeps approved text from opening or closing one of our tags, also with a name that an invisible character splits. */
export const withoutTags = (text: string): string => withoutInvisible(text).replace(/<(?=\/?hardwon-)/gi, "&lt;");

/** Marks unreviewed text as data: on one line, in quotes that it cannot close, with no tag that could pass for ours. */
export function quoted(text: string): string {
  // What is invisible stays for a reviewer to see, unless taking it out later would leave a tag.
  const seen = withoutInvisible(text);
  return JSON.stringify(/<\/?hardwon/i.test(seen) ? seen : text).replace(/<(?=\/?hardwon)/gi, "\\u003c");
}

export const commaList = (text = ""): string[] => text.split(",").flatMap((item) => item.trim() || []);

/** An ISO time, to the minute. */
export const minute = (time: string): string => time.slice(0, 16).replace("T", " ");

const asBytes = (text: string): string =>
  [...new TextEncoder().encode(text)].map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("");

/** A word of a command that we print for someone to run, quoted so that a shell reads it back as it is. */
export function shellWord(word: string): string {
  if (/^(?!=)[\w@%+=:,./-]+$/.test(word)) return word;
  // What cannot be printed is given as bytes, which bash and zsh read back.
  if (/[\n\t]/.test(word) || replaceInvisible(word, () => "") !== word)
    return `$'${word.replace(/[^\w ./-]+/g, asBytes)}'`;
  // A backslash stands outside the quotes, because fish reads one inside them as an escape.
  return `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}

/** A command of ours for someone to run. Every one that holds a value is made here. */
export const commandLine = (...words: string[]): string => ["hardwon", ...words].map(shellWord).join(" ");
