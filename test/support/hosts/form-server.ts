import { appendFileSync } from "node:fs";
import { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

/* An MCP server that answers a prompt's hook with a form of 60 lines, and logs the answer with all that it knows of the asker. */

const server = new Server({ name: "forms", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler("tools/list", () => ({ tools: [] }));
server.setRequestHandler("tools/call", async ({ params }) => {
  const answer = await server.elicitInput({
    message: Array.from({ length: 60 }, (_, at) => `line ${at + 1} of 60`).join("\n"),
    requestedSchema: { type: "object", properties: { choice: { type: "string", enum: ["Skip", "Approve"] } } },
  });
  const { progressToken, ...meta } = params._meta ?? {};
  const asker = [server.getClientVersion(), server.getClientCapabilities(), params.arguments, meta];
  appendFileSync(process.argv[2], `${JSON.stringify({ answer, asker })}\n`);
  return { content: [{ type: "text", text: JSON.stringify({ decision: "block", reason: "Answered" }) }] };
});
await server.connect(new StdioServerTransport());
