import type { BuiltIn } from "./built-in.ts";

export const bsdXargs: BuiltIn = {
  name: "bsd-xargs",
  advice:
    "When `xargs -d`, `-a` or `-i` fails with \"illegal option\", this is BSD xargs. Use `tr '\\n' '\\0' | xargs -0` " +
    "for `-d`, `< FILE` for `-a`, and `-I {}` for `-i`. It needs no `-r`.",
  why: "BSD xargs, as on macOS, lacks GNU's flags.",
  matches: ({ subject, output }) =>
    /\bxargs\b/.test(subject) && /^xargs: (?:illegal|invalid) option -- [dair]$/m.test(output),
};
