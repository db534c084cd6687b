import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { $ } from "bun";
import { messagesWire } from "../messages-wire.ts";
import { LIMIT } from "../model.ts";
import { type Driver, PROVIDER, pinned } from "./driver.ts";

const OUTBOUND = [
  "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
  "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
  "DISABLE_AUTOUPDATER",
  "DISABLE_TELEMETRY",
  "DISABLE_ERROR_REPORTING",
];
/** How Claude Code names the tools of hardwon's server. */
const SERVER = "mcp__plugin_hardwon_hardwon";
/** What the user has allowed. A test's own `permissions` replace it. */
export const ALLOWED = ["Bash", "Read", "Edit", "Write", "Agent", SERVER];

export const claudeCode: Driver = {
  binName: "claude",
  command: () => ({ "Claude Code": pinned(`@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`) }),
  needs: ["node"],
  wire: messagesWire,
  installAs: "claude-code",
  env: {
    ...Object.fromEntries(OUTBOUND.map((name) => [name, "1"])),
    ANTHROPIC_API_KEY: "none",
    CLAUDE_CODE_AUTO_COMPACT_WINDOW: String(LIMIT.context),
  },
  envIn: (home, { modelUrl }) => ({
    ANTHROPIC_BASE_URL: new URL(modelUrl).origin,
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    CLAUDE_CODE_TMPDIR: join(home, "tmp"),
  }),
  sessionId: /"session_id":"([^"]+)"/,

  files: ({ modelIds, config }) => ({
    ".claude/settings.json": { model: modelIds[0], permissions: { defaultMode: "default", allow: ALLOWED }, ...config },
  }),

  runArgs: ({ model, resume }) => [
    ...["--print", "--output-format", "stream-json", "--verbose"],
    ...["--model", model.slice(`${PROVIDER}/`.length)],
    ...(resume ? ["--resume", resume] : []),
  ],

  translate(call, directory) {
    if ("tool" in call) return call.tool.startsWith("memory_") ? { ...call, tool: `${SERVER}__${call.tool}` } : call;
    if ("shell" in call) {
      const command = call.workdir ? `cd ${$.escape(call.workdir)} && ${call.shell}` : call.shell;
      return { tool: "Bash", args: { command, timeout: call.timeoutMs, run_in_background: call.background } };
    }
    if ("read" in call) return { tool: "Read", args: { file_path: resolve(directory, call.read) } };
    if ("write" in call)
      return { tool: "Write", args: { file_path: resolve(directory, call.write), content: call.content } };
    return {
      tool: "Edit",
      args: { file_path: resolve(directory, call.edit), old_string: call.from, new_string: call.to },
    };
  },
};

/** The host's own state, as its maker leaves it by switching hooks modules off. */
const MODULES_OFF = { cachedGrowthBookFeatures: { tengu_plugin_hooks_modules: false } };

/** With modules off, so that the ordinary hooks serve. */
export const claudeCodeFallback: Driver = {
  ...claudeCode,
  env: { ...claudeCode.env, CLAUDE_CODE_GB_DISK_CACHE_WHEN_TELEMETRY_OFF: "1" },
  files: (setup, home) => ({ ...claudeCode.files(setup, home), ".claude/.claude.json": MODULES_OFF }),
};

export const CLAUDE_CODES = ["claude-code", "claude-code-fallback"] as const;

/** As a user who has answered the host's first questions, and trusts these projects. */
export function trust({ home }: { home: string }, ...projects: string[]): void {
  const path = join(home, ".claude/.claude.json");
  const state = {
    ...(existsSync(path) && JSON.parse(readFileSync(path, "utf8"))),
    hasCompletedOnboarding: true,
    hasSeenAutoDefaultNudge: true,
    customApiKeyResponses: { approved: ["none"] },
    projects: Object.fromEntries(projects.map((project) => [project, { hasTrustDialogAccepted: true }])),
  };
  writeFileSync(path, JSON.stringify(state));
}
