import type { PluginInput } from "@opencode-ai/plugin";
import { z } from "zod";
import type { PermissionRule } from "../opencode/rules.ts";

const rulesSchema = z.array(z.object({ permission: z.string(), pattern: z.string(), action: z.string() }));
const agentSchema = z.object({ permission: rulesSchema });
const sessionSchema = z.object({ permission: rulesSchema.default([]) });

/** The agent's rules, which hold the config's, and then the session's own. */
export async function rulesIn(
  client: PluginInput["client"],
  id: string,
  agent: string | undefined,
): Promise<PermissionRule[]> {
  const [agents, session] = await Promise.all([client.app.agents(), client.session.get({ path: { id } })]);
  return [agentSchema.parse(agents.data?.find(({ name }) => name === agent)), sessionSchema.parse(session.data)]
    .flatMap(({ permission }) => permission)
    .map(({ permission: tool, pattern, action: effect }) => ({ tool, pattern, effect }));
}
