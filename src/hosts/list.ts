import { existsSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../store/files.ts";
import { dataHome, type Env, userHome } from "../store/home.ts";
import { claudeCodeHistory } from "./claude-code/history.ts";
import { opencode1History } from "./opencode-1/history.ts";
import { opencode2History } from "./opencode-2/history.ts";
import { piHistory } from "./pi/history.ts";
import type { HistoryReader } from "./recorded.ts";

export const HISTORY_READERS: readonly HistoryReader[] = [
  opencode2History,
  opencode1History,
  piHistory,
  claudeCodeHistory,
];

export const piHome = (env: Env): string => env.PI_CODING_AGENT_DIR || join(userHome(env), ".pi", "agent");

/** Where the hosts on this machine keep their history. */
export function historyPaths(env: Env): string[] {
  const opencode = join(dataHome(env), "opencode");
  const databases = namesIn(opencode).filter((name) => /^opencode[\w.-]*\.db$/.test(name));
  const claude = env.CLAUDE_CONFIG_DIR || join(userHome(env), ".claude");
  const folders = [join(piHome(env), "sessions"), join(claude, "projects")];
  return [...databases.map((name) => join(opencode, name)), ...folders.filter((folder) => existsSync(folder))];
}
