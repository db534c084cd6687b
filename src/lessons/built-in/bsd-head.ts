import { type BuiltIn, running } from "./built-in.ts";

export const bsdHead: BuiltIn = {
  name: "bsd-head",
  advice:
    'When `head -n -1` fails with "illegal line count", this is BSD head, which takes no negative count. Use `sed ' +
    "'$d'` to drop the last line, or `tail -r | tail -n +4 | tail -r` to drop the last three.",
  why: "BSD head, as on macOS, cannot count from the end.",
  matches: (call) => running(call, "head").length > 0 && /^head: illegal line count -- -\d/m.test(call.output),
};
