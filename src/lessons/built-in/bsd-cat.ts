import { type BuiltIn, bsdRefuses, passes } from "./built-in.ts";

export const bsdCat: BuiltIn = {
  name: "bsd-cat",
  advice: 'When `cat -A` fails with "illegal option", this is BSD cat. Use `cat -vet` to see tabs and line ends.',
  why: "BSD cat, as on macOS, has no `-A`.",
  matches: (call) => bsdRefuses(call, "cat", "A"),
  changes: (call) => (passes(call, "cat", /^-A$/) ? [{ kind: "replace", text: "-vet", instead: "-A" }] : []),
  covers: ({ kind, text }) => (kind === "drop" && text === "-A") || /^(?:cat )?-[vet]+$/.test(text),
};
