import { baseName } from "../../shell/paths.ts";
import type { Failure } from "../types.ts";

/** What a word is called: a flag or a variable without its value. */
export const nameOf = (word: string): string => /^[\w-]+(?==)/.exec(word)?.[0] ?? word;

/** Whether a text holds a word as a whole, rather than as a piece of a longer one. */
export function mentions(text: string, word: string): boolean {
  if (word.length < 2) return false;
  for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + 1)) {
    if (!/[\w-]$|\w\.$/.test(text.slice(0, at).slice(-2)) && !/[\w-]/.test(text[at + word.length] ?? "")) return true;
  }
  return false;
}

/** Whether the error is about this word of its command. */
export function isAbout({ subject = "", message, cause, file, test }: Failure, word: string): boolean {
  if (cause === "timeout") return false;
  const name = nameOf(word);
  const bare = (text: string): string => nameOf(text).replace(/^-+|\/$/g, "");
  if (subject && (bare(subject) === bare(name) || (cause === "not-found" && baseName(subject) === baseName(word))))
    return true;
  // One letter of several short flags that were run together.
  if (cause === "unknown-option" && /^-?\w$/.test(subject)) return /^-\w+$/.test(word) && word.includes(bare(subject));
  // A finding in the code quotes all sorts of words, and the paths that it was run on.
  if ((file ?? test) && !word.startsWith("-")) return false;
  return name.length > 2 && mentions(message, name.replace(/^\.\/|\/$/g, ""));
}

/** The tool never started, so any run of it that does start shows the fix, whatever it is run on. */
export const failedToStart = ({ cause }: Failure): boolean =>
  cause === "not-found" || cause === "runtime-version" || cause === "missing-variable" || cause === "unknown-option";

/** An error's message without the name that it is about, if it names one. Other names fail in the same shape. */
export function shapeOf({ message, subject, cause }: Failure): string | undefined {
  if (cause === "missing-file") return "missing file …";
  const said = message.replace(/^\S*(?:sh|\(eval\)):(?: line)? ?\d*:? /, "");
  const shape = (subject ? said.replaceAll(subject, "…") : said).replace(/(["'`])[^"'`]+\1/g, "…").replace(/\d+/g, "N");
  return shape.includes("…") ? shape : undefined;
}
