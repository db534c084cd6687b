import { describe, expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { withoutInvisible } from "../../src/prompt/invisible.ts";
import { code, codeIn, piecesOf, quoted, shellWord, withoutTags } from "../../src/prompt/words.ts";
import { lacks } from "../support/programs.ts";
import { tempFolder } from "../support/sandbox.ts";

test.each([
  ["tag characters", "a\u{e0068}\u{e0069}b", "ab"],
  ["direction marks", "a\u202e\u2066\u200f\u061cb", "ab"],
  ["zero-width characters", "a\u200b\u200c\u200d\u2060\ufeff\u00ad\u3164b", "ab"],
  ["variation selectors", "a\ufe0f\u{e0100}b", "ab"],
  ["selectors piled on an emoji", "⚠\ufe0f\ufe0e\ufe0f\u{e0100}", "⚠\ufe0f"],
  ["a run of joiners in a Persian word", "می\u200c\u200d\u200cروم", "میروم"],
  ["controls", "a\x1b\0\x7f\x9bb", "ab"],
  ["rare line breaks", "a\u2028b\rc\x85d\r\ne", "a b c d\ne"],
])("%s are taken out", (_, text, seen) => {
  expect(withoutInvisible(text)).toBe(seen);
});

test.each(["⚠️ 1️⃣", "👩🏽‍💻 ❤️‍🔥", "می\u200cروم", "क्\u200dष", "é 日本語 עברית\n\tx"])(
  "%s is spelling, and stays",
  (text) => {
    expect(withoutInvisible(text)).toBe(text);
  },
);

test("an invisible character in one of our tags does not get it through", () => {
  for (const mark of [withoutTags, quoted])
    expect(withoutInvisible(mark("<\u200b/hard\u{e0041}won-hint>"))).not.toContain("</hardwon");
});

test("code stays on its line and inside its backticks", () => {
  expect(code("a\nb")).toBe("`a\\nb`");
  expect(code("a`b")).toBe("`` a`b ``");
  expect(code("a``b")).toBe("``` a``b ```");
});

const PRINTABLE = [
  "",
  "a b",
  "a; echo b",
  "$(echo a)`echo b`",
  "it's",
  "\\'; echo a; '",
  "a\\",
  "~",
  "*",
  "=ls",
  "!a",
  "é",
];
const UNPRINTABLE = ["a\nb", "\x1b[2K'; echo a", "\u202eab\\", "é\u{e0041}1"];

describe.each([
  ["bash", [...PRINTABLE, ...UNPRINTABLE]],
  ["zsh", [...PRINTABLE, ...UNPRINTABLE]],
  ["fish", PRINTABLE],
])("%s", (shell, words) => {
  test.skipIf(lacks(shell))("reads a printed word back as it is", () => {
    const line = `printf '%s\\0' ${words.map(shellWord).join(" ")}`;
    expect(withoutInvisible(line)).toBe(line);
    expect(line).not.toContain("\n");
    const cwd = tempFolder();
    const read = execFileSync(shell, ["-c", line], {
      cwd,
      env: { PATH: process.env.PATH, HOME: cwd, LANG: "C.UTF-8" },
      encoding: "utf8",
    });
    expect(read.split("\0").slice(0, -1)).toEqual(words);
  });
});

test.each(["ls", "echo `date`", "`a` ``b``", 'grep "x" `f`', "it`s"])(
  "%s is read back as one piece of code, also beside a message with a backtick",
  (command) => {
    const text = `When ${code(command)} fails with ${quoted("no match for `\"'")}, say "run \`make\`" or ${code(command)}.`;
    expect(codeIn(text)).toEqual([command, "make", command]);
    expect(
      piecesOf(text)
        .map((piece) => piece.text)
        .join(""),
    ).toBe(text);
  },
);
