import { shellWord } from "../../prompt/words.ts";
import { type BuiltIn, type FailedCall, quoting, zshSays } from "./built-in.ts";

const refused = (call: FailedCall): string[] =>
  zshSays(call).flatMap((said) => {
    const word = said.replace(/^(\S+) not found$/, "=$1");
    return word !== said && call.subject.includes(` ${word}`) ? word : [];
  });

export const zshEquals: BuiltIn = {
  name: "zsh-equals",
  advice:
    'When zsh says "== not found", it took a word that starts with `=` for the name of a command. Quote the word, ' +
    "as in `echo '==='`, and compare with a single `=` inside `[ ]`.",
  why: "zsh expands `=name` to the path of a program, and gives up on the line if there is none.",
  matches: (call) => refused(call).length > 0,
  changes: (call) => refused(call).map((word) => ({ kind: "quote", text: shellWord(word), instead: word })),
  before: (step) => quoting(step, (word) => word.startsWith("==")),
  covers: ({ kind }) => kind === "quote",
};
