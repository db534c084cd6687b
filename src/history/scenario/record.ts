import { stringify } from "yaml";
import { subjectOf, type ToolResult } from "../../read/call.ts";
import { readable } from "../../read/details.ts";
import { clip, type DeclaredGate } from "../../read/index.ts";
import { readResult } from "../../read/reading.ts";
import { redact } from "../../redact/secrets.ts";
import { projectPath, resolvePath } from "../../shell/paths.ts";
import { Refusal } from "../../store/refusal.ts";
import { History, type PastSession } from "../files.ts";
import { parseScenario, type WrittenStep, withExpectations, YAML_STYLE } from "./format.ts";
import { SCENARIO_ROOT } from "./player.ts";
import { replay } from "./replay.ts";

type WrittenCall = Extract<WrittenStep, { aborted?: boolean | undefined }>;

function writtenCall(result: ToolResult, root: string, gates: DeclaredGate[]): WrittenCall {
  const { action, status, cwd } = result;
  const safe = (text: string): string =>
    redact(clip(text), subjectOf(action))
      .replaceAll(root, SCENARIO_ROOT)
      .replace(/(?:\/home\/|\/Users\/|[A-Za-z]:\\Users\\)[^\s/\\"']+/g, "/home/user");
  const path = (one: string): string => safe(projectPath(one, cwd, root));
  const output = (): string => safe(readable(result.output));
  const outcome = { error: status === "thrown" ? output() : undefined, aborted: status === "aborted" || undefined };
  const reading = readResult(result, root, gates);
  switch (action.kind) {
    case "shell": {
      const dir = path(resolvePath(cwd, action.workdir ?? "."));
      // Only output that a verdict rests on is kept. The rest is the user's files and data.
      const matters = status === "done" && (reading.failure || reading.gates.length > 0 || action.exit !== 0);
      const details = { dir: dir === "." ? undefined : dir, exit: action.exit === 0 ? undefined : action.exit };
      const { timeoutMs, unsandboxed } = action.options ?? {};
      const options = { timeout: timeoutMs ? timeoutMs / 1000 : undefined, unsandboxed };
      return {
        shell: safe(action.command),
        ...details,
        ...options,
        output: matters ? output() : undefined,
        ...outcome,
      };
    }
    case "read":
      return { read: path(action.path), ...outcome };
    case "search":
      return { search: safe(action.pattern), missed: action.missed || undefined, ...outcome };
    case "edit": {
      const { patch, weakens } = reading.edit ?? {};
      const deleted = action.deleted?.length ? action.deleted.map(path) : undefined;
      return { edit: action.files.map(path), patch: weakens && patch ? safe(patch) : undefined, deleted, ...outcome };
    }
    case "other":
      return { other: result.tool, ...outcome };
  }
}

function stepsOf(session: PastSession, gates: DeclaredGate[]): WrittenStep[] {
  const steps: WrittenStep[] = [];
  let siblings: ToolResult[] = [];
  const closeReply = (): void => {
    const calls = siblings.map((result) => writtenCall(result, session.directory, gates));
    steps.push(...(calls.length > 1 ? [{ parallel: calls }] : calls));
    siblings = [];
  };
  for (const event of session.events()) {
    const last = siblings.at(-1);
    const result = event.type === "result" ? event.result : undefined;
    const isSibling = last && result && (result.started < last.ended || (result.batch && result.batch === last.batch));
    if (!isSibling) closeReply();
    if (result) siblings.push(result);
    else if (event.type === "compaction") steps.push("compact");
    else steps.push(...(steps.length > 0 ? (["end", "turn"] as const) : (["turn"] as const)));
  }
  closeReply();
  return [...steps, "end"];
}

const MAX_SESSIONS = 10;

/** Turns a real session into a redacted scenario whose expectations are what hardwon makes of it today. */
export function recordScenario(path: string, gates: DeclaredGate[]): string {
  using history = new History([path]);
  const { sessions, problems } = history;
  if (sessions.length === 0)
    throw new Refusal("invalid", `Cannot read ${path}: ${problems[0]?.reason ?? "it holds no session"}.`);
  if (sessions.length > MAX_SESSIONS) {
    throw new Refusal(
      "invalid",
      `${path} holds ${sessions.length} sessions. Export the one that went wrong, and give that file.`,
    );
  }
  const names = new Map(sessions.map(({ id }, index) => [id, `s${index + 1}`]));
  const steps = sessions.flatMap((session) => {
    const parent = session.parent && (names.get(session.parent) ?? "root");
    return [{ session: names.get(session.id), parent }, ...stepsOf(session, gates)];
  });
  const about =
    "A recorded session. Say here what should have happened, and read it for private details before you share it.";
  const source = stringify({ about, settings: gates.length > 0 ? { gates } : undefined, steps }, YAML_STYLE);
  return withExpectations(source, replay(parseScenario(source, path), path).observed);
}
