import { expect, test } from "bun:test";
import { withoutHints } from "../../src/prompt/hint.ts";
import { play } from "../support/play.ts";
import { sandbox } from "../support/sandbox.ts";

const failing = (name = "test_dst", why = "assert 1 == 2") => ({
  shell: "pytest",
  exit: 1,
  output: `FAILED tests/test_tz.py::${name} - ${why}\n1 failed, 30 passed in 1.0s`,
});
const passing = (shell) => ({ shell, output: "3 passed in 0.1s" });
const TWO_SESSIONS = [failing(), { days: 2 }, { session: "b" }, failing()];
const notices = (...steps) => play(sandbox(), steps, { start: Date.UTC(2026, 0, 1) });

test("the third session is told once, in counts and dates", () => {
  const [notice, ...more] = notices(...TWO_SESSIONS, "restart", { session: "c" }, failing(), "restart", failing());
  const [label, line, ...rest] = notice.split("\n");
  expect([more, rest]).toEqual([[], []]);
  expect(label).toStartWith("notice on c3 ");
  expect(line).toContain("2 earlier sessions (from 2026-01-01 to 2026-01-03)");
  expect(line).not.toMatch(/test_|assert/);
  expect(withoutHints(`output\n${line}`)).toBe("output");
});

test.each([
  ["the suite passed", passing("pytest")],
  ["its file passed", passing("pytest tests/test_tz.py")],
  ["its folder passed under another command", passing("uv run pytest tests")],
  ["only another test failed", failing("test_tax")],
  ["a month went by", { days: 31 }],
])("there is no notice after %s", (_, between) => {
  expect(notices(...TWO_SESSIONS, between, { session: "c" }, failing())).toEqual([]);
});

test.each([
  ["another file passed", passing("pytest tests/test_cart.py")],
  ["a linter passed", { shell: "ruff check .", output: "All checks passed!" }],
  ["the runner was not found", { shell: "pytest", exit: 127, output: "bash: line 1: pytest: command not found" }],
])("the notice still comes after %s", (_, between) => {
  expect(notices(...TWO_SESSIONS, between, { session: "c" }, failing())).toHaveLength(1);
});

test("a test that fails in another way gets no notice", () => {
  expect(notices(...TWO_SESSIONS, { session: "c" }, failing("test_dst", "KeyError: 'zone'"))).toEqual([]);
});

test("a session's own subagents are not earlier sessions", () => {
  const helper = (id) => [{ session: id, parent: "b" }, failing()];
  expect(notices(...TWO_SESSIONS, ...helper("c"), ...helper("d"))).toEqual([]);
});
