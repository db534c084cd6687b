import { expect, test } from "bun:test";
import { codexHistory } from "../../src/hosts/codex/history.ts";
import { sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";
import { codex, REPAIR, rollout, START, session } from "./sessions.ts";

const call = (call_id, name, input) => [
  "response_item",
  { type: "function_call", call_id, name, arguments: JSON.stringify(input) },
];
const custom = (call_id, name, input) => ["response_item", { type: "custom_tool_call", call_id, name, input }];
const output = (call_id, output) => ["response_item", { type: "function_call_output", call_id, output }];
const chunk = (id, state, text) => output(id, `Chunk ID: 1\nWall time: 1 seconds\nProcess ${state}\nOutput:\n${text}`);
const item = (item) => ["event_msg", { type: "item_completed", item }];
const ran = (id, line, exit_code, aggregated_output) =>
  item({
    type: "CommandExecution",
    id,
    command: ["/bin/zsh", "-lc", line],
    cwd: "file:///my%20app",
    exit_code,
    aggregated_output,
  });
const printed = (id, state, text) =>
  output(id, [{ text: `Script ${state}\nWall time 1 seconds\nOutput:\n` }, { text }]);

const open = (records, meta) =>
  codexHistory.fromLines(
    rollout("s", "/app", START, records, meta)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  )[0];
const resultsOf = (one) => one.events(() => expect.unreachable()).flatMap(({ result }) => result ?? []);
const read = (...records) => resultsOf(open(records.map((record, nth) => [START + 1000 * (nth + 1), ...record])));
const started = [call("a", "exec_command", { cmd: "make" }), chunk("a", "running with session ID 7", "one\n")];

test("a command and its polls are one result, with the id of the call that started it", () => {
  const poll = [call("b", "write_stdin", { session_id: 7 }), chunk("b", "exited with code 2", "two\n")];
  const whole = [{ call: "a", status: "done", output: "one\ntwo\n", action: { command: "make", exit: 2 } }];
  expect(read(...started, ...poll)).toMatchObject(whole);
  expect(read(...started, poll[0], ran("a", "make", 2, "one\ntwo\n"), poll[1])).toMatchObject(whole);
});

test("a command that the agent interrupts never ended by itself, and one that it forgets says nothing", () => {
  const stop = [call("b", "write_stdin", { session_id: 7, chars: "\u0003" }), chunk("b", "exited with code 130", "")];
  expect(read(...started, ...stop)).toMatchObject([{ status: "done", action: { exit: null } }]);
  expect(read(...started)).toMatchObject([{ status: "aborted" }]);
});

const DENIED =
  'Sandbox(Denied { output: ExecToolCallOutput { exit_code: 1, stdout: StreamOutput { text: "" }, stderr: StreamOutput { text: "no \\"x\\"\\n" } } })';
test.each(
  [
    ["Exit code: 3\nWall time: 1 seconds\nOutput:\nno", "done", 3, "no"],
    ["Exit code: 124\nWall time: 9 seconds\nOutput:\ncommand timed out after 9000 milliseconds", "done", null],
    [`exec_command failed for \`make\`: CreateProcess { message: ${JSON.stringify(DENIED)} }`, "done", 1, 'no "x"\n'],
    [`exec_command failed: ${DENIED}`, "done", 1, 'no "x"\n'],
    ["aborted by user after 2.0s", "aborted", null],
    ["exec command rejected by user", "aborted", null],
    ["Command blocked by PreToolUse hook: no", "aborted", null],
    ["exec_command failed for `echo cancelled`: No such file or directory", "thrown", null],
  ].map(([text, status, exit, shown]) => ({ text, status, exit, shown })),
)("reads $text", ({ text, status, exit, shown }) => {
  const results = read(call("a", "shell_command", { command: "make" }), output("a", text));
  expect(results).toMatchObject([{ status, action: { exit }, ...(shown && { output: shown }) }]);
});

test("each command of a script is a result, with its own directory and options", () => {
  const script =
    'await tools.exec_command({cmd: "ls"}); await tools.exec_command({cmd: "make", sandbox_permissions: "require_escalated"})';
  expect(
    read(custom("s", "exec", script), ran("x", "ls", 0, ""), ran("y", "make", 1, "no"), printed("s", "completed", "")),
  ).toMatchObject([
    { call: "x", batch: "s", action: { command: "ls", workdir: "/my app", options: undefined } },
    { call: "y", batch: "s", action: { command: "make", exit: 1, options: { unsandboxed: true } } },
  ]);
});

test("a script's denied command and failed patch, which leave no record, are read from its output", () => {
  const results = read(
    custom("a", "exec", 'text(await tools.exec_command({"cmd":"touch /x"}))'),
    printed("a", "completed", JSON.stringify({ wall_time_seconds: 0, exit_code: 1, output: "Read-only file system" })),
    custom("b", "exec", 'await tools.apply_patch("*** Update File: a.txt\\n-a\\n+b")'),
    printed("b", "failed", "Script error:\napply_patch verification failed"),
  );
  expect(results).toMatchObject([
    { output: "Read-only file system", action: { command: "touch /x", exit: 1 } },
    { status: "thrown", output: "apply_patch verification failed", action: { files: ["a.txt"] } },
  ]);
});

test("a patch is one edit, with or without a record of its own", () => {
  const patch = custom("a", "apply_patch", "*** Update File: a.txt\n-a\n+b");
  const done = output("a", JSON.stringify({ output: "Success.", metadata: { exit_code: 0 } }));
  const changes = { "a.txt": { type: "update", unified_diff: "@@\n-a\n+b" } };
  const edit = [{ status: "done", action: { kind: "edit", files: ["a.txt"], patch: "-a\n+b" } }];
  expect(read(patch, done)).toMatchObject(edit);
  expect(read(patch, item({ type: "FileChange", id: "a", status: "completed", changes }), done)).toMatchObject(edit);
});

test("a forked subagent names its parent, and does not repeat its parent's calls", () => {
  const run = (id, at) =>
    [call(id, "exec_command", { cmd: "ls" }), chunk(id, "exited with code 0", "")].map((one) => [at, ...one]);
  const source = { subagent: { thread_spawn: { parent_thread_id: "p" } } };
  const fork = open([[START, "session_meta", { id: "p" }], ...run("copied", START + 2), ...run("own", START + 3000)], {
    source,
  });
  expect([fork.parent, resultsOf(fork).map((one) => one.call)]).toEqual(["p", ["own"]]);
});

test("with no path, history is found under CODEX_HOME", () => {
  const CODEX_HOME = writeFiles(tempFolder(), { "sessions/2026/01/01/rollout-s.jsonl": codex(session("s", REPAIR)) });
  const { stdout } = sandbox().run(["learn", "--json"], { env: { CODEX_HOME } });
  expect(JSON.parse(stdout)).toMatchObject({ sessions: 1, proposals: 1 });
}, 30_000);

test("scripts that run side by side each keep their own command", () => {
  const script = (id, cmd) => custom(id, "exec", `text(await tools.exec_command({"cmd":"${cmd}"}))`);
  const done = (id) => printed(id, "completed", '{"wall_time_seconds":1,"exit_code":0,"output":""}');
  const results = read(
    script("a", "ls"),
    script("b", "pwd"),
    ran("x", "ls", 0, ""),
    ran("y", "pwd", 0, ""),
    done("a"),
    done("b"),
  );
  expect(results).toMatchObject([{ call: "x" }, { call: "y" }]);
});

test("a command that Codex ends with the session is no failure", () => {
  expect(read(...started, ran("a", "make", -1, "one\n"))).toMatchObject([{ status: "aborted" }]);
});

test("with the sandbox off, no command ran inside it", () => {
  const off = ["turn_context", { sandbox_policy: { type: "danger-full-access" } }];
  expect(read(off, ran("a", "make", 1, "Permission denied"))).toMatchObject([
    { action: { options: { unsandboxed: true } } },
  ]);
});

test("a command is PowerShell's if the session's shell is, unless it names another", () => {
  const context = "<environment_context>\n  <shell>powershell</shell>\n</environment_context>";
  const results = read(
    ["response_item", { type: "message", role: "user", content: [{ type: "input_text", text: context }] }],
    ...[call("a", "exec_command", { cmd: "make" }), chunk("a", "exited with code 1", "")],
    ...[call("b", "exec_command", { cmd: "make", shell: "bash" }), chunk("b", "exited with code 1", "")],
  );
  expect(results.map(({ action }) => action.powershell)).toEqual([true, undefined]);
});

test("a compressed session is learned once, also if it was read before it was compressed, and a damaged one is named", () => {
  const [box, folder] = [sandbox(), tempFolder()];
  const text = (id, at) =>
    rollout(
      id,
      box.project,
      at,
      started.concat([ran("a", "make", 2, "no")]).map((one) => [at + 1000, ...one]),
    );
  const [old, other] = [text("old", START), text("other", START + 60_000)];
  expect(box.json("learn", writeFiles(tempFolder(), { "old.jsonl": old }))).toMatchObject({ calls: 1 });
  const packed = Bun.zstdCompressSync(other);
  writeFiles(folder, { "old.jsonl.zst": Bun.zstdCompressSync(old), "other.jsonl.zst": packed });
  expect(box.json("learn", folder)).toMatchObject({ read: 2, sessions: 1, calls: 1, problems: [] });

  writeFiles(folder, {
    "bent.jsonl.zst": Buffer.from(packed).fill(255, 12, 40),
    "cut.jsonl.zst": packed.subarray(0, -20),
    "huge.jsonl.zst": Bun.zstdCompressSync(Buffer.alloc(257 * 2 ** 20, "\n")),
  });
  const { calls, problems } = JSON.parse(box.run(["learn", folder, "--json"]).stdout);
  expect(calls).toBe(0);
  expect(problems.map(({ path, reason }) => `${path.slice(folder.length + 1)}: ${reason}`)).toEqual([
    expect.stringMatching(/^bent.jsonl.zst: it could not be decompressed/),
    expect.stringMatching(/^cut.jsonl.zst: it could not be decompressed/),
    expect.stringMatching(/^huge.jsonl.zst: .* 256 MiB/),
  ]);
});
