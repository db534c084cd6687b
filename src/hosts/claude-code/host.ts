import { join } from "node:path";
import { z } from "zod";
import { userHome } from "../../store/home.ts";
import type { Host } from "../host.ts";
import { claudeCodeHistory } from "./history.ts";

const message = z.object({ type: z.enum(["user", "assistant"]), message: z.object({}) });

export const claudeCode: Host = {
  name: "claude-code",
  title: "Claude Code",
  folder: ".claude",
  history: {
    paths: (env) => [join(env.CLAUDE_CONFIG_DIR || join(userHome(env), ".claude"), "projects")],
    readers: [claudeCodeHistory],
    resembles: (value) => message.safeParse(value).success,
  },
  agentVariable: "CLAUDECODE",
};
