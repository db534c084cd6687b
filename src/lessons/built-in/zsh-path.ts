import { type BuiltIn, zshSays } from "./built-in.ts";

const SETS_PATH = /(?:^|[\s;(])(?:path=(?!\()|for path in |read (?:[\w-]+ ){0,5}path\b)/;

export const zshPath: BuiltIn = {
  name: "zsh-path",
  advice:
    "When zsh finds no commands after you set a variable called `path`, as in `for path in` or `read path`, give " +
    "the variable another name: in zsh, `path` is `PATH`.",
  why: "zsh ties the array `path` to `PATH`, so setting it hides every program.",
  matches: (call) =>
    SETS_PATH.test(call.subject) && zshSays(call).some((said) => said.startsWith("command not found: ")),
};
