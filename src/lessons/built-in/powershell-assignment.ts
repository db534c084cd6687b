import { type BuiltIn, unknownToPowerShell } from "./built-in.ts";

export const powershellAssignment: BuiltIn = {
  name: "powershell-assignment",
  advice:
    "When PowerShell does not recognise `NAME=value` or `export`, set the variable its way, and keep it: " +
    '`$env:NAME = "value"; command`. It stays set for the rest of that shell.',
  why: "PowerShell takes an assignment in front of a command for the name of a program.",
  matches: (call) => unknownToPowerShell(call).some((term) => /^(?:\w+=|export$)/.test(term)),
  covers: () => true,
};
