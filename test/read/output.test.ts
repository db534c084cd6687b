import { expect, test } from "bun:test";
import { clean, clip, deprecationNotice } from "../../src/read/index.ts";

test("clipping keeps both ends and no part of a token", () => {
  const token = "tok_0123456789abcdefghijklmnopqrs";
  const clipped = clip(`first ${`${token} `.repeat(9000)}last`);
  expect(clipped.length).toBeLessThan(66_000);
  expect(new Set(clipped.split(/\s+/))).toEqual(new Set(["first", token, "[...", "output", "cut", "...]", "last"]));
  expect(clip(clipped)).toBe(clipped);
});

test("a token longer than the limit is dropped whole", () => {
  expect(clip("x".repeat(100_000))).not.toContain("x");
});

test("cleaning leaves plain text", () => {
  expect(clean("\x1b[1;31mé\x1b[0m\r\n\x1b]8;;https://example.com\x1b\\链\x1b]8;;\x07\0\tb")).toBe("é\n链\tb");
});

test.each([
  ["ok\n⚠️  Warning: 'format' is deprecated. Use 'fix'.\n", "⚠️  Warning: 'format' is deprecated. Use 'fix'."],
  ["(node:1) [DEP0040] DeprecationWarning: no punycode", "(node:1) [DEP0040] DeprecationWarning: no punycode"],
  ["/** @deprecated */\nconst deprecated = true;", undefined],
])("the deprecation notice of %j", (output, notice) => {
  expect(deprecationNotice(output)).toBe(notice);
});
