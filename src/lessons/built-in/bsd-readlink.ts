import { type BuiltIn, bsdRefuses } from "./built-in.ts";

export const bsdReadlink: BuiltIn = {
  name: "bsd-readlink",
  advice:
    'When `readlink -f`, `-e` or `-m` fails with "illegal option", this is BSD readlink. Use `realpath FILE`, or ' +
    "`(cd DIR && pwd -P)` for a directory.",
  why: "BSD readlink has no `-e` or `-m`, and before macOS 12.3 no `-f`.",
  matches: (call) => bsdRefuses(call, "readlink", "fem"),
  covers: ({ text }) => text.startsWith("realpath"),
};
