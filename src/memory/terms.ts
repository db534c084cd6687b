import { searchable } from "../store/searchable.ts";

const CJK = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}ー`;
const CJK_RUN = new RegExp(`^[${CJK}]`, "u");
/** A run of CJK characters, or a word that may end like `c++` or `c#`. */
const WORD = new RegExp(String.raw`[${CJK}]+|(?:(?![${CJK}])[\p{L}\p{N}\p{M}])+(?:\+\+|#(?![\p{L}\p{N}]))?`, "gu");
const HUMP = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;

/** A word of a text, and the pieces that it is also found by: camelCase parts, or CJK bigrams. */
interface Word {
  whole: string | undefined;
  parts: string[];
}

function wordsOf(text: string): Word[] {
  return (text.normalize("NFKC").match(WORD) ?? []).map((word) => {
    if (!CJK_RUN.test(word)) {
      const parts = word.split(HUMP).map(searchable);
      return { whole: searchable(word), parts: parts.length > 1 ? parts : [] };
    }
    const characters = [...word];
    const bigrams = characters.slice(1).map((character, index) => characters[index] + character);
    return bigrams.length > 0 ? { whole: undefined, parts: bigrams } : { whole: word, parts: [] };
  });
}

export const termsOf = (text: string): string[] =>
  wordsOf(text).flatMap(({ whole, parts }) => (whole ? [whole, ...parts] : parts));

/** A query that is still being typed: the words that are finished, and the one that may not be. */
export function splitTyped(query: string): { finished: string; begun: string } | undefined {
  const text = query.normalize("NFKC");
  const last = text.match(WORD)?.at(-1);
  return last && text.endsWith(last) ? { finished: text.slice(0, -last.length), begun: searchable(last) } : undefined;
}

/** The text that the full-text index gets. Single CJK characters are added, since one can be a word. */
export const indexText = (text: string): string =>
  [...termsOf(text), ...(text.match(new RegExp(`[${CJK}]`, "gu")) ?? [])].join(" ");

const MAX_QUERY_WORDS = 24;
const FILLER = new Set(
  "a an and are as at be by do does for how i in is it of on or that the this to we what when which with".split(" "),
);

/** An FTS5 query for all the words of a text, or for any of them. Every term is quoted, so no input is syntax. */
export function matchQuery(text: string, operator: "AND" | "OR"): string {
  const words = wordsOf(text);
  const telling = words.filter(({ whole }) => !whole || !FILLER.has(whole));
  const clauses = (telling.length > 0 ? telling : words).slice(0, MAX_QUERY_WORDS).map(({ whole, parts }) => {
    const pieces = parts.map((part) => `"${part}"`).join(whole ? " AND " : ` ${operator} `);
    return whole && pieces ? `("${whole}" OR (${pieces}))` : `(${pieces || `"${whole}"`})`;
  });
  return [...new Set(clauses)].join(` ${operator} `);
}

const DECISIVE = /\b(?:not?|never|avoid|without|cannot)\b|n['’]t\b|\d+/gi;

/** Whether two close texts still differ in a number or a negation, which makes one a correction and not a repeat. */
export function contradicts(one: string, other: string): boolean {
  const [a, b] = [one, other].map((text) => {
    const marks = (text.match(DECISIVE) ?? []).map((mark) => (/\d/.test(mark) ? mark : "not"));
    return [...new Set(marks)].sort().join();
  });
  return a !== b;
}

/** The share of telling words that two texts have in common, from 0 to 1. */
export function similarity(one: string, other: string): number {
  const [a, b] = [one, other].map((text) => new Set(termsOf(text).filter((term) => !FILLER.has(term))));
  if (!a || !b || a.size === 0) return 0;
  const shared = [...a].filter((term) => b.has(term)).length;
  return shared / (a.size + b.size - shared);
}
