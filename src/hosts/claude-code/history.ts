import { z } from "zod";
import type { SessionEvent, ToolResult } from "../../read/call.ts";
import { actionOf, statusOfError, textOf } from "../actions.ts";
import { type HistoryReader, resultEvent, timestamp } from "../recorded.ts";

const flag = z.boolean().optional().catch(undefined);
const blockSchema = z.object({
  type: z.string(),
  id: z.string().optional(),
  name: z.string().optional(),
  input: z.unknown().optional(),
  tool_use_id: z.string().optional(),
  content: z.unknown().optional(),
  is_error: flag,
});
const lineSchema = z.object({
  type: z.string(),
  subtype: z.string().optional(),
  sessionId: z.string(),
  agentId: z.string().optional(),
  cwd: z.string(),
  timestamp,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  message: z.object({ id: z.string().optional(), content: z.union([z.array(blockSchema), z.string()]) }).optional(),
});
const isMessage = z.object({ type: z.enum(["user", "assistant"]) });
type Line = z.infer<typeof lineSchema>;
type Asked = Pick<ToolResult, "call" | "batch" | "tool" | "started" | "cwd"> & { input: unknown };

const EXITED = /^(?:Error: )?Exit code (\d+)\n?/;
const BACKGROUND = /^Command (?:running in|was .{0,40}) ?background/;

function resultOf({ input, ...call }: Asked, block: z.infer<typeof blockSchema>, ended: number): ToolResult {
  const text = textOf(block.content);
  const code = block.is_error && call.tool === "Bash" ? EXITED.exec(text) : null;
  const output = code ? text.slice(code[0].length) : text.replace(/^<tool_use_error>|<\/tool_use_error>$/g, "");
  let status: ToolResult["status"] = "done";
  // A shell call that is an error but has no exit code never ran: it was refused, or cancelled with a sibling.
  if (block.is_error && !code) status = call.tool === "Bash" ? "aborted" : statusOfError(output);
  if (code && output.startsWith("[Request interrupted")) status = "aborted";
  const exit = output.startsWith("Command timed out") ? null : Number(code?.[1] ?? 0);
  // How a background command ended is not in its result.
  const action = BACKGROUND.test(output) ? ({ kind: "other" } as const) : actionOf(call.tool, input, output, exit);
  return { ...call, action, status, output, ended };
}

function* eventsOf(lines: Line[], damaged: () => void): Generator<SessionEvent> {
  const calls = new Map<string, Asked>();
  for (const { type, subtype, message, timestamp: at, cwd, isMeta, isCompactSummary } of lines) {
    const blocks = typeof message?.content === "string" ? [] : (message?.content ?? []);
    if (subtype === "compact_boundary") yield { type: "compaction", at };
    const isPrompt =
      type === "user" && !isMeta && !isCompactSummary && blocks.every((block) => block.type !== "tool_result");
    if (isPrompt) yield { type: "turn", at };
    for (const block of blocks) {
      const { id: call, name: tool, input } = block;
      if (call && tool) calls.set(call, { call, tool, input, batch: message?.id, started: at, cwd });
      else if (block.type === "tool_use") damaged();
      const asked = block.type === "tool_result" ? calls.get(block.tool_use_id ?? "") : undefined;
      if (asked) yield resultEvent(resultOf(asked, block, at));
    }
  }
}

export const claudeCodeHistory: HistoryReader = {
  fromLines(raw) {
    const sessions = new Map<string, Line[]>();
    let unreadable = 0;
    for (const one of raw) {
      const line = lineSchema.safeParse(one).data;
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
