import { existsSync, realpathSync, rmdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { namesIn, replaceFile } from "../../store/files.ts";
import { JsonFolder } from "../../store/json-folder.ts";
import { Refusal } from "../../store/refusal.ts";
import type { ConfigChange, Installer, Scope } from "../host.ts";
import { entriesIn, readConfig, treeOf, valueIn } from "./entries.ts";
import { appendItem, removeItem, replaceItem } from "./jsonc-edit.ts";

/** This copy of hardwon. A folder is the one way to name it that every host loads. */
const PACKAGE_ROOT = resolve(fileURLToPath(import.meta.url), "../../../..");

/** The config of a host that names its plugins in a JSON list. */
interface ListConfig {
  /** The lists that can name the plugin. It is added to the first. */
  keys: [string, ...string[]];
  /** The files that can name the plugin. */
  configs(scope: Scope): string[];
  /** Those in which an entry is safe and takes effect, if not all. The first that exists is edited, or else the last is made. */
  targets?(scope: Scope): string[];
  /** The name of a folder that `install` makes for the file, and that goes with it if it is then empty. */
  madeFolder?: string;
}
type Edit = Omit<ConfigChange, "apply">;

/** What `install` had to make, which `uninstall` then removes too. */
type Made = "file" | "list" | "entry";
const madeIn = (home: string): JsonFolder<Made> => new JsonFolder(join(home, "installs"));

function withEntry({ keys }: ListConfig, path: string, text: string): string {
  const [key] = keys;
  const spec = JSON.stringify(PACKAGE_ROOT);
  const [entry] = entriesIn(keys, path, text);
  if (entry) return entry.broken ? replaceItem(text, entry.specNode, spec) : text;
  const tree = treeOf(path, text);
  if (!tree) return `${text}${text.trim() && !text.endsWith("\n") ? "\n" : ""}{\n  "${key}": [${spec}]\n}\n`;
  const list = valueIn(tree, key);
  if (list && list.type !== "array")
    throw new Refusal("invalid", `"${key}" in ${path} is not a list. It was left as it is.`);
  return list ? appendItem(text, list, spec) : appendItem(text, tree, `"${key}": [${spec}]`);
}

function addition(config: ListConfig, paths: string[]): Edit {
  const { keys } = config;
  const existing = paths.filter((path) => existsSync(path));
  const path =
    existing.find((one) => entriesIn(keys, one, readConfig(one) ?? "").length > 0) ?? existing[0] ?? paths.at(-1) ?? "";
  const before = readConfig(path);
  return { path, before, after: withEntry(config, path, before ?? "") };
}

function removals({ keys }: ListConfig, paths: string[], home: string): Edit[] {
  return paths.flatMap((path) => {
    const before = readConfig(path);
    if (before === undefined) return [];
    const made = madeIn(home).read(path) ?? "entry";
    let after = before;
    for (let [entry] = entriesIn(keys, path, after); entry; [entry] = entriesIn(keys, path, after)) {
      const list = entry.node.parent;
      const isOurList = made !== "entry" && list?.children?.length === 1;
      after = removeItem(after, isOurList && list.parent ? list.parent : entry.node);
    }
    return after === before
      ? []
      : [{ path, before, after: made === "file" && /^\s*\{\s*\}\s*$/.test(after) ? undefined : after }];
  });
}

function write({ keys, madeFolder }: ListConfig, { path, before, after }: Edit, home: string): void {
  if (after === before) return;
  if (after === undefined) {
    rmSync(path);
    if (basename(dirname(path)) === madeFolder && namesIn(dirname(path)).length === 0) rmdirSync(dirname(path));
    return;
  }
  const isAdding = entriesIn(keys, path, after).length > entriesIn(keys, path, before ?? "").length;
  // A config is often a link into a dotfiles repository, and may be private.
  if (before === undefined) replaceFile(path, after, 0o644);
  else replaceFile(realpathSync(path), after, statSync(path).mode & 0o777);
  if (!isAdding) return;
  const hadList = valueIn(treeOf(path, before ?? ""), keys[0]);
  madeIn(home).write(path, before === undefined ? "file" : hadList ? "entry" : "list");
}

/** Installs by adding this copy's folder to a list in a JSON config, and changes no other byte. */
export function pluginList(config: ListConfig): Installer {
  const planned = (edits: Edit[], home: string): ConfigChange[] =>
    edits.map((edit) => ({ ...edit, apply: () => write(config, edit, home) }));
  return {
    configs: config.configs,
    entryIn: (path) => entriesIn(config.keys, path, readConfig(path) ?? "")[0],
    planInstall: (scope, home) => planned([addition(config, (config.targets ?? config.configs)(scope))], home),
    planUninstall: (scope, home) => planned(removals(config, config.configs(scope), home), home),
  };
}
