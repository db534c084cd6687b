import { type BuiltIn, notFound } from "./built-in.ts";

const TAKES_TEXT = /\b(?:gh|glab|git commit|rg|grep) [^`]{0,2000}"[^"`]{0,2000}`/;

export const backticksInQuotes: BuiltIn = {
  name: "backticks-in-quotes",
  advice:
    'When the shell says "command not found" about a word that you put in backticks, it ran that word: backticks ' +
    "are live inside double quotes. Put the text in single quotes or a file (`--body-file`, `git commit -F`), and " +
    "check what the command did with the text that was left.",
  why: "Markdown in a double-quoted message or pattern is a command substitution to the shell.",
  matches: (call) => TAKES_TEXT.test(call.subject) && notFound(call).some((word) => call.subject.includes(`\`${word}`)),
  covers: ({ kind }) => kind === "quote",
};
