import { z } from "zod";
import type { SessionEvent } from "../../read/call.ts";
import { parseJson } from "../../store/files.ts";
import { hasTable, projectId, sessionRows } from "../opencode/database.ts";
import { type HistoryReader, resultEvent } from "../recorded.ts";
import { resultOf, toolPartSchema } from "./parts.ts";

const created = z.object({ created: z.number() });
const infoSchema = z.object({ id: z.string().optional(), role: z.string(), time: created });
const messageSchema = z.object({ info: infoSchema, parts: z.array(z.unknown()) });
const partSchema = z.object({ type: z.string(), synthetic: z.unknown().optional() });
const exportSchema = z.object({
  info: z.object({
    id: z.string(),
    parentID: z.string().nullish(),
    projectID: z.string().nullish(),
    directory: z.string(),
    time: created,
  }),
  messages: z.array(z.unknown()),
});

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

export const opencode1History: HistoryReader = {
  fromExport(document) {
    const { info, messages } = exportSchema.safeParse(document).data ?? {};
    if (!info || !messages) return undefined;
    const { id, parentID, projectID, directory, time } = info;
    const head = { id, parent: parentID ?? undefined, project: projectId(projectID), directory, started: time.created };
    return { ...head, events: (damaged) => [...eventsOf(messages, directory, damaged)] };
  },

  fromDatabase(database) {
    if (!["session", "message", "part"].every((table) => hasTable(database, table))) return undefined;
    const messages = database.prepare("SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id");
    const parts = database.prepare("SELECT data FROM part WHERE message_id = ? ORDER BY id");
    function* messagesOf(session: string): Generator<unknown> {
      for (const { id = null, data } of messages.all(session)) {
        const info = Object.assign({ id }, parseJson(String(data)));
        yield { info, parts: parts.all(id).map((part) => parseJson(String(part.data))) };
      }
    }
    return sessionRows(database, "session").map((head) => ({
      ...head,
      events: (damaged) => [...eventsOf(messagesOf(head.id), head.directory, damaged)],
    }));
  },
};
