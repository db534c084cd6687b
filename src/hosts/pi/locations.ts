import { join, resolve } from "node:path";
import { z } from "zod";
import { parseJsonc } from "../../runtime/settings.ts";
import { readText } from "../../store/files.ts";
import { type Env, userHome } from "../../store/home.ts";
import type { InstallScope } from "../host.ts";

const settingsSchema = z.object({ sessionDir: z.string().optional() });

/** pi expands `~` itself, so a quoted one works too. */
const expanded = (path: string, env: Env): string => resolve(path.replace(/^~(?=$|[\\/])/, () => userHome(env)));
export const agentFolder = (env: Env): string => expanded(env.PI_CODING_AGENT_DIR || "~/.pi/agent", env);

export const settingsFile = ({ env, root }: InstallScope): string =>
  join(root ? join(root, ".pi") : agentFolder(env), "settings.json");

/** The user's own setting only: a clone is not trusted to say what is read as history. */
function sessionDirSetting(env: Env): string | undefined {
  try {
    return settingsSchema.parse(parseJsonc(readText(settingsFile({ env })))).sessionDir;
  } catch {
    // pi, too, then uses its default. `status` reports a file that is damaged.
    return undefined;
  }
}

/** All of them, since sessions from before a move stay where they were. */
export const sessionFolders = (env: Env): string[] =>
  [env.PI_CODING_AGENT_SESSION_DIR, sessionDirSetting(env), join(agentFolder(env), "sessions")].flatMap((path) =>
    path ? expanded(path, env) : [],
  );
