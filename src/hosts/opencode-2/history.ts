import { z } from "zod";
import type { SessionEvent } from "../../read/call.ts";
import { parseJson } from "../../store/files.ts";
import { created, opencodeHistory } from "../opencode/history.ts";
import { resultEvent } from "../recorded.ts";
import { BackgroundCommands, noticeSchema, outcomeSchema, resultOf } from "./calls.ts";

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

function* eventsOf(messages: Iterable<unknown>, cwd: string, damaged: () => void): Generator<SessionEvent> {
  const background = new BackgroundCommands();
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
      if (!background.hold(call, tool.state)) yield resultEvent(resultOf(call, tool.state));
    }
  }
}

export const opencode2History = opencodeHistory({
  directory: z.object({ location: z.object({ directory: z.string() }) }).transform((info) => info.location.directory),
  tables: ["session_v2", "session_message"],
  messagesIn(database) {
    const rows = database.prepare("SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq");
    return (session) =>
      rows.all(session).map(({ id, type, data }) => Object.assign({ id, type }, parseJson(String(data))));
  },
  eventsOf,
});
