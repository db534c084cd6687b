import { join } from "node:path";
import { z } from "zod";
import type { Host } from "../host.ts";
import { claudeCodeHeadless } from "./headless.ts";
import { claudeCodeHistory } from "./history.ts";
import { claudeHome } from "./home.ts";
import { installer } from "./install.ts";

const message = z.object({ type: z.enum(["user", "assistant"]), message: z.object({}) });

export const claudeCode: Host = {
  name: "claude-code",
  title: "Claude Code",
  folder: ".claude",
  history: {
    paths: (env) => [join(claudeHome(env), "projects")],
    readers: [claudeCodeHistory],
    resembles: (value) => message.safeParse(value).success,
  },
  program: { command: "claude", offline: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" } },
  installer,
  plugins: { oldest: { "claude-code": "2.1.358" } },
  headless: {
    promptFiles: ["CLAUDE.md", ".claude/CLAUDE.md", ".claude/rules/**/*.md"],
    reads: { file: "CLAUDE.md", skills: ".claude/skills" },
    login: "start `claude` and type /login",
    runner: () => claudeCodeHeadless,
  },
  // Not CLAUDECODE, which IDE extensions set in the person's terminal. The second covers older versions and MCP servers.
  agentVariable: ["CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT"],
};
