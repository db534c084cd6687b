import type { Change } from "../../match/compose/fix.ts";
import type { Lesson } from "../../match/form.ts";
import { codeIn } from "../../prompt/words.ts";
import { isFlag } from "../../shell/steps.ts";

/** The names in some words: a program or a variable, a long flag, and each letter of short flags. Values are left out. */
const namesIn = (words: string[]): string[] =>
  words.flatMap((word) => {
    const [, letters] = /^-([a-z]+)/i.exec(word) ?? [];
    return letters ? [...letters].map((letter) => `-${letter}`) : word.replace(/=.*/s, "").replaceAll('"', "'");
  });

const wordsIn = (text: string): string[] => text.match(/\S+/g) ?? [];

/** Whether the advice has in backticks the first word that a text adds, and each flag behind that. */
function names(say: string, text: string, instead = ""): boolean {
  const advised = namesIn(codeIn(say).flatMap(wordsIn));
  const had = namesIn(wordsIn(instead));
  const added = namesIn(wordsIn(text)).filter((name) => !had.includes(name));
  return added.length > 0 && added.every((name, at) => advised.includes(name) || (at > 0 && !isFlag(name)));
}

function says(say: string, change: Change): boolean {
  switch (change.kind) {
    case "quote":
      return /\bquote (?:it|the)\b|\bin single quotes\b/i.test(say);
    case "option":
      return change.name === "unsandboxed" && say.includes("outside the sandbox");
    case "directory":
      return change.text === "." && say.includes("project's root");
    case "shell":
      return say.includes("in the shell");
    case "drop":
      // What goes with the refused word, as in `-oP` or `timeout -k 5 60`, need not be named.
      return namesIn(wordsIn(change.text).slice(0, 1)).some((name) => names(say, name));
    case "replace":
      return names(say, change.text, change.instead);
    case "prefix":
    case "flag":
      return names(say, change.text);
    case "first":
    case "edit":
      return false;
  }
}

/** Whether a fix that was inferred from a session only repeats a lesson: its advice names the words, or that kind of fix. */
export const alreadyAdvises = ({ say, onlyFix }: Lesson, changes: Change[]): boolean =>
  onlyFix === true || changes.every((change) => says(say, change));
