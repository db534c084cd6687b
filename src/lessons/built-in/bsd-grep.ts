import { type BuiltIn, bsdRefuses } from "./built-in.ts";

export const bsdGrep: BuiltIn = {
  name: "bsd-grep",
  advice:
    'When `grep -P` fails with "invalid option", this is BSD grep, which has no Perl patterns. Use `grep -E` with ' +
    "`[0-9]` for `\\d`, or `perl -ne` for `\\K` and look-arounds.",
  why: "BSD grep, as on macOS, has no `-P`.",
  matches: (call) => bsdRefuses(call, "grep", "P"),
  covers: ({ kind, text }) => (kind === "drop" && /^-\w*P/.test(text)) || /^-\w*E/.test(text),
};
