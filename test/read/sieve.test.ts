import { expect, test } from "bun:test";
import fc from "fast-check";
import { sieve } from "../../src/read/sieve.ts";

const piece = fc.constantFrom(
  ...String.raw`a b ab ba Ab aab bab abba . \. \w \b [ab] [^a)|] \x61 \u0062 ✓`.split(" "),
  "a b",
);
const times = fc.constantFrom("", "", "", "?", "*", "+", "+?", "{2}", "{0,1}");
const { source } = fc.letrec((tie) => ({
  source: fc.array(tie("sequence"), { minLength: 1, maxLength: 2 }).map((all) => all.join("|")),
  sequence: fc.array(tie("term"), { minLength: 1, maxLength: 3 }).map((all) => all.join("")),
  term: fc.oneof(
    { maxDepth: 2 },
    fc.tuple(piece, times).map(([one, count]) => (one === "\\b" ? one : one + count)),
    fc
      .tuple(fc.constantFrom("(", "(?:"), tie("source"), times)
      .map(([open, inner, count]) => `${open}${inner})${count}`),
    fc.tuple(fc.constantFrom("(?=", "(?!", "(?<=", "(?<!"), tie("source")).map(([open, inner]) => `${open}${inner})`),
  ),
}));

test("the sieve gives exactly the patterns that match a line", () => {
  const pattern = fc.tuple(source, fc.constantFrom("", "i", "u")).map(([text, flags]) => new RegExp(text, flags));
  const line = fc.string({ unit: fc.constantFrom(..."aaabbbAB. ✓"), maxLength: 12 });
  fc.assert(
    fc.property(fc.array(pattern, { minLength: 4 }), fc.array(line, { minLength: 10 }), (patterns, lines) => {
      const matching = sieve(patterns);
      for (const one of lines) expect(new Set(matching(one))).toEqual(new Set(patterns.filter((p) => p.test(one))));
    }),
    { numRuns: 300 },
  );
});
