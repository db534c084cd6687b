import { z } from "zod";
import type { SessionEvent, ToolResult } from "../../read/call.ts";
import { type CallHead, optionalFlag, optionalText, textOf } from "../actions.ts";
import { type HistoryReader, resultEvent, timestamp } from "../recorded.ts";
import { isShell, NOT_TYPED, resultOf } from "./results.ts";

export const blockSchema = z.object({
  type: z.string(),
  id: z.string().optional(),
  name: z.string().optional(),
  input: z.unknown().optional(),
  tool_use_id: z.string().optional(),
  content: z.unknown().optional(),
  text: optionalText,
  is_error: optionalFlag,
});
const lineSchema = z.object({
  type: z.string(),
  subtype: z.string().optional(),
  sessionId: z.string(),
  agentId: z.string().optional(),
  cwd: z.string(),
  timestamp,
  isSidechain: optionalFlag,
  isMeta: optionalFlag,
  isCompactSummary: optionalFlag,
  toolUseResult: z.unknown().optional(),
  message: z.object({ id: z.string().optional(), content: z.union([z.array(blockSchema), z.string()]) }).optional(),
});
const isMessage = z.object({ type: z.enum(["user", "assistant"]) });
type TranscriptLine = z.infer<typeof lineSchema>;
/** The calls that wait for their results, by id. */
export type WaitingCalls = Map<string, Omit<CallHead, "ended"> & { input: unknown }>;

function isPrompt({ type, isMeta, isCompactSummary, message }: TranscriptLine): boolean {
  const content = message?.content ?? "";
  if (type !== "user" || isMeta || isCompactSummary) return false;
  if (typeof content !== "string" && content.some((block) => block.type === "tool_result")) return false;
  return !NOT_TYPED.test(textOf(content));
}

/** Notes the calls that a message makes, and gives those that it answers. */
export function* resultsIn(
  {
    message,
    timestamp: at,
    cwd,
    toolUseResult: details,
  }: Pick<TranscriptLine, "message" | "timestamp" | "cwd" | "toolUseResult">,
  calls: WaitingCalls,
  damaged?: () => void,
): Generator<ToolResult> {
  for (const block of typeof message?.content === "string" ? [] : (message?.content ?? [])) {
    const { id: call, name: tool, content, is_error: isError = false } = block;
    if (call && tool) calls.set(call, { call, tool, input: block.input, batch: message?.id, started: at, cwd });
    else if (block.type === "tool_use") damaged?.();
    const asked = block.type === "tool_result" ? calls.get(block.tool_use_id ?? "") : undefined;
    if (!asked) continue;
    calls.delete(asked.call);
    // The shell keeps its directory, so a call that waited for this one starts where this one ended.
    if (isShell(asked.tool)) for (const waiting of calls.values()) waiting.cwd = cwd;
    const { input, ...head } = asked;
    yield resultOf({ ...head, ended: at }, { input, text: textOf(content), isError, details });
  }
}

function* eventsOf(lines: TranscriptLine[], damaged: () => void): Generator<SessionEvent> {
  const calls: WaitingCalls = new Map();
  for (const line of lines) {
    const { subtype, timestamp: at } = line;
    if (subtype === "compact_boundary") yield { type: "compaction", at };
    if (isPrompt(line)) yield { type: "turn", at };
    for (const result of resultsIn(line, calls, damaged)) yield resultEvent(result);
  }
}

/** Compiled with the first transcript: it reads four lines for every call. */
let quickLine: typeof lineSchema | undefined;

export const claudeCodeHistory: HistoryReader = {
  fromLines(raw) {
    const sessions = new Map<string, TranscriptLine[]>();
    let unreadable = 0;
    quickLine ??= z.compile(lineSchema);
    for (const one of raw) {
      const line = quickLine.safeParse(one).data;
      if (!line) {
        if (isMessage.safeParse(one).success) unreadable++;
        continue;
      }
      const id = line.isSidechain ? `${line.sessionId}/${line.agentId ?? "subagent"}` : line.sessionId;
      if (!sessions.get(id)?.push(line)) sessions.set(id, [line]);
    }
    if (sessions.size === 0) return undefined;
    return [...sessions].map(([id, lines], index) => {
      const { cwd: directory = "", timestamp: started = 0, sessionId } = lines[0] ?? {};
      const events = (damaged: () => void): SessionEvent[] => {
        for (let left = index === 0 ? unreadable : 0; left > 0; left--) damaged();
        return [...eventsOf(lines, damaged)];
      };
      return { id, parent: id === sessionId ? undefined : sessionId, directory, started, events };
    });
  },
};
