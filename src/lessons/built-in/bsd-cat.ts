import type { Change } from "../../memory/lesson.ts";
import { argumentsFor, type BuiltIn, bsdRefuses, passes } from "./built-in.ts";

const FIX: Change = { kind: "replace", text: "-vet", instead: "-A" };

export const bsdCat: BuiltIn = {
  name: "bsd-cat",
  advice: 'When `cat -A` fails with "illegal option", this is BSD cat. Use `cat -vet` to see tabs and line ends.',
  why: "BSD cat, as on macOS, has no `-A`.",
  matches: (call) => bsdRefuses(call, "cat", "A"),
  changes: (call) => (passes(call, "cat", /^-A$/) ? [FIX] : []),
  before: (step) => (argumentsFor(step, "cat")?.includes("-A") ? [FIX] : undefined),
  covers: ({ kind, text }) => (kind === "drop" && text === "-A") || /^(?:cat )?-[vet]+$/.test(text),
};
