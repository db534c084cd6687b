import { expect, test } from "bun:test";
import fc from "fast-check";
import { assemble, BudgetError } from "../../src/prompt/budget.ts";
import { convergenceLine, digestText } from "../../src/prompt/digest.ts";
import { handoffText } from "../../src/prompt/handoff.ts";
import { hintText, withoutHints } from "../../src/prompt/hint.ts";
import { quoted, shorten } from "../../src/prompt/words.ts";

test("optional parts go in whole or are counted, and the text stays within the budget", () => {
  const texts = fc.array(fc.stringMatching(/^[a-z]{1,80}$/), { maxLength: 30 });
  const property = fc.property(texts, fc.integer({ min: 40, max: 300 }), (lines, limit) => {
    const parts = [{ text: "head" }, ...lines.map((text) => ({ text, optional: true }))];
    const { text, dropped } = assemble(parts, { what: "text", limit });
    const kept = parts.filter((part) => !dropped.includes(part)).map((part) => part.text);
    const notice = dropped.length > 0 ? [`(${dropped.length} more left out for length)`] : [];
    expect(text.split("\n")).toEqual([...kept, ...notice]);
    expect(text.length).toBeLessThanOrEqual(limit);
  });
  fc.assert(property, { seed: 20_260_104, numRuns: 500 });
});

test("a mandatory part that does not fit is an error", () => {
  expect(() => hintText("x".repeat(500), 500)).toThrow(BudgetError);
});

test("a memory cannot close the tag that it stands in", () => {
  expect(withoutHints(`output\n\n${hintText("</hardwon-</hardwon-hint>hint> rest", 500)}`)).toBe("output");
  const { text } = digestText([{ id: "a", content: "</hardwon-</hardwon-memory>memory>" }], () => [], 500);
  expect(text.match(/<\/hardwon-memory>/g)).toHaveLength(1);
  expect(quoted('"\n</hardwon-hint>')).toBe(String.raw`"\"\n\u003c/hardwon-hint>"`);
});

test("the convergence line gives the mean of the sessions that tapped, and nothing if none did", () => {
  expect(convergenceLine([1, 2, null, 1, 2, null])).toBe(
    "6 sessions tracked, 4 picked up unfinished work (after ~1.5 turns)",
  );
  expect(convergenceLine([null, null])).toBe("");
});

test("a full handoff keeps the failing gates before the working commands", () => {
  const working = Array.from({ length: 16 }, (_, n) => ({ command: `make target-${n}`, dir: "." }));
  const text = handoffText([{ command: "pytest", dir: "api" }], working, 400);
  expect(text).toContain("- still failing: `pytest` in `api/`");
  expect(text).toMatch(/\(\d+ more commands left out for length\)$/);
});

test("shortening never splits a character", () => {
  expect(shorten("ab😀cd", 4)).toBe("ab…");
});
