import { z } from "zod";
import type { SessionEvent } from "../../read/call.ts";
import { type HistoryReader, resultEvent, timestamp } from "../recorded.ts";
import { resultOf } from "./calls.ts";

const headerSchema = z.object({ type: z.literal("session"), id: z.string(), timestamp, cwd: z.string() });
const entrySchema = z.object({
  type: z.string(),
  id: z.string().optional(),
  timestamp,
  message: z
    .object({
      role: z.string(),
      content: z.unknown().optional(),
      toolCallId: z.string().optional(),
      isError: z.boolean().optional(),
    })
    .optional(),
});
const isCall = z.object({ type: z.literal("toolCall") });
const callSchema = isCall.extend({ id: z.string(), name: z.string(), arguments: z.unknown() });

function* eventsOf(lines: unknown[], cwd: string, damaged: () => void): Generator<SessionEvent> {
  const calls = new Map<string, { tool: string; input: unknown; batch: string | undefined; started: number }>();
  for (const line of lines) {
    const entry = entrySchema.safeParse(line).data;
    if (!entry) {
      damaged();
      continue;
    }
    const { type, id: batch, timestamp: at, message } = entry;
    if (type === "compaction") yield { type: "compaction", at };
    if (message?.role === "user") yield { type: "turn", at };
    for (const block of message?.role === "assistant" && Array.isArray(message.content) ? message.content : []) {
      const call = callSchema.safeParse(block).data;
      if (call) calls.set(call.id, { tool: call.name, input: call.arguments, batch, started: at });
      else if (isCall.safeParse(block).success) damaged();
    }
    const { toolCallId: call = "", content, isError = false } = message ?? {};
    const asked = calls.get(call);
    if (!asked) continue;
    const { input, ...made } = asked;
    yield resultEvent(resultOf({ ...made, call, ended: at, cwd }, { input, content, isError }));
  }
}

export const piHistory: HistoryReader = {
  fromLines(lines) {
    const header = headerSchema.safeParse(lines[0]).data;
    if (!header) return undefined;
    const { id, cwd: directory, timestamp: started } = header;
    return [{ id, directory, started, events: (damaged) => [...eventsOf(lines, directory, damaged)] }];
  },
};
