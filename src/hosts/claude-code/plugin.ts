import { Hooks } from "../hooks/hooks.ts";
import { runner } from "../hooks/run.ts";
import type { HookHost } from "../hooks/translation.ts";
import { serveModule } from "./child.ts";
import { claudeShell } from "./shell.ts";
import { ClaudeCodeHooks } from "./translation.ts";

const claudeCodeHooks: HookHost = {
  name: "claude-code",
  translation: (bridgeAt) => new ClaudeCodeHooks(bridgeAt, process.env),
  shell: ({ id, parent }) => claudeShell(process.env, parent ?? id),
  // Without this the model is told only the tools' names, and has to search for the rest.
  toolExtras: () => ({ _meta: { "anthropic/alwaysLoad": true } }),
};

export const run: ReturnType<typeof runner> = (mode) =>
  mode === "pipe" ? serveModule(new Hooks(claudeCodeHooks, { oneShot: false })) : runner(claudeCodeHooks)(mode);
