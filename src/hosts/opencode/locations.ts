import { join, resolve } from "node:path";
import { namesIn } from "../../store/files.ts";
import { configHome, dataHome, type Env } from "../../store/home.ts";
import type { InstallScope } from "../host.ts";
import { readConfig } from "../setup/config-file.ts";
import { entriesIn, treeOf, valueIn } from "../setup/entries.ts";

/** Both versions read `plugin`; only version 2 reads `plugins`. */
export const PLUGIN_KEYS: [string, string] = ["plugin", "plugins"];

const configsIn = (folder: string): string[] => [join(folder, "opencode.jsonc"), join(folder, "opencode.json")];
const usualFolder = (env: Env): string => join(configHome(env), "opencode");
const folderInForce = (env: Env): string => resolve(env.OPENCODE_CONFIG_DIR || usualFolder(env));
/** Only version 1 reads it. */
const legacyConfig = (env: Env): string => join(usualFolder(env), "config.json");
/** Version 1 reads this folder besides the usual one, and version 2 in its place. */
const movedConfigs = ({ OPENCODE_CONFIG_DIR: folder }: Env): string[] => (folder ? configsIn(resolve(folder)) : []);
const extraConfigs = ({ OPENCODE_CONFIG: file }: Env): string[] => (file ? [resolve(file)] : []);

const hasList = (path: string): boolean => Boolean(valueIn(treeOf(path, readConfig(path) ?? ""), "plugin"));
const hasEntry = (path: string): boolean => entriesIn(PLUGIN_KEYS, path, readConfig(path) ?? "").length > 0;

export function configs({ env, root }: InstallScope): string[] {
  if (root) return [join(root, ".opencode"), root].flatMap(configsIn);
  return [...new Set([...movedConfigs(env), ...configsIn(usualFolder(env)), legacyConfig(env), ...extraConfigs(env)])];
}

/**
 * Of the lists in its usual folder, version 1 uses only the one that it reads last. An entry in another would not load, and
 * a new list could switch the user's plugins off. The lists of all other places add up.
 */
function usualTargets(env: Env, isVersion2: () => boolean): string[] {
  const modern = configsIn(usualFolder(env));
  const legacy = legacyConfig(env);
  const inForce = modern.find(hasList) ?? (hasList(legacy) && !isVersion2() ? legacy : undefined);
  return inForce ? [inForce, ...modern.filter((path) => !hasList(path))] : modern;
}

export function targets({ env, root }: InstallScope, isVersion2: () => boolean): string[] {
  if (root) return configs({ env, root });
  const isMoved = folderInForce(env) !== resolve(usualFolder(env));
  return [...extraConfigs(env).filter(hasEntry), ...(isMoved ? movedConfigs(env) : usualTargets(env, isVersion2))];
}

const tuiFilesIn = (folder: string): string[] => [join(folder, "tui.jsonc"), join(folder, "tui.json")];

/** Where version 1 looks for the plugins of its terminal UI. The lists of all these files add up. */
export function tuiTargets({ env, root }: InstallScope): string[] {
  if (root) return [join(root, ".opencode"), root].flatMap(tuiFilesIn);
  return tuiFilesIn(folderInForce(env));
}

/** On its first start, version 2 copies the global `tui.json` into its `cli.json`. */
export function tuiConfigs(scope: InstallScope): string[] {
  if (scope.root) return tuiTargets(scope);
  const folders = new Set([folderInForce(scope.env), resolve(usualFolder(scope.env))]);
  return [...folders].flatMap((folder) => [...tuiFilesIn(folder), join(folder, "cli.json")]);
}

export function databases(env: Env): string[] {
  const folder = join(dataHome(env), "opencode");
  const names = namesIn(folder).filter((name) => /^opencode[\w.-]*\.db$/.test(name));
  return [...(env.OPENCODE_DB ? [env.OPENCODE_DB] : []), ...names].map((name) => resolve(folder, name));
}
