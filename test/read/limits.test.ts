import { expect, test } from "bun:test";
import fc from "fast-check";
import { LABELLED, RECORDED, read } from "./cases.ts";

/** Far above the usual cost, for a busy machine, and far below what a pattern that backtracks badly would take. */
const LIMIT_MS = 1500;
const SEEDED = { seed: 20_240_607, numRuns: 150 };
const SLOW_TEST_MS = 120_000;

function expectAnswer(command: string, output: string, exit: number): void {
  const start = performance.now();
  const { verdict, failure, why } = read(command, output, exit);
  expect(performance.now() - start).toBeLessThan(LIMIT_MS);
  expect(why.join()).not.toContain("could not be read");
  expect(failure !== undefined).toBe(verdict === "FAIL");
  expect(failure?.excerpt.length ?? 0).toBeLessThanOrEqual(1000);
}

test.each([
  ["50 MB of output", "npm test", () => "a line of the log\n".repeat(3_000_000)],
  ["a megabyte on one line", "npm test", () => "Error: x ".repeat(120_000)],
  ["nothing but short lines", "npm test | tail", () => "a\n".repeat(100_000)],
  [
    "binary bytes",
    "make",
    () => Array.from({ length: 200_000 }, (_, at) => String.fromCharCode((at * 7919) % 256)).join(""),
  ],
  ["a command that does not parse", "npm test 'unclosed ((", () => ""],
  ["a deeply nested command", "( ".repeat(20_000), () => ""],
  ["thousands of commands", "npm test; ".repeat(5000), () => ""],
  ["many gates over much output", "npm test | tail; ".repeat(90), () => "a line of the log\n".repeat(9000)],
  ["a megabyte of command", `echo ${"a".repeat(1_000_000)}`, () => ""],
])("%s gets an answer in time", (_, command, output) => {
  expectAnswer(command, output(), 1);
});

test("an error at the end of a huge output is found", () => {
  const { failure } = read("tsc", `${"noise\n".repeat(1_000_000)}a.ts(1,1): error TS1: No.\n`, 2);
  expect(failure?.code).toBe("TS1");
});

test(
  "no pattern backtracks badly on a real line's start followed by a repeated piece",
  () => {
    const lines = [...new Set([...LABELLED, ...RECORDED].flatMap(({ output }) => output.split("\n")))];
    const piece = fc.string({ unit: fc.constantFrom(..." \ta1A_.:/\\-'\"(>=›"), minLength: 1, maxLength: 3 });
    const property = fc.property(fc.constantFrom(...lines), fc.nat(40), piece, (line, length, repeated) => {
      const hostile = (line.slice(0, length) + repeated.repeat(400)).slice(0, 395);
      expectAnswer("npm test | tail", `${hostile} !\n`.repeat(40), 1);
    });
    fc.assert(property, SEEDED);
  },
  SLOW_TEST_MS,
);

test(
  "any jumble of shell syntax gets an answer",
  () => {
    const words =
      "npm test pytest cd a echo $? && || ; | & ( ) { } ' \" ` $( <<E \n if then fi for do done ! bash -c env > 2>&1 = -- exit";
    const command = fc.array(fc.constantFrom(...words.split(" ")), { maxLength: 14 }).map((parts) => parts.join(" "));
    fc.assert(fc.property(command, fc.string({ unit: "binary" }), fc.nat(2), expectAnswer), {
      ...SEEDED,
      numRuns: 2000,
    });
  },
  SLOW_TEST_MS,
);
