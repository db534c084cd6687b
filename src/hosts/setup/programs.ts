import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { configHome, type Env } from "../../store/home.ts";
import { piHome } from "../list.ts";
import type { HostName } from "../signs-of-life.ts";

export const PROGRAMS = ["opencode", "pi"] as const;
export type Program = (typeof PROGRAMS)[number];

export interface HostConfig {
  /** The lists that can name the plugin. It is added to the first. */
  keys: [string, ...string[]];
  /** The files that the host reads. Of those that exist the first is edited, and if none does the last is made. */
  project(root: string): string[];
  global(env: Env): string[];
}

const opencodeFiles = (folder: string): string[] => [join(folder, "opencode.jsonc"), join(folder, "opencode.json")];

export const HOST_CONFIGS: Record<Program, HostConfig> = {
  opencode: {
    // Both versions read `plugin`; only version 2 reads `plugins`.
    keys: ["plugin", "plugins"],
    project: (root) => [...opencodeFiles(join(root, ".opencode")), ...opencodeFiles(root)],
    global: (env) => opencodeFiles(join(configHome(env), "opencode")),
  },
  pi: {
    keys: ["packages"],
    project: (root) => [join(root, ".pi", "settings.json")],
    global: (env) => [join(piHome(env), "settings.json")],
  },
};

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findProgram(name: Program, env: Env): string | undefined {
  const names = process.platform === "win32" ? [`${name}.exe`, `${name}.cmd`] : [name];
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.flatMap((folder) => names.map((one) => join(folder, one))).find(isExecutable);
}

/** A host counts as present if it is on the PATH, or has a config of its own, as a desktop app would. */
export const isPresent = (name: Program, env: Env): boolean =>
  Boolean(findProgram(name, env)) || HOST_CONFIGS[name].global(env).some((path) => existsSync(path));

export function versionOf(path: string, env: Env): string | undefined {
  const quiet = {
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    PI_OFFLINE: "1",
    PI_SKIP_VERSION_CHECK: "1",
  };
  const { stdout, stderr } = spawnSync(path, ["--version"], {
    env: { ...env, ...quiet },
    encoding: "utf8",
    timeout: 20_000,
    stdio: ["ignore", "pipe", "pipe"],
  });
  return /\d+\.\d+\.\d+[\w.-]*/.exec(`${stdout} ${stderr}`)?.[0];
}

export function hostOfVersion(program: Program, version: string): HostName {
  if (program === "pi") return "pi";
  return /^[01]\./.test(version) ? "opencode-1" : "opencode-2";
}
