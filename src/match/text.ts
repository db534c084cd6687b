import { createRequire } from "node:module";
import type { RE2JS } from "re2js";
import { areMet, cluesIn, needsOf } from "../read/clues.ts";
import { memoized } from "../store/recent.ts";

/** What a pattern's named groups and a command's `<name>`s stand for. */
export type Names = Record<string, string>;

export const NAME = /<([a-z][\w-]*)>/gi;

/** A text as it is compared: whatever its case, spacing and line breaks. */
export const folded = (text: string): string => text.normalize("NFC").toLowerCase().replace(/\s+/g, " ");

/** Between slashes, with `i` behind them to ignore case. */
const PATTERN = /^\/(.+)\/(i?)$/s;
export const isPattern = (text: string): boolean => PATTERN.test(text);

/** A text that is to be taken as it is, even between slashes. Spacing does not count, so a space in front will do. */
export const literal = (text: string): string => (isPattern(text) ? ` ${text}` : text);

/** Loaded with the first pattern, which most hooks never come to. */
const engine = (): typeof RE2JS => createRequire(import.meta.url)("re2js").RE2JS;

/** The time that a pattern takes grows with the text's length times this. */
const MAX_PROGRAM = 1000;
const MAX_FOUND = 20;

/** A pattern that runs in linear time, or what is wrong with it. */
const compiled = memoized((text: string): RE2JS | string => {
  const [, source = "", flags] = PATTERN.exec(text) ?? [];
  const { MULTILINE, CASE_INSENSITIVE } = engine();
  try {
    const pattern = engine().compile(source, MULTILINE | (flags ? CASE_INSENSITIVE : 0));
    return pattern.programSize() > MAX_PROGRAM ? "it is too large; repeat less, or split it into a list" : pattern;
  } catch (error) {
    return (error as Error).message;
  }
});

export function patternProblem(text: string): string | undefined {
  const pattern = isPattern(text) && compiled(text);
  return typeof pattern === "string" ? pattern : undefined;
}

const needsOfPattern = memoized((wanted: string) => needsOf(PATTERN.exec(wanted)?.[1] ?? ""));

/** Texts, folded, of which one stands wherever a text or a pattern is found. One may be empty. */
export function cluesOf(wanted: string): string[] {
  const pieces = wanted.split(NAME).filter((_, at) => at % 2 === 0);
  return cluesIn(isPattern(wanted) ? needsOfPattern(wanted) : [pieces]).map((clue) => folded(clue).trim());
}

/** A text to look in. It is folded once, however many lessons ask. */
export class Haystack {
  readonly text: string;
  #folded: string | undefined;

  constructor(text: string) {
    this.text = text;
  }

  get folded(): string {
    this.#folded ??= folded(this.text);
    return this.#folded;
  }

  /** The names that each place gives where a text or a pattern is found. In a text, `<name>` is what `known` has for it. */
  find(wanted: string, known: Names = {}): Names[] {
    if (!isPattern(wanted)) return this.folded.includes(folded(filled(wanted, known)).trim()) ? [known] : [];
    const pattern = areMet(needsOfPattern(wanted), (text) => this.folded.includes(folded(text)))
      ? compiled(wanted)
      : "";
    if (typeof pattern === "string" || !pattern.test(this.text)) return [];
    if (!wanted.includes("(?<")) return [known];
    const found: Names[] = [];
    for (const matcher = pattern.matcher(this.text); found.length < MAX_FOUND && matcher.find(); ) {
      const groups = Object.entries(matcher.getNamedGroups()).filter(([, value]) => value !== null);
      found.push({ ...known, ...(Object.fromEntries(groups) as Names) });
    }
    return found;
  }
}

export const filled = (text: string, names: Names): string =>
  text.replace(NAME, (whole, name: string) => (Object.hasOwn(names, name) ? (names[name] ?? "") : whole));

/** Several `{a,b}` in one glob multiply. */
const MAX_CHOICES = 12;
const GLOB_PARTS: Record<string, string> = {
  "/**": "(?:/.*)?",
  "**/": "(?:.*/)?",
  "**": ".*",
  "*": "[^/]*",
  "?": "[^/]",
};

/** Whether a path from the project's root fits a glob. `web/**` includes `web` itself, and no glob a path outside the project. */
function fitsGlob(written: string, path: string): boolean {
  const [braces, choices = ""] = /\{([^{}]*,[^{}]*)\}/.exec(written) ?? [];
  if (braces && written.split(",").length <= MAX_CHOICES)
    return choices.split(",").some((one) =>
      fitsGlob(
        written.replace(braces, () => one),
        path,
      ),
    );
  const glob = written.replace(/^\.\/(?=.)|(?<=.)\/$/g, "");
  if (glob === path) return true;
  if (!/[*?]/.test(glob) || (/^(?:[/~$]|\.\.|\w:)/.test(path) && path[0] !== glob[0])) return false;
  if (glob === "**") return true;
  const source = glob.replace(/\/\*\*$|\*\*\/|\*\*|[^\w/]/g, (part) => GLOB_PARTS[part] ?? engine().quote(part));
  return new Haystack(path).find(`/\\A${source}\\z/`).length > 0;
}

/** Whether a path fits one of some globs, if there are any, and none of those that start with `!`. */
export function fitsGlobs(globs: string[], path: string): boolean {
  const wanted = globs.filter((glob) => !glob.startsWith("!"));
  const isLeftOut = globs.some((glob) => glob.startsWith("!") && fitsGlob(glob.slice(1), path));
  return !isLeftOut && (wanted.length === 0 || wanted.some((glob) => fitsGlob(glob, path)));
}
