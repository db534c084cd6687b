import { expect, test } from "bun:test";
import { classify } from "../support/sandbox.ts";

const line = (command: string, output: string, exit: number): string =>
  JSON.stringify({ command, output, exit, cwd: "/app" });

test("a pass has no fingerprint", () => {
  expect(classify(line("tsc", "", 0))).toEqual({
    gate: "typecheck",
    verdict: "PASS",
    fingerprint: null,
  });
});

test("of several gates, the one that failed is named, and explained on request", () => {
  expect(classify(line("tsc && pytest", "a.ts(1,1): error TS1: No.", 2), "--explain")).toMatchObject({
    gate: "typecheck",
    verdict: "FAIL",
    fingerprint: expect.stringMatching(/^[0-9a-f]{12}$/),
    message: "No.",
    why: expect.arrayContaining(["`tsc` failed: its output reports a failure."]),
  });
});

test.each([
  ["{", "not JSON"],
  ['{"exit":0}', "command: "],
  ["null", "line: "],
])("the bad line %s is answered with its cause", (bad, cause) => {
  expect(classify(bad)).toEqual({
    gate: null,
    verdict: "UNKNOWN",
    fingerprint: null,
    error: expect.stringContaining(cause),
  });
});
