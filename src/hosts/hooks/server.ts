/*
 * The part of MCP that a server of tools needs: three requests, as lines of JSON-RPC. The official SDK takes longer to load than all
 * the rest of hardwon, and the host waits for that at each start.
 */
import { z } from "zod";
import manifest from "../../../package.json" with { type: "json" };
import { TOOLS, toolDefinitions } from "../../runtime/tools/index.ts";
import { parseJson } from "../../store/files.ts";
import { messageOf } from "../../store/refusal.ts";
import { Hooks } from "./hooks.ts";
import { HOOK_TOOL, SERVER_NAME } from "./launch.ts";
import type { HookHost } from "./translation.ts";

/** The last revision with a handshake. A newer client falls back to it when its first request is not known. */
const PROTOCOL = "2025-11-25";
const [NO_SUCH_METHOD, FAULT] = [-32601, -32603];

const requestSchema = z.object({
  id: z.union([z.string(), z.number()]),
  method: z.string(),
  params: z.unknown().optional(),
});
const helloSchema = z.object({ protocolVersion: z.string(), clientInfo: z.object({ version: z.string() }).optional() });
const callSchema = z.object({
  name: z.string(),
  arguments: z.unknown().optional(),
  _meta: z.looseObject({}).default({}),
});

const said = (text: string): object => ({ content: [{ type: "text", text }] });

/** Undefined for a method that is not served. */
async function resultOf(host: HookHost, hooks: Hooks, method: string, params: unknown): Promise<object | undefined> {
  switch (method) {
    case "initialize": {
      const { protocolVersion: asked, clientInfo } = helloSchema.parse(params);
      hooks.setVersion(clientInfo?.version);
      const serverInfo = { name: SERVER_NAME, version: manifest.version };
      return { protocolVersion: asked < PROTOCOL ? asked : PROTOCOL, capabilities: { tools: {} }, serverInfo };
    }
    case "ping":
      return {};
    case "tools/list":
      return {
        tools: toolDefinitions().map(({ parameters, ...tool }) => ({
          ...tool,
          inputSchema: parameters,
          ...host.toolExtras?.(tool.name),
        })),
      };
    case "tools/call": {
      const { name, arguments: input, _meta: meta } = callSchema.parse(params);
      // No host offers the model a tool that is not listed. Should one pass such a call on, it still forges no event.
      if (name === HOOK_TOOL && !hooks.isFromModel(meta)) return said(await hooks.answer(input));
      if (TOOLS.some((tool) => tool.name === name)) return said(hooks.tool(name, input, meta));
      return { ...said(`There is no tool ${name}.`), isError: true };
    }
    default:
      return undefined;
  }
}

/** Serves the agent's tools and the host's hooks on stdio, until the host closes it or ends the process. */
export async function serve(host: HookHost): Promise<void> {
  const hooks = new Hooks(host, { oneShot: false });
  process.on("exit", () => hooks.close());
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit());
  for await (const line of console) {
    // A notification has no id, and needs no answer.
    const request = requestSchema.safeParse(parseJson(line)).data;
    if (!request) continue;
    const { id, method, params } = request;
    // Not waited for: a hook of Codex's may wait for a record while the next one arrives.
    void resultOf(host, hooks, method, params)
      .then(
        (result) =>
          result ? { result } : { error: { code: NO_SUCH_METHOD, message: `There is no method ${method}.` } },
        (error) => ({ error: { code: FAULT, message: messageOf(error) } }),
      )
      .then((answer) => console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer })));
  }
}
