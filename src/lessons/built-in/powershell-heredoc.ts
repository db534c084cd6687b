import type { BuiltIn } from "./built-in.ts";

export const powershellHeredoc: BuiltIn = {
  name: "powershell-heredoc",
  advice:
    "When PowerShell refuses `<<`, it has no heredocs. Pipe a here-string instead: `@'` on a line of its own, the " +
    "text, and then `'@ | python -` at the start of a line.",
  why: "PowerShell reserves `<`, so it cannot parse a heredoc.",
  matches: ({ subject, output }) =>
    subject.includes("<<") &&
    /Missing file specification after redirection operator|The '<' operator is reserved for future use/.test(output),
  covers: () => true,
};
