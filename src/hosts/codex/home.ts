import { join } from "node:path";
import { type Env, userHome } from "../../store/home.ts";

export const codexHome = (env: Env): string => env.CODEX_HOME || join(userHome(env), ".codex");
