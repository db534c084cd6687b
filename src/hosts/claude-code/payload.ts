import { z } from "zod";
import { parseJson } from "../../store/files.ts";

/* A command hook gets JSON as it is. An `mcp_tool` hook gets every field as text, and a missing one as "". */
const text = z.string().default("");
const fromText = (value: unknown): unknown => (typeof value === "string" ? (parseJson(value) ?? value) : value);
const json = z.preprocess(fromText, z.unknown()).optional();

const batchCall = z
  .object({ tool_name: text, tool_use_id: text, tool_input: z.unknown(), tool_response: z.unknown() })
  .partial({
    tool_input: true,
    tool_response: true,
  });

export const payloadSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string().min(1),
  cwd: z.string().min(1),
  transcript_path: text,
  agent_id: text,
  agent_type: text,
  permission_mode: text,
  source: text,
  prompt: text,
  tool_name: text,
  tool_use_id: text,
  tool_input: json,
  tool_response: json,
  error: text,
  is_interrupt: json,
  stop_hook_active: json,
  tool_calls: z.preprocess(fromText, z.array(batchCall)).default([]),
  /** Only from the hooks module: what the host would do with some command lines. */
  verdicts: z.array(z.object({ command: z.string(), decision: z.string(), rule: text })).optional(),
});

/** In the `_meta` of a request that the model made. */
export const CALL_ID = "claudecode/toolUseId";

export type Payload = z.infer<typeof payloadSchema>;
export type CallPayload = Pick<Payload, "tool_name" | "tool_use_id" | "tool_input">;

const ALWAYS = ["hook_event_name", "session_id", "cwd", "agent_id"] as const;
const CALL = [...ALWAYS, "tool_name", "tool_use_id", "tool_input"] as const;

/** The events that go to the server, and the fields that each sends. At launch, `SessionStart` comes before there is a server. */
export const SERVER_EVENTS = {
  UserPromptSubmit: [...ALWAYS, "prompt", "transcript_path"],
  PreToolUse: [...CALL, "permission_mode"],
  PostToolUse: [...CALL, "tool_response"],
  PostToolUseFailure: [...CALL, "error", "is_interrupt"],
  PostToolBatch: [...ALWAYS, "tool_calls"],
  PreCompact: ALWAYS,
  SubagentStart: ALWAYS,
  SubagentStop: [...ALWAYS, "agent_type"],
  Stop: [...ALWAYS, "stop_hook_active", "transcript_path"],
  StopFailure: ALWAYS,
} satisfies Record<string, readonly (keyof Payload)[]>;
