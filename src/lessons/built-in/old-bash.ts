import type { BuiltIn } from "./built-in.ts";

export const oldBash: BuiltIn = {
  name: "old-bash",
  advice:
    "When bash refuses `declare -A`, `mapfile` or `readarray`, it is version 3, as on macOS. Use a `case` " +
    "statement or plain arrays, and `while IFS= read -r line` to read lines.",
  why: "macOS ships bash 3.2, which has no associative arrays and no `mapfile`.",
  matches: ({ output }) =>
    /^\S+: (?:line \d+: )?(?:(?:declare|local): -A: invalid option|(?:mapfile|readarray): command not found)/m.test(
      output,
    ),
};
