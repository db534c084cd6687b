import { z } from "zod";
import type { PermissionRule } from "../opencode/rules.ts";
import type { PluginContext } from "./api.ts";

const rulesSchema = z.array(z.object({ action: z.string(), resource: z.string(), effect: z.string() }));
const agentSchema = z.object({ data: z.object({ permissions: rulesSchema }) });
const sessionSchema = z.object({ permissions: rulesSchema.nullish() });

/** The agent's rules, which hold the config's, and then the session's own. */
export async function rulesIn(
  context: PluginContext,
  sessionID: string,
  agentID: string | undefined,
): Promise<PermissionRule[]> {
  const [agent, session] = await Promise.all([context.agent.get({ agentID }), context.session.get({ sessionID })]);
  return [agentSchema.parse(agent).data, sessionSchema.parse(session)]
    .flatMap(({ permissions }) => permissions ?? [])
    .map(({ action: tool, resource: pattern, effect }) => ({ tool, pattern, effect }));
}
