import { type BuiltIn, passes } from "./built-in.ts";

export const bsdFind: BuiltIn = {
  name: "bsd-find",
  advice:
    'When `find -printf` fails with "unknown primary or operator", this is BSD find. Use `-print`, or `-exec stat ' +
    "-f '%m %z %N' {} +` for times and sizes.",
  why: "BSD find, as on macOS, has no `-printf`.",
  matches: (call) => passes(call, "find", /^-printf$/) && /^find: -printf: unknown primary/m.test(call.output),
};
