import { z } from "zod";
import type { SessionEvent } from "../../read/call.ts";
import { parseJson } from "../../store/files.ts";
import { created, opencodeHistory } from "../opencode/history.ts";
import { resultEvent } from "../recorded.ts";
import { resultOf, toolPartSchema } from "./parts.ts";

const infoSchema = z.object({ id: z.string().optional(), role: z.string(), time: created });
const messageSchema = z.object({ info: infoSchema, parts: z.array(z.unknown()) });
const partSchema = z.object({ type: z.string(), synthetic: z.unknown().optional() });

function* eventsOf(messages: Iterable<unknown>, directory: string, damaged: () => void): Generator<SessionEvent> {
  for (const one of messages) {
    const message = messageSchema.safeParse(one).data;
    if (!message) {
      damaged();
      continue;
    }
    const { id, role, time } = message.info;
    let isPrompt = false;
    for (const raw of message.parts) {
      const { type, synthetic } = partSchema.safeParse(raw).data ?? {};
      const part = type === "tool" ? toolPartSchema.safeParse(raw).data : undefined;
      if (!type || (type === "tool" && !part)) damaged();
      const result = part && resultOf({ ...part, messageID: id ?? part.messageID }, directory);
      if (result) yield resultEvent(result);
      if (type === "compaction") yield { type: "compaction", at: time.created };
      else if (!synthetic) isPrompt = true;
    }
    if (role === "user" && isPrompt) yield { type: "turn", at: time.created };
  }
}

export const opencode1History = opencodeHistory({
  directory: z.object({ directory: z.string() }).transform(({ directory }) => directory),
  tables: ["session", "message", "part"],
  messagesIn(database) {
    const messages = database.prepare("SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id");
    const parts = database.prepare("SELECT data FROM part WHERE message_id = ? ORDER BY id");
    return function* (session) {
      for (const { id = null, data } of messages.all(session)) {
        const info = Object.assign({ id }, parseJson(String(data)));
        yield { info, parts: parts.all(id).map((part) => parseJson(String(part.data))) };
      }
    };
  },
  eventsOf,
});
