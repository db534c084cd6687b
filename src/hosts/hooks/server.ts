import { type CallToolResult, CLIENT_INFO_META_KEY, type Implementation, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import manifest from "../../../package.json" with { type: "json" };
import { TOOLS, toolDefinitions } from "../../runtime/tools/index.ts";
import { Hooks } from "./hooks.ts";
import { HOOK_TOOL, SERVER_NAME } from "./launch.ts";
import type { HookHost } from "./translation.ts";

/** A hook carries a tool's whole result, such as a PDF, and the SDK hangs up at a message over its default of 10 MB. */
const MAX_MESSAGE_BYTES = 256 * 1024 * 1024;

const answer = (text: string): CallToolResult => ({ content: [{ type: "text", text }] });

/** The low-level server, since the SDK's other one lists every tool that it can call. */
export function createServer(host: HookHost, hooks: Hooks): Server {
  const server = new Server({ name: SERVER_NAME, version: manifest.version }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({
    tools: toolDefinitions().map(({ name, description, parameters }) => ({
      name,
      description,
      inputSchema: { ...parameters, type: "object" as const },
      ...host.toolExtras?.(name),
    })),
  }));
  server.setRequestHandler(
    "tools/call",
    async ({ params: { name, arguments: input, _meta: meta = {} } }, { mcpReq }) => {
      // A client names itself in each request or, in the older protocol, once at the start.
      const envelope: { [CLIENT_INFO_META_KEY]?: Implementation } = mcpReq.envelope ?? {};
      hooks.setVersion((envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.version);
      // No host offers the model a tool that is not listed. Should one pass such a call on, it still forges no event.
      if (name === HOOK_TOOL && !hooks.isFromModel(meta)) return answer(await hooks.answer(input));
      if (TOOLS.some((tool) => tool.name === name)) return answer(hooks.tool(name, input, meta));
      return { ...answer(`There is no tool ${name}.`), isError: true };
    },
  );
  return server;
}

/** Serves the agent's tools and the host's hooks on stdio, until the host closes it or ends the process. */
export function serve(host: HookHost): void {
  const hooks = new Hooks(host, { oneShot: false });
  process.on("exit", () => hooks.close());
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit());
  serveStdio(() => createServer(host, hooks), {
    transport: new StdioServerTransport(undefined, undefined, { maxBufferSize: MAX_MESSAGE_BYTES }),
  });
}
