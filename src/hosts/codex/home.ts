import { dirname, join } from "node:path";
import { type Env, userHome } from "../../store/home.ts";

export const codexHome = (env: Env): string => env.CODEX_HOME || join(userHome(env), ".codex");

/** The `.codex` folders that may hold a project's settings and rules: that of a directory, and of each one above it. */
export const projectLayers = (directory: string): string[] => [
  join(directory, ".codex"),
  ...(dirname(directory) === directory ? [] : projectLayers(dirname(directory))),
];
