import { z } from "zod";
import { actedLine } from "../../prompt/status-lines.ts";
import { Recent } from "../../store/recent.ts";
import type { Bridge } from "../bridge.ts";
import { contextFor, type HookOutput, type Translation } from "../hooks/translation.ts";
import { CodexThread } from "./thread.ts";

const payloadSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  /** Null in a session that is not saved. */
  transcript_path: z.string().nullish(),
  agent_transcript_path: z.string().nullish(),
  cwd: z.string(),
  permission_mode: z.string().optional(),
  source: z.string().optional(),
  tool_name: z.string().optional(),
  tool_use_id: z.string().default(""),
  tool_input: z.object({ command: z.string() }).catch({ command: "" }),
  tool_response: z.string().catch(""),
});
type Payload = z.infer<typeof payloadSchema>;
const metaSchema = z.object({
  threadId: z.string().catch("unknown"),
  sessionId: z.string().optional().catch(undefined),
});

/** A hook that names `agent_id` is dropped outside a subagent, so the thread's id is taken from its file's name. */
const THREAD_ID = /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl$/;
const sessionOf = (id: string, root = id) => ({ id, parent: root === id ? undefined : root });

/** The thread's news, with what is decided about the call. */
function outputOf(hookEventName: string, thread: CodexThread, decision?: object): HookOutput {
  const { forModel, forUser } = thread.takeNews();
  const { hookSpecificOutput } = contextFor(hookEventName, forModel);
  return {
    systemMessage: forUser,
    hookSpecificOutput: decision ? { hookEventName, ...hookSpecificOutput, ...decision } : hookSpecificOutput,
  };
}

async function answer(thread: CodexThread, payload: Payload): Promise<HookOutput> {
  const { hook_event_name: event, tool_use_id: call, cwd } = payload;
  const isPatch = payload.tool_name === "apply_patch";
  const isCall = isPatch || payload.tool_name === "Bash";
  const command = { call, command: payload.tool_input.command, isPatch, cwd };
  if (event === "Stop" || event === "SubagentStop") {
    const { stop, hint } = thread.endTurn();
    return stop && hint ? { decision: "block", reason: stop, systemMessage: actedLine("hold", hint.text) } : {};
  }
  if (event === "PreToolUse" && isCall) {
    const { rewrite, stop } = thread.before(command, payload.permission_mode === "bypassPermissions");
    if (stop) return outputOf(event, thread, { permissionDecision: "deny", permissionDecisionReason: stop });
    // Codex takes a new command only with "allow", which skips none of its rules, questions or sandbox.
    if (rewrite) return outputOf(event, thread, { permissionDecision: "allow", updatedInput: { command: rewrite } });
  } else if (isCall && payload.transcript_path) await thread.after(command, payload.tool_response);
  else thread.catchUp(call);
  // A resumed conversation still holds its digest, and the record of a compaction brings a new one.
  if (event.endsWith("Start") && payload.source !== "resume" && payload.source !== "compact") thread.introduce();
  return outputOf(event, thread);
}

export function translation(bridgeAt: (directory: string) => Bridge): Translation {
  const threads = new Recent<CodexThread>(64);

  function threadOf({ hook_event_name, session_id, transcript_path, cwd }: Payload): CodexThread {
    const id = THREAD_ID.exec(transcript_path ?? "")?.[1] ?? session_id;
    // A tool's hook has the call's own directory, which may be anywhere. The server is started in the session's.
    const directory = hook_event_name.endsWith("ToolUse") ? process.cwd() : cwd;
    const thread =
      threads.get(id) ??
      new CodexThread(bridgeAt(directory), sessionOf(id, session_id), directory, transcript_path ?? "");
    threads.set(id, thread);
    return thread;
  }

  return {
    hook(given) {
      const payload = payloadSchema.parse(given);
      // `SubagentStop` alone names the parent's file as its own.
      if (payload.hook_event_name === "SubagentStop") payload.transcript_path = payload.agent_transcript_path;
      return answer(threadOf(payload), payload);
    },
    isFromModel: (meta) => "callId" in meta,
    caller(meta) {
      const { threadId, sessionId } = metaSchema.parse(meta);
      return threads.get(threadId) ?? { session: sessionOf(threadId, sessionId), directory: process.cwd() };
    },
  };
}
