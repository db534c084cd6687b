import { programName } from "../shell/paths.ts";
import { sitesOf, type TypedWord } from "../shell/sites.ts";
import { isAssignment } from "../shell/words.ts";
import { memoized } from "../store/recent.ts";
import { type Lesson, listOf } from "./form.ts";
import { NAME, type Names } from "./text.ts";

export type Token =
  | { kind: "rest" }
  | { kind: "word"; text: string; value: string }
  /** `<name>`, with what stands around it in the same word, as in `--pool=<name>`. */
  | { kind: "name"; text: string; name: string; head: string; tail: string };

/** A pattern's commands. Only `becomes` may have `setup`, the commands that are joined to its front with `&&`. */
export interface Pattern {
  setup: string[];
  tokens: Token[];
}

// The shell would read `<name>` as redirections, so it is parsed between two characters that no command holds.
const hidden = (text: string): string => text.replace(NAME, "\ue000$1\ue001");
const shown = (text: string): string => text.replaceAll("\ue000", "<").replaceAll("\ue001", ">");

function tokenOf({ text, value }: TypedWord): Token {
  if (text === "...") return { kind: "rest" };
  const [, head = "", name, tail = ""] = /^([^'"\\\ue000]*)\ue000(.+?)\ue001([^'"\\\ue000]*)$/.exec(text) ?? [];
  return name
    ? { kind: "name", text: shown(text), name, head, tail }
    : { kind: "word", text: shown(text), value: shown(value) };
}

const AND = /^(?: +[\d&]?> ?(?:\/dev\/null|&\d))*\s*&&\s*$/;

/** Undefined for anything but words, or commands that are joined with `&&`. */
export const patternOf = memoized((written: string): Pattern | undefined => {
  const line = hidden(written.trim());
  const sites = sitesOf(line) ?? [];
  const last = sites.at(-1);
  const isChain = sites.every(({ pos }, at) => (at === 0 ? pos === 0 : AND.test(line.slice(sites[at - 1]?.end, pos))));
  if (last?.end !== line.length || !isChain || last.words.some(({ gap }) => /[<>]/.test(gap))) return undefined;
  const setup = sites.slice(0, -1).map(({ pos }, at) => line.slice(pos, sites[at + 1]?.pos).replace(/\s*&&\s*$/, ""));
  return { setup: setup.map(shown), tokens: last.words.map(tokenOf) };
});

export const tokensOf = (written: string): Token[] => patternOf(written)?.tokens ?? [];

/** One way in which a pattern fits a command. */
export interface Fit {
  tokens: Token[];
  /** The index of each token's first word, and then the number of words. */
  bounds: number[];
  names: Names;
}

export interface Fitting {
  words: TypedWord[];
  /** See `startsOf`. */
  starts: number[];
  /** Take a word as the program gets it, whatever its quotes, and a program whatever its folder. */
  loosely: boolean;
  /** A pattern that opens with `...` leaves at least this many words to that. */
  skip?: number | undefined;
}

function nameIn(
  { name, head, tail }: Extract<Token, { kind: "name" }>,
  value: string,
  names: Names,
): Names | undefined {
  if (!value.startsWith(head) || !value.slice(head.length).endsWith(tail)) return undefined;
  const own = value.slice(head.length, value.length - tail.length);
  return Object.hasOwn(names, name) && names[name] !== own ? undefined : { ...names, [name]: own };
}

function isSameWord(token: Extract<Token, { kind: "word" }>, word: TypedWord, isFirst: boolean, loosely: boolean) {
  if (loosely) return word.value === token.value || (isFirst && programName(word.value) === token.value);
  // A word in quotes is text, such as a message that names a flag.
  return (
    word.value === token.value && (token.text !== token.value || word.text === word.value || word.value.includes("="))
  );
}

/** Bounds the search, which a `<name>` between two `...` could make long. A pattern that needs more steps does not fit. */
const MAX_STEPS = 20_000;

/** The ways in which a pattern fits a command, the one whose first `...` takes the fewest words first. */
export function* fitsOf(written: string, { words, starts, loosely, skip = 0 }: Fitting, known: Names): Generator<Fit> {
  const tokens = tokensOf(written);
  /** For a `...` and the names found before it, the earliest word from which it has tried every length. */
  const tried = new Map<string, number>();
  let steps = 0;
  function* from(bounds: number[], at: number, names: Names): Generator<Fit> {
    const [token, word, next] = [tokens[bounds.length], words[at], [...bounds, at]];
    if (++steps > MAX_STEPS) return;
    if (!token) {
      if (!word) yield { tokens, bounds: next, names };
    } else if (token.kind === "rest") {
      const least = next.length === tokens.length ? words.length : Math.max(at, bounds.length === 0 ? skip : 0);
      const key = JSON.stringify([bounds.length, names]);
      const limit = tried.get(key) ?? words.length + 1;
      tried.set(key, Math.min(least, limit));
      for (let end = least; end < limit && steps <= MAX_STEPS; end++) yield* from(next, end, names);
    } else if (word && token.kind === "name") {
      const more = nameIn(token, word.value, names);
      if (more) yield* from(next, at + 1, more);
    } else if (word && token.kind === "word" && isSameWord(token, word, bounds.length === 0, loosely)) {
      yield* from(next, at + 1, names);
    }
  }
  const [first] = tokens;
  const opensWithVariable = first !== undefined && first.kind !== "rest" && isAssignment(first.text);
  for (const start of first ? starts : [])
    if (isAssignment(words[start]?.value ?? "") === opensWithVariable) yield* from([], start, known);
}

/** How many words a pattern pins down. */
export const narrownessOf = (tokens: Token[]): number => tokens.filter(({ kind }) => kind !== "rest").length;

/** The words that a rewrite brings into a command. */
export function wordsAddedBy({ before, becomes }: Pick<Lesson, "before" | "becomes">): string[] {
  const wordsIn = (text: string): string[] => text.split(/\s+/).filter((word) => !/^(?:\.{3}|&&)$|<[\w-]+>/.test(word));
  const had = listOf(before?.command).flatMap(wordsIn);
  return listOf(becomes)
    .flatMap(wordsIn)
    .filter((word) => !had.includes(word));
}

/** The shortest command that a pattern fits. */
export const sampleOf = (pattern: string): string =>
  tokensOf(pattern)
    .flatMap((token) =>
      token.kind === "rest" ? [] : token.kind === "word" ? token.text : `${token.head}x${token.tail}`,
    )
    .join(" ");
