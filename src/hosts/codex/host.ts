import { join } from "node:path";
import { z } from "zod";
import type { Host } from "../host.ts";
import { codexHeadless } from "./headless.ts";
import { codexHistory } from "./history.ts";
import { codexHome } from "./home.ts";
import { installer } from "./install.ts";

const record = z.object({ type: z.enum(["session_meta", "response_item"]), payload: z.object({}) });

export const codex: Host = {
  name: "codex",
  title: "Codex",
  history: {
    paths: (env) => ["sessions", "archived_sessions"].map((name) => join(codexHome(env), name)),
    readers: [codexHistory],
    resembles: (value) => record.safeParse(value).success,
  },
  program: { command: "codex", offline: {} },
  installer,
  plugins: {
    oldest: { codex: "0.177.3" },
    cure: "Codex skips hooks that you have not trusted: start `codex` in a terminal, and trust hardwon's under /hooks.",
  },
  headless: { promptFiles: ["AGENTS.override.md"], login: "run `codex login`", runner: () => codexHeadless },
  agentVariable: "CODEX_THREAD_ID",
};
