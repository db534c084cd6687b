import { z } from "zod";
import type { SessionEvent } from "../../read/call.ts";
import { parseJson } from "../../store/files.ts";
import { hasTable, projectId, sessionRows } from "../opencode/database.ts";
import { type HistoryReader, resultEvent } from "../recorded.ts";
import { Background, noticeSchema, outcomeSchema, resultOf } from "./calls.ts";

const created = z.object({ created: z.number() });
const messageSchema = z.object({
  id: z.string(),
  type: z.string(),
  time: created,
  content: z.array(z.unknown()).catch([]),
});
const isTool = z.object({ type: z.literal("tool") });
const toolSchema = z.object({
  id: z.string(),
  name: z.string(),
  state: outcomeSchema.extend({ status: z.string() }),
  time: created.extend({ ran: z.number().optional(), completed: z.number().optional() }),
});
const exportSchema = z.object({
  info: z.object({
    id: z.string(),
    parentID: z.string().nullish(),
    projectID: z.string().nullish(),
    location: z.object({ directory: z.string() }),
    time: created,
  }),
  messages: z.array(z.unknown()),
});

function* eventsOf(messages: unknown[], cwd: string, damaged: () => void): Generator<SessionEvent> {
  const background = new Background();
  for (const raw of messages) {
    const message = messageSchema.safeParse(raw).data;
    if (!message) {
      damaged();
      continue;
    }
    const at = message.time.created;
    if (message.type === "user") yield { type: "turn", at };
    if (message.type === "compaction") yield { type: "compaction", at };
    const notice = message.type === "synthetic" ? noticeSchema.safeParse(raw).data : undefined;
    const finished = notice && background.finish(notice, at);
    if (finished) yield resultEvent(finished.result);
    for (const part of message.content.filter((one) => isTool.safeParse(one).success)) {
      const tool = toolSchema.safeParse(part).data;
      if (!tool) damaged();
      if (tool?.state.status !== "completed" && tool?.state.status !== "error") continue;
      const { created, ran: started = created, completed: ended = started } = tool.time;
      const call = { call: tool.id, batch: message.id, tool: tool.name, started, ended, cwd };
      if (!background.hold(call, tool.state, undefined)) yield resultEvent(resultOf(call, tool.state));
    }
  }
}

export const opencode2History: HistoryReader = {
  fromExport(document) {
    const { info, messages } = exportSchema.safeParse(document).data ?? {};
    if (!info || !messages) return undefined;
    const { directory } = info.location;
    const head = { id: info.id, parent: info.parentID ?? undefined, project: projectId(info.projectID), directory };
    return { ...head, started: info.time.created, events: (damaged) => [...eventsOf(messages, directory, damaged)] };
  },

  fromDatabase(database) {
    if (!hasTable(database, "session_v2") || !hasTable(database, "session_message")) return undefined;
    const rows = database.prepare("SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq");
    const messagesOf = (session: string): unknown[] =>
      rows.all(session).map(({ id, type, data }) => Object.assign({ id, type }, parseJson(String(data))));
    return sessionRows(database, "session_v2").map((head) => ({
      ...head,
      events: (damaged) => [...eventsOf(messagesOf(head.id), head.directory, damaged)],
    }));
  },
};
