import { z } from "zod";
import { opencodeHeadless } from "../opencode/headless.ts";
import { outcomeSchema, resultOf } from "./calls.ts";

const PERMISSIONS: Record<string, string> = { bash: "shell", write: "edit" };

const partSchema = z.object({
  id: z.string(),
  messageID: z.string().optional(),
  tool: z.string(),
  state: z.object({
    input: z.unknown(),
    error: z.string().optional(),
    metadata: outcomeSchema.optional(),
    time: z.object({ start: z.number(), end: z.number() }),
  }),
});

export const opencode2Headless = opencodeHeadless({
  // Without it, the run goes to a background service, which would outlive a stop.
  args: ["--standalone"],
  agentsKey: "agents",
  limitedTo: (tools) => ({
    permissions: [
      { action: "*", resource: "*", effect: "deny" },
      ...tools.map((tool) => ({ action: PERMISSIONS[tool] ?? tool, resource: "*", effect: "allow" })),
    ],
  }),
  resultOf(raw, cwd) {
    const part = partSchema.safeParse(raw).data;
    if (!part) return undefined;
    const { input, error, metadata, time } = part.state;
    const call = { call: part.id, batch: part.messageID, tool: part.tool, started: time.start, ended: time.end, cwd };
    return resultOf(call, { ...metadata, input, error: error === undefined ? undefined : { message: error } });
  },
});
