import { expect, test } from "bun:test";
import { claudeCodeHistory } from "../../src/hosts/claude-code/history.ts";
import { resultOf as piResult } from "../../src/hosts/pi/calls.ts";

const line = (type, content, rest) => ({
  type,
  sessionId: "s",
  cwd: "/app",
  timestamp: "2026-01-01T00:00:00Z",
  message: { content },
  ...rest,
});
const use = (id, name, input) => line("assistant", [{ type: "tool_use", id, name, input }]);
const answer = (tool_use_id, content, is_error, rest) =>
  line("user", [{ type: "tool_result", tool_use_id, content, is_error }], rest);
const events = (...lines) => claudeCodeHistory.fromLines(lines)[0].events(() => expect.unreachable());
const bash = (content, toolUseResult, input) =>
  events(use("a", "Bash", { command: "make", ...input }), answer("a", content, false, { toolUseResult }))[0].result;

test.each(["<tool_use_error>Sibling tool call errored</tool_use_error>", "Hook PreToolUse:Read denied this tool"])(
  "%s is a cancel",
  (text) => {
    expect(events(use("a", "Read", { file_path: "a" }), answer("a", text, true))[0].result.status).toBe("aborted");
  },
);

test("an exit code 1 that the host called a success is 1", () => {
  expect(bash("", { returnCodeInterpretation: "No matches found" }).action.exit).toBe(1);
});

test("a persisted output is read beyond its preview", () => {
  expect(bash("<persisted-output>\nOutput too large", { stdout: "all of it" }).output).toBe("all of it");
});

test("the host's notes are not the command's output", () => {
  expect(bash("built\nShell cwd was reset to /app").output).toBe("built");
  expect(bash("(Bash completed with no output)").output).toBe("");
});

test("a command that was moved to the background timed out, and one that was sent there is no pass", () => {
  expect(bash("", { backgroundTaskId: "b", timedOutAfterMs: 1000 }).action).toMatchObject({
    kind: "shell",
    exit: null,
  });
  expect(bash("", undefined, { run_in_background: true }).action).toEqual({ kind: "other" });
});

test("only what the user typed starts a turn", () => {
  const texts = [
    "go",
    "<local-command-stdout>ok",
    [{ type: "text", text: "[Request interrupted by user]" }],
    "<task-notification>",
  ];
  expect(texts.map((text) => events(line("user", text)).length)).toEqual([1, 0, 0, 0]);
});

test("a call starts where its sibling left the shell", () => {
  const moved = { cwd: "/app/api" };
  const asked = [use("a", "Bash", { command: "cd api" }), use("b", "Bash", { command: "make" })];
  const all = events(...asked, answer("a", "", false, moved), answer("b", "", false, moved));
  expect(all.map(({ result }) => result.cwd)).toEqual(["/app", "/app/api"]);
});

test("a call keeps its options, with a timeout in milliseconds in every host", () => {
  const { options } = bash("", {}, { timeout: 5000, dangerouslyDisableSandbox: true }).action;
  expect(options).toEqual({ timeoutMs: 5000, unsandboxed: true });
  const { action } = piResult(
    { tool: "bash" },
    { input: { command: "make", timeout: 5 }, content: "", isError: false },
  );
  expect(action.options).toEqual({ timeoutMs: 5000 });
});

test("a call of a skill keeps the skill's name", () => {
  expect(events(use("a", "Skill", { skill: "commit" }), answer("a", ""))[0].result.action).toEqual({
    kind: "other",
    name: "commit",
  });
});
