import { shellWord } from "../../prompt/words.ts";
import { programOf } from "../../shell/steps.ts";
import { type BuiltIn, type FailedCall, quoting, zshSays } from "./built-in.ts";

/** A flag's value, a query or a name in brackets. Quoting `logs/*.txt` would only move the error. */
const NO_PATTERN = /^--?[\w-]+=|\?\w+=|^[^*]*\[[^*]*$/;

const FLAG_OR_URL = /^--?[\w-]+=.*[*?[]|^https?:\/\/.*[*?[]|^[^*]+\?\w+=/;
const ROUTE = /^[^*?]*\/\[{1,2}((?:\.{3})?[a-z]\w+)\]{1,2}(?:[/.][^*?]*)?$/i;
const EXTRAS = /^[\w.-]+\[[a-z][\w,-]+\]$/i;

/** `app/[id]/page.tsx`. A set of characters, as in `logs/[abc]`, is written in order. */
function isRoute(word: string): boolean {
  const [, name = ""] = ROUTE.exec(word) ?? [];
  return name.startsWith(".") || name !== [...name].sort().join("");
}

const refused = (call: FailedCall): string[] =>
  zshSays(call).flatMap((said) => /^(?:no matches found|bad pattern): (.+)/.exec(said)?.[1] ?? []);

export const zshGlob: BuiltIn = {
  name: "zsh-glob",
  advice:
    'When zsh says "no matches found", it took a word with `*`, `?` or `[` for a file pattern and did not run the ' +
    "command. Quote the word, as in `--include='*.ts'`, `'app/[id]/page.tsx'` or a URL with `?`. If you did mean " +
    "a pattern, no file matches it, and `2>/dev/null` or `-f` will not help: " +
    "leave it out, or use `find`.",
  why: "zsh refuses a pattern that matches no file, where bash passes it on as it is.",
  matches: (call) => refused(call).length > 0,
  changes: (call) =>
    refused(call)
      .filter((word) => NO_PATTERN.test(word))
      .map((word) => ({ kind: "quote", text: shellWord(word), instead: word })),
  before: (step) =>
    quoting(
      step,
      (word, previous) =>
        FLAG_OR_URL.test(word) ||
        isRoute(word) ||
        (EXTRAS.test(word) && /^(?:pip[3x]?|uv|poetry)$/.test(programOf(step))) ||
        (/[*?]/.test(word) && programOf(step) === "find" && /^-i?(?:name|path)$/.test(previous)),
    ),
  covers: ({ kind }) => kind === "quote",
};
