import { type BuiltIn, running } from "./built-in.ts";

const REFUSAL =
  /^sed: \d+: "(.{3})[^\n]*\n?": (?:command [aic] expects \\|extra characters (?:after \\ )?at the end of [acdipq] command|bad flag in substitute command: '\}')/m;

export const bsdSedScript: BuiltIn = {
  name: "bsd-sed-script",
  advice:
    'When sed says "expects \\ followed by text" or complains about a `}`, this is BSD sed. Put `;` before each ' +
    "`}`, and after `a`, `i` or `c` put a backslash and a real line break. For more than that, use the edit tool " +
    "or `perl -pi -e`.",
  why: "BSD sed lacks the one-line forms that GNU sed allows.",
  matches: (call) => {
    const [, start] = REFUSAL.exec(call.output) ?? [];
    // Without a suffix for `-i`, the same words are said of a file's name.
    return (
      start !== undefined &&
      running(call, "sed").some(({ argv }) => argv.some((word) => word.startsWith(start) && /[\s{]/.test(word)))
    );
  },
};
