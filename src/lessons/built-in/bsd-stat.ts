import { type BuiltIn, bsdRefuses } from "./built-in.ts";

export const bsdStat: BuiltIn = {
  name: "bsd-stat",
  advice:
    'When `stat -c` fails with "illegal option", this is BSD stat. Use `stat -f`, with `%z` for the size, `%m` ' +
    "for the time of the last change and `%Lp` for the mode.",
  why: "BSD stat, as on macOS, has no `-c` or `--format`, and other letters in its format.",
  matches: (call) => bsdRefuses(call, "stat", "c-"),
  covers: ({ text }) => text.startsWith("-f"),
};
