import { type BuiltIn, passes } from "./built-in.ts";

const GNU_ONLY = /\bmatch\([^,]+, *\/.+\/, *\w+\)|\b(?:gensub|asorti?|strftime)\(/;

export const bsdAwk: BuiltIn = {
  name: "bsd-awk",
  advice:
    "When awk refuses `match(text, pattern, array)`, `gensub`, `asort` or `strftime`, this is not GNU awk. Use " +
    "`match(text, pattern)` with `substr(text, RSTART, RLENGTH)`, or `perl -ne`.",
  why: "The awk of macOS lacks GNU's extensions.",
  matches: (call) =>
    passes(call, "awk", GNU_ONLY) &&
    /^awk: (?:syntax error at source line|calling undefined function)/m.test(call.output),
};
