import { type CallToolResult, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import manifest from "../../../package.json" with { type: "json" };
import { TOOLS, toolDefinitions } from "../../runtime/tools/index.ts";
import { Hooks } from "./hooks.ts";
import { HOOK_TOOL, SERVER_NAME } from "./launch.ts";
import type { HookHost } from "./translation.ts";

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
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: input, _meta: meta = {} } }) => {
    hooks.setVersion(server.getClientVersion()?.version);
    // No host offers the model a tool that is not listed. Should one pass such a call on, it still forges no event.
    if (name === HOOK_TOOL && !hooks.isFromModel(meta)) return answer(await hooks.answer(input));
    if (TOOLS.some((tool) => tool.name === name)) return answer(hooks.tool(name, input, meta));
    return { ...answer(`There is no tool ${name}.`), isError: true };
  });
  return server;
}

/** Serves the agent's tools and the host's hooks on stdio, until the host closes it or ends the process. */
export function serve(host: HookHost): void {
  const hooks = new Hooks(host, { oneShot: false });
  process.on("exit", () => hooks.close());
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit());
  serveStdio(() => createServer(host, hooks));
}
