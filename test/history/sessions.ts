import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";

export const START = Date.UTC(2026, 0, 1);
export const HOUR = 3_600_000;

export const FAILURE = { command: "./migrate.sh", output: "Error: STAGE is not set", exit: 1 };
export const REPAIR = [FAILURE, { command: "STAGE=dev ./migrate.sh", output: "migrated" }];
export const LESSON = 'When `./migrate.sh` fails with "Error: STAGE is not set", prefix it with `STAGE=dev`.';

/** A session of shell calls, ten seconds apart unless a call says when, that can be written in any host's format. */
export function session(id, calls, { directory = "/gone/shop", start = START, ...rest } = {}) {
  const timed = calls.map((call, index) => ({
    id: `${id}-call${index}`,
    at: start + 10_000 * (index + 1),
    output: "",
    exit: 0,
    ...call,
  }));
  return { id, directory, start, calls: timed, ...rest };
}

const iso = (time) => new Date(time).toISOString();
const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");

function opencode1Messages({ id, start, calls }) {
  const reply = ({ id: callID, at, command, output, exit, edit }) => {
    const input = edit ? { filePath: edit } : { command };
    const state = { status: "completed", input, output, metadata: { exit }, time: { start: at, end: at + 1000 } };
    const part = { type: "tool", tool: edit ? "edit" : "bash", callID, state };
    return { info: { id: `${id}-${callID}`, role: "assistant", time: { created: at } }, parts: [part] };
  };
  const prompt = { info: { id: `${id}-prompt`, role: "user", time: { created: start } }, parts: [{ type: "text" }] };
  return [prompt, ...calls.map(reply)];
}

function opencode2Messages({ id, start, calls }) {
  const reply = ({ id: call, at, command, output, exit }) => {
    const content = [{ type: "text", text: output }];
    const state = { status: "completed", input: { command }, content, metadata: { exit } };
    const tool = { type: "tool", id: call, name: "shell", state, time: { created: at, completed: at + 1000 } };
    return { id: `${id}-${call}`, type: "assistant", time: { created: at }, content: [tool] };
  };
  return [{ id: `${id}-prompt`, type: "user", time: { created: start } }, ...calls.map(reply)];
}

export function opencode1(one) {
  const { id, directory, start, project: projectID, parent: parentID } = one;
  const info = { id, directory, projectID, parentID, time: { created: start } };
  return JSON.stringify({ info, messages: opencode1Messages(one) });
}

export function opencode2(one) {
  const info = { id: one.id, location: { directory: one.directory }, time: { created: one.start } };
  return JSON.stringify({ info, messages: opencode2Messages(one) });
}

export function pi({ id, directory, start, calls }) {
  const entry = (at, message) => ({ type: "message", id: `e${at}`, timestamp: iso(at), message });
  return jsonLines([
    { type: "session", id, timestamp: iso(start), cwd: directory },
    entry(start, { role: "user" }),
    ...calls.flatMap(({ id, at, command, output, exit }) => {
      const text = exit ? `${output}\n\nCommand exited with code ${exit}` : output;
      return [
        entry(at, { role: "assistant", content: [{ type: "toolCall", id, name: "bash", arguments: { command } }] }),
        entry(at + 1000, {
          role: "toolResult",
          toolCallId: id,
          isError: exit !== 0,
          content: [{ type: "text", text }],
        }),
      ];
    }),
  ]);
}

export function claudeCode({ id: sessionId, directory: cwd, start, calls }) {
  const line = (type, at, content) => ({
    type,
    sessionId,
    cwd,
    timestamp: iso(at),
    message: { id: `m${at}`, content },
  });
  return jsonLines([
    line("user", start, "go"),
    ...calls.flatMap(({ id, at, command, output, exit }) => {
      const content = exit ? `Exit code ${exit}\n${output}` : output;
      return [
        line("assistant", at, [{ type: "tool_use", id, name: "Bash", input: { command } }]),
        line("user", at + 1000, [{ type: "tool_result", tool_use_id: id, is_error: exit !== 0, content }]),
      ];
    }),
  ]);
}

export const rollout = (id, cwd, start, records, meta = {}) =>
  jsonLines(
    [[start, "session_meta", { id, cwd, ...meta }], ...records].map(([at, type, payload]) => ({
      timestamp: iso(at),
      type,
      payload,
    })),
  );

export function codex({ id, directory, start, calls }) {
  return rollout(id, directory, start, [
    [start, "event_msg", { type: "user_message" }],
    ...calls.flatMap(({ id: call_id, at, command: cmd, output, exit }) => [
      [
        at,
        "response_item",
        { type: "function_call", name: "exec_command", call_id, arguments: JSON.stringify({ cmd }) },
      ],
      [
        at + 1000,
        "response_item",
        { type: "function_call_output", call_id, output: `Process exited with code ${exit}\nOutput:\n${output}` },
      ],
    ]),
  ]);
}

export const FORMATS = {
  "a.json": opencode1,
  "b.json": opencode2,
  "c.jsonl": pi,
  "d.jsonl": claudeCode,
  "e.jsonl": codex,
};

/** The one file in which both opencodes keep their sessions. */
export function writeDatabase(path, first, second) {
  mkdirSync(dirname(path), { recursive: true });
  const database = new DatabaseSync(path);
  const head = "(id, parent_id, project_id, directory, time_created)";
  database.exec(`CREATE TABLE session ${head}; CREATE TABLE session_v2 ${head};
    CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (id, message_id, data);
    CREATE TABLE session_message (id, session_id, seq, type, data)`);
  const insert = (table, ...row) => database.prepare(`INSERT INTO ${table} VALUES (${row.map(() => "?")})`).run(...row);
  for (const one of first) {
    insert("session", one.id, null, "global", one.directory, one.start);
    for (const { info, parts } of opencode1Messages(one)) {
      insert("message", info.id, one.id, info.time.created, JSON.stringify(info));
      insert("part", info.id, info.id, JSON.stringify(parts[0]));
    }
  }
  for (const one of second) {
    insert("session_v2", one.id, null, "global", one.directory, one.start);
    for (const [seq, { id, type, ...data }] of opencode2Messages(one).entries())
      insert("session_message", id, one.id, seq, type, JSON.stringify(data));
  }
  database.close();
}
