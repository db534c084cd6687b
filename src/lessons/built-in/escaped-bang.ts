import type { BuiltIn } from "./built-in.ts";

export const escapedBang: BuiltIn = {
  name: "escaped-bang",
  advice:
    "When an error shows `\\!` where you typed `!`, the host's shell added the backslash, also inside quotes. " +
    'Avoid `!` on the command line: in jq write `select(.a == "b" | not)`, and put a script in a file or a quoted ' +
    "heredoc.",
  why: "Some hosts escape every `!` before they hand a command to the shell.",
  matches: ({ subject, output }) =>
    !subject.includes("\\!") &&
    [...output.matchAll(/\\(!.{0,3})/g)].some(([, typed = ""]) => subject.includes(typed)) &&
    /syntax ?error|unexpected token|unicode escape|unrecognized token|command not found/i.test(output),
};
