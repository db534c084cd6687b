import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Installer, InstallScope } from "../host.ts";
import { type ConfigEditor, planAddition, planRemoval, readConfig, untouched } from "./config-file.ts";
import { entriesIn, treeOf, valueIn } from "./entries.ts";
import { appendItem, removeItem, replaceItem } from "./jsonc-edit.ts";

/** This copy of hardwon. A folder is the one way to name it that every host loads. */
const PACKAGE_ROOT = resolve(fileURLToPath(import.meta.url), "../../../..");

/** The config of a host that names its plugins in a JSON list. */
interface ListConfig {
  /** The lists that can name the plugin. It is added to the first. */
  keys: [string, ...string[]];
  /** The files that can name the plugin. */
  configs(scope: InstallScope): string[];
  /** Those in which an entry is safe and takes effect, if not all. The first that exists is edited, or else the last is made. */
  targets?(scope: InstallScope): string[];
  /** `install` makes a project's folder for the file, which goes with it if it is then empty. */
  makesFolder?: boolean;
}

function withEntry(keys: ListConfig["keys"], path: string, text: string): string {
  const [key] = keys;
  const spec = JSON.stringify(PACKAGE_ROOT);
  const [entry] = entriesIn(keys, path, text);
  if (entry) return entry.broken ? replaceItem(text, entry.specNode, spec) : text;
  const tree = treeOf(path, text);
  if (!tree) return `${text}${text.trim() && !text.endsWith("\n") ? "\n" : ""}{\n  "${key}": [${spec}]\n}\n`;
  const list = valueIn(tree, key);
  if (list && list.type !== "array") throw untouched(`"${key}" in ${path} is not a list`);
  return list ? appendItem(text, list, spec) : appendItem(text, tree, `"${key}": [${spec}]`);
}

function withoutEntries(keys: string[], path: string, text: string, made: string[]): string {
  const [entry] = entriesIn(keys, path, text);
  if (!entry) return text;
  const list = entry.node.parent;
  const isOurList = (made.includes("list") || made.includes("file")) && list?.children?.length === 1;
  return withoutEntries(keys, path, removeItem(text, isOurList && list.parent ? list.parent : entry.node), made);
}

/** Installs by adding this copy's folder to a list in a JSON config, and changes no other byte. */
export function pluginList({ keys, configs, targets = configs, makesFolder }: ListConfig): Installer {
  const editor: ConfigEditor = {
    add: (path, text) => withEntry(keys, path, text),
    lacking: (path, text) => (valueIn(treeOf(path, text), keys[0]) || entriesIn(keys, path, text)[0] ? [] : ["list"]),
    remove: (path, text, made) => withoutEntries(keys, path, text, made),
  };
  const entryIn: Installer["entryIn"] = (path) => entriesIn(keys, path, readConfig(path) ?? "")[0];
  return {
    configs,
    entryIn,
    planInstall(scope, home) {
      const paths = targets(scope);
      const existing = paths.filter((path) => existsSync(path));
      return [planAddition(editor, existing.find(entryIn) ?? existing[0] ?? paths.at(-1) ?? "", home)];
    },
    planUninstall: (scope, home) =>
      configs(scope).flatMap((path) => planRemoval(editor, path, home, Boolean(makesFolder && scope.root))),
  };
}
