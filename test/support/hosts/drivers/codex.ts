import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { $ } from "bun";
import { LIMIT } from "../model.ts";
import { responsesWire } from "../responses-wire.ts";
import { type Driver, PROVIDER, pinned } from "./driver.ts";

const OUTBOUND = [
  "remote_plugin",
  "plugin_sharing",
  "apps",
  "tool_suggest",
  "api_key_model_discovery",
  "daemon_auto_start",
  "daemon_updates",
  "in_app_updates",
  "skill_mcp_dependency_install",
  "unbounded_connection_retries",
  // With this on, Codex clones its curated marketplace at each start.
  "plugins",
];
const CPU = process.arch === "arm64" ? "aarch64" : "x86_64";
const TARGET = `${CPU}-${process.platform === "darwin" ? "apple-darwin" : "unknown-linux-musl"}`;
/** Stands for the user's review of the hooks in the terminal UI. */
export const TRUST_HOOKS = "--dangerously-bypass-hook-trust";

const marked = (mark: string, text: string): string => text.replace(/\n$/, "").replace(/^/gm, mark);
const patch = (...lines: string[]) => ({
  tool: "apply_patch",
  args: { input: ["*** Begin Patch", ...lines, "*** End Patch\n"].join("\n") },
});

export const codex: Driver = {
  binName: "codex",
  command: () => ({ Codex: pinned(`@openai/codex-${process.platform}-${process.arch}/vendor/${TARGET}/bin/codex`) }),
  needs: ["node"],
  wire: responsesWire,
  installAs: "codex",
  defaultModel: "gpt-6.3-astra",
  env: { SCRIPTED_KEY: "none" },
  envIn: (home) => ({ CODEX_HOME: join(home, ".codex") }),
  sessionId: /"thread_id":"([^"]+)"/,

  files: ({ modelUrl, modelIds, config }, home) => ({
    // Should a test turn plugins on, the marketplace is still no further away than this.
    ".gitconfig": `[url "${pathToFileURL(join(home, "no-plugins"))}"]\n\tinsteadOf = https://github.com/openai/plugins.git\n`,
    ".codex/config.toml": Bun.TOML.stringify({
      model: modelIds[0],
      model_provider: PROVIDER,
      model_auto_compact_token_limit: LIMIT.context * 0.9,
      approval_policy: "never",
      sandbox_mode: "danger-full-access",
      allow_login_shell: false,
      web_search: "disabled",
      check_for_update_on_startup: false,
      chatgpt_base_url: new URL(modelUrl).origin,
      cli_auth_credentials_store: "file",
      analytics: { enabled: false },
      feedback: { enabled: false },
      otel: { exporter: "none", trace_exporter: "none", metrics_exporter: "none" },
      features: Object.fromEntries(OUTBOUND.map((name) => [name, false])),
      model_providers: {
        [PROVIDER]: { name: PROVIDER, base_url: modelUrl, wire_api: "responses", env_key: "SCRIPTED_KEY" },
      },
      ...config,
    }),
  }),

  runArgs: ({ model, resume }) => [
    ...["exec", "--json", "--skip-git-repo-check", TRUST_HOOKS],
    ...["--model", model.slice(`${PROVIDER}/`.length)],
    ...(resume ? ["resume", resume] : []),
  ],

  translate(call) {
    if ("tool" in call) return call.tool.startsWith("memory_") ? { ...call, tool: `mcp__hardwon.${call.tool}` } : call;
    if ("shell" in call) {
      const { shell: cmd, workdir, timeoutMs, background } = call;
      const waiting = background
        ? { yield_time_ms: 250 }
        : { yield_time_ms: timeoutMs, whenSlow: timeoutMs ? "interrupt" : "wait" };
      return { tool: "exec_command", args: { cmd, workdir, ...waiting } };
    }
    // Codex reads files through its shell.
    if ("read" in call) return { tool: "exec_command", args: { cmd: `cat ${$.escape(call.read)}` } };
    if ("write" in call) return patch(`*** Add File: ${call.write}`, marked("+", call.content));
    return patch(`*** Update File: ${call.edit}`, "@@", marked("-", call.from), marked("+", call.to));
  },
};
