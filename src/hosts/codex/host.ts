import { join } from "node:path";
import { z } from "zod";
import { userHome } from "../../store/home.ts";
import type { Host } from "../host.ts";
import { codexHistory } from "./history.ts";

const record = z.object({ type: z.enum(["session_meta", "response_item"]), payload: z.object({}) });

export const codex: Host = {
  name: "codex",
  title: "Codex",
  history: {
    paths: (env) =>
      ["sessions", "archived_sessions"].map((name) => join(env.CODEX_HOME || join(userHome(env), ".codex"), name)),
    readers: [codexHistory],
    resembles: (value) => record.safeParse(value).success,
  },
  agentVariable: "CODEX_THREAD_ID",
};
