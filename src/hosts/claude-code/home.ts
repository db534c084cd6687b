import { join } from "node:path";
import { type Env, userHome } from "../../store/home.ts";

export const claudeHome = (env: Env): string => env.CLAUDE_CONFIG_DIR || join(userHome(env), ".claude");
