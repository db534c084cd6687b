import { $ } from "bun";
import type { Needs } from "../../programs.ts";
import { LIMIT, PRICE } from "../model.ts";
import { type Driver, PROVIDER, pinned } from "./driver.ts";

export const piOnNode = pi(() => ({ "Node 22.19 or newer": pinned(".node/bin/node") ?? recentNodeOnPath() }));
export const piOnBun = pi(() => ({ bun: process.execPath }));

function pi(runtime: () => Needs): Driver {
  return {
    binName: "pi",
    command: () => ({ ...runtime(), pi: pinned("@earendil-works/pi-coding-agent/dist/bundle/cli.js") }),
    needs: [],
    env: { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1" },
    sessionId: /"type":"session".*?"id":"([^"]+)"/,

    files({ modelUrl, modelIds, plugin, config }) {
      if (plugin?.options) throw new Error("pi passes no options to an extension. Use `env` or a settings file.");
      const model = {
        contextWindow: LIMIT.context,
        maxTokens: LIMIT.output,
        cost: { ...PRICE, cacheRead: 0, cacheWrite: 0 },
      };
      const models = modelIds.map((id) => ({ id, ...model }));
      return {
        ".pi/agent/models.json": {
          providers: { [PROVIDER]: { baseUrl: modelUrl, api: "openai-completions", apiKey: "none", models } },
        },
        ".pi/agent/settings.json": {
          enableAnalytics: false,
          enableInstallTelemetry: false,
          cacheWarming: "off",
          defaultProvider: PROVIDER,
          defaultModel: modelIds[0],
          // pi compacts only what is older than this, and a scripted session is short.
          compaction: { keepRecentTokens: 1 },
          packages: plugin ? [plugin.spec] : [],
          ...config,
        },
      };
    },

    runArgs: ({ model, resume }) => ["--mode", "json", "--model", model, ...(resume ? ["--session", resume] : [])],

    translate(call) {
      if ("tool" in call) return call;
      if ("shell" in call) {
        const command = call.workdir ? `cd ${$.escape(call.workdir)} && ${call.shell}` : call.shell;
        return { tool: "bash", args: { command, timeout: call.timeoutMs && call.timeoutMs / 1000 } };
      }
      if ("read" in call) return { tool: "read", args: { path: call.read } };
      if ("write" in call) return { tool: "write", args: { path: call.write, content: call.content } };
      return { tool: "edit", args: { path: call.edit, edits: [{ oldText: call.from, newText: call.to }] } };
    },
  };
}

function recentNodeOnPath(): string | undefined {
  const node = Bun.which("node");
  if (!node) return undefined;
  const version = Bun.spawnSync([node, "--version"]).stdout.toString().trim();
  return Bun.semver.satisfies(version, ">=22.19") ? node : undefined;
}
