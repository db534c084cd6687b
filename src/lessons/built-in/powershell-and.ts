import type { BuiltIn } from "./built-in.ts";

export const powershellAnd: BuiltIn = {
  name: "powershell-and",
  advice:
    'When PowerShell says that `&&` or `||` "is not a valid statement separator", it is version 5. Separate ' +
    "commands with `;`, or write `first; if ($?) { second }` where the second must not run after a failure.",
  why: "Windows PowerShell 5.1 has no `&&` or `||`.",
  matches: ({ subject, output }) =>
    /&&|\|\|/.test(subject) && /The token '(?:&&|\|\|)' is not a valid statement separator/.test(output),
  // Nothing ran, so whatever else differed in the next call is beside the point.
  covers: () => true,
};
