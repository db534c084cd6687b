import { z } from "zod";
import type { SessionEvent } from "../../read/call.ts";
import { optionalText } from "../actions.ts";
import { type HistoryReader, timestamp } from "../recorded.ts";
import { lineSchema, Rollout, type RolloutLine } from "./rollout.ts";

const metaSchema = z.object({
  timestamp,
  type: z.literal("session_meta"),
  payload: z.object({
    id: z.string(),
    cwd: z.string(),
    session_id: optionalText,
    parent_thread_id: optionalText,
    source: z
      .object({ subagent: z.object({ thread_spawn: z.object({ parent_thread_id: optionalText }) }) })
      .optional()
      .catch(undefined),
  }),
});
const isRecord = z.object({ type: z.enum(["response_item", "event_msg"]) });

/** Far longer than it takes to copy a line, and shorter than a model takes to reply. */
const COPY_GAP_MS = 100;

/** A fork starts with its parent's whole rollout, written in one burst and with new times. */
function withoutCopy(lines: RolloutLine[]): RolloutLine[] {
  if (lines[1]?.type !== "session_meta") return lines;
  const own = lines.findIndex((line, at) => at > 1 && line.timestamp - (lines[at - 1]?.timestamp ?? 0) > COPY_GAP_MS);
  return own < 0 ? [] : lines.slice(own);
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
      const rollout = new Rollout(directory, damaged);
      return [...withoutCopy(lines).flatMap((line) => rollout.read(line)), ...rollout.close()];
    }
    return [{ id, parent, directory, started: meta.timestamp, events }];
  },
};
