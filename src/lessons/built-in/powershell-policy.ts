import type { BuiltIn, FailedCall } from "./built-in.ts";

/** The programs, called by their bare names, whose launchers were refused. */
const blocked = ({ output, commands }: FailedCall): string[] =>
  [...output.matchAll(/[\\/]([\w-]{1,60})\.ps1\s+cannot\s+be\s+loaded/g)]
    .map(([, name = ""]) => name)
    .filter((name) => commands.some(({ wrapper, argv }) => (wrapper[0] ?? argv[0]) === name));

export const powershellPolicy: BuiltIn = {
  name: "powershell-policy",
  advice:
    'When PowerShell says that `npm.ps1` or the like "cannot be loaded", its execution policy blocks scripts. ' +
    "Call the `.cmd` file beside it, such as `npm.cmd`, `npx.cmd` or `pnpm.cmd`, and leave the policy as it is.",
  why:
    "Node's tools install a `.ps1` and a `.cmd` launcher, and PowerShell prefers the one that its default policy " +
    "forbids.",
  matches: (call) => blocked(call).length > 0,
  changes: (call) => blocked(call).map((instead) => ({ kind: "replace", text: `${instead}.cmd`, instead })),
  covers: ({ text }) => /^[\w-]+\.cmd\b/.test(text),
};
