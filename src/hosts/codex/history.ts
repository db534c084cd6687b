import { z } from "zod";
import type { SessionEvent } from "../../read/call.ts";
import { parseJson } from "../../store/files.ts";
import { textOf } from "../actions.ts";
import { type HistoryReader, resultEvent, timestamp } from "../recorded.ts";
import { commandSchema, fileChangeSchema } from "./items.ts";
import { OpenCalls } from "./open-calls.ts";

const text = z.string().optional().catch(undefined);
const lineSchema = z.object({ timestamp, type: z.string(), payload: z.looseObject({ type: text }) });
const metaSchema = z.object({
  timestamp,
  type: z.literal("session_meta"),
  payload: z.object({
    id: z.string(),
    cwd: z.string(),
    session_id: text,
    parent_thread_id: text,
    source: z
      .object({ subagent: z.object({ thread_spawn: z.object({ parent_thread_id: text }) }) })
      .optional()
      .catch(undefined),
  }),
});
const callSchema = z.object({ call_id: z.string(), name: z.string(), arguments: text, input: text });
const outputSchema = z.object({ call_id: z.string(), output: z.union([z.string(), z.array(z.unknown())]) });
const endSchema = commandSchema.extend({ call_id: z.string() });
const itemSchema = z.object({ item: z.looseObject({ type: z.string(), id: z.string() }) });
const isRecord = z.object({ type: z.enum(["response_item", "event_msg"]) });
type Line = z.infer<typeof lineSchema>;

/** Far longer than it takes to copy a line, and shorter than a model takes to reply. */
const COPY_GAP_MS = 100;

/** A fork starts with its parent's whole rollout, written in one burst and with new times. */
function withoutCopy(lines: Line[]): Line[] {
  if (lines[1]?.type !== "session_meta") return lines;
  const own = lines.findIndex((line, at) => at > 1 && line.timestamp - (lines[at - 1]?.timestamp ?? 0) > COPY_GAP_MS);
  return own < 0 ? [] : lines.slice(own);
}

function eventsOf(lines: Line[], directory: string, damaged: () => void): SessionEvent[] {
  const calls = new OpenCalls(directory);
  const events: SessionEvent[] = [];
  function read<T>(schema: z.ZodType<T>, value: unknown, use: (parsed: T) => void): void {
    const parsed = schema.safeParse(value);
    if (parsed.success) use(parsed.data);
    else damaged();
  }

  for (const { type, payload, timestamp: at } of lines) {
    switch (payload.type ?? type) {
      case "turn_context":
        calls.cwd = text.parse(payload.cwd) ?? calls.cwd;
        break;
      case "user_message":
        events.push({ type: "turn", at });
        break;
      case "compacted":
        events.push({ type: "compaction", at });
        break;
      case "function_call":
      case "custom_tool_call":
        read(callSchema, payload, (call) =>
          calls.ask(call.call_id, { tool: call.name, input: call.input ?? parseJson(call.arguments ?? "") }, at),
        );
        break;
      case "function_call_output":
      case "custom_tool_call_output":
        read(outputSchema, payload, ({ call_id, output }) => calls.answer(call_id, textOf(output), at));
        break;
      case "exec_command_end":
        read(endSchema, payload, (end) => calls.commandEnded(end.call_id, end, at));
        break;
      case "item_completed":
        read(itemSchema, payload, ({ item }) => {
          if (item.type === "UserMessage") events.push({ type: "turn", at });
          if (item.type === "CommandExecution")
            read(commandSchema, item, (end) => calls.commandEnded(item.id, end, at));
          if (item.type === "FileChange") read(fileChangeSchema, item, (end) => calls.filesChanged(item.id, end, at));
        });
        break;
    }
    events.push(...calls.results.splice(0).map(resultEvent));
  }
  calls.close();
  return [...events, ...calls.results.map(resultEvent)];
}

export const codexHistory: HistoryReader = {
  fromLines(raw) {
    const meta = metaSchema.safeParse(raw[0]).data;
    if (!meta) return undefined;
    const { id, cwd: directory, session_id, parent_thread_id, source } = meta.payload;
    const parent = [session_id, parent_thread_id, source?.subagent.thread_spawn.parent_thread_id].find(
      (one) => one && one !== id,
    );
    function events(damaged: () => void): SessionEvent[] {
      const lines = raw.flatMap((one) => {
        const line = lineSchema.safeParse(one).data;
        if (!line && isRecord.safeParse(one).success) damaged();
        return line ?? [];
      });
      return eventsOf(withoutCopy(lines), directory, damaged);
    }
    return [{ id, parent, directory, started: meta.timestamp, events }];
  },
};
