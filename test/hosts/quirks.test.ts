import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { lacksHost, openHost } from "../support/hosts/host.ts";
import { play, repair } from "../support/play.ts";
import { repository, sandbox, writeFiles } from "../support/sandbox.ts";

const SLOW = 240_000;
const FILES = { Makefile: "test:\n\t@grep -q fixed state.txt\n", "state.txt": "broken\n", "site/api.md": "# API\n" };
const patchText = "*** Begin Patch\n*** Update File: state.txt\n@@\n-broken\n+fixed\n*** End Patch";

/** An MCP server with one tool, which fails unless it is given a region. */
const MCP_SERVER = `
const text = (text) => [{ type: "text", text }];
const answers = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "db", version: "1" } }),
  "tools/list": () => ({ tools: [{ name: "query", inputSchema: { type: "object", properties: { region: { type: "string" } } } }] }),
  "tools/call": (call) => call.arguments.region ? { content: text("3 rows") } : { isError: true, content: text("No region given") },
};
for await (const line of console) {
  const { id, method, params } = JSON.parse(line || "{}");
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: answers[method]?.(params) ?? {} }));
}`;

const resultsOf = ({ json }, session) => json("evidence", "--ev", "tool_result", "--session", session);

/** Reads an opencode 1 server's events, and gives its toasts up to the one that matches. */
async function toastsUntil(events, last) {
  let text = "";
  for await (const chunk of events.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    const lines = text.match(/^data: .*"tui\.toast\.show".*\n/gm) ?? [];
    const toasts = lines.map((line) => JSON.parse(line.slice("data: ".length)).properties);
    if (toasts.some(({ message }) => last.test(message))) return toasts;
  }
}

describe.skipIf(lacksHost("opencode-1"))("opencode 1", () => {
  test(
    "a patch is an edit, an MCP tool's error is a failure, and a hint on a thrown error stays through later steps",
    async () => {
      const box = sandbox({ project: repository(FILES) });
      const server = join(writeFiles(box.user, { "mcp.js": MCP_SERVER }), "mcp.js");
      const config = { mcp: { db: { type: "local", command: [process.execPath, server] } } };
      const env = { HARDWON_HOME: box.home };
      await using host = await openHost("opencode-1", {
        plugin: "tarball",
        model: "gpt-5",
        config,
        env,
        options: { autoApprove: "all" },
      });
      const wrongPath = [{ read: "api.md" }, { read: "site/api.md" }];
      const first = await host.run(box.project, [
        ...wrongPath,
        { shell: "make test" },
        { tool: "apply_patch", args: { patchText } },
        { shell: "make test" },
        { tool: "db_query", args: {} },
        { tool: "db_query", args: { region: "eu" } },
      ]);
      expect(box.json("evidence", "--ev", "t4_learning")).toMatchObject([{ fix: "edit" }]);
      expect(resultsOf(box, first.sessionId).slice(-2)).toMatchObject([
        { tool: "db_query", output_summary: "No region given", fingerprint: expect.any(String) },
        { tool: "db_query", level: "info" },
      ]);

      await host.run(box.project, wrongPath);
      const { requests } = await host.run(box.project, [{ read: "api.md" }, { shell: "true" }, { shell: "true" }]);
      const hints = requests
        .filter(({ kind }) => kind === "agent")
        .map(({ text }) => text.split("</hardwon-hint>").length - 1);
      expect(hints).toEqual([0, 1, 1, 1]);
    },
    SLOW,
  );

  test(
    "the user gets one toast for a bad setting, and one for the drafts that wait",
    async () => {
      const box = sandbox();
      play(box, repair("STAGE"));
      const options = { autoApprove: "sometimes" };
      await using host = await openHost("opencode-1", { plugin: "tarball", options, env: { HARDWON_HOME: box.home } });
      const events = await fetch(`${await host.serve()}/event?${new URLSearchParams({ directory: box.project })}`);
      const toasts = toastsUntil(events, /waiting/);
      await host.run(box.project, [{ shell: "true" }, { shell: "true" }]);
      expect(await toasts).toMatchObject([
        { variant: "warning", message: expect.stringContaining("autoApprove") },
        { variant: "info", message: "hardwon: 1 draft waiting for review. Run: hardwon review" },
      ]);
    },
    SLOW,
  );
});

test.skipIf(lacksHost("opencode-2"))(
  "in opencode 2 a patch is an edit, and a call that the user's rules deny is no failure",
  async () => {
    const box = sandbox({ project: repository(FILES) });
    const config = { permissions: [{ action: "shell", resource: "date*", effect: "deny" }] };
    const env = { HARDWON_HOME: box.home };
    await using host = await openHost("opencode-2", { plugin: "tarball", model: "gpt-5", config, env });
    const { toolResults, sessionId } = await host.run(box.project, [
      { shell: "date" },
      { shell: "make test" },
      { tool: "patch", args: { patchText } },
      { shell: "make test" },
    ]);
    expect(toolResults[0]).toMatch(/denied/i);
    expect(box.json("evidence", "--ev", "t4_learning")).toMatchObject([{ fix: "edit" }]);
    expect(resultsOf(box, sessionId).flatMap(({ fingerprint, cmd }) => (fingerprint ? cmd : []))).toEqual([
      "make test",
    ]);
  },
  SLOW,
);
