import { existsSync, realpathSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { namesIn, replaceFile } from "../../store/files.ts";
import { JsonFolder } from "../../store/json-folder.ts";
import { Refusal } from "../../store/refusal.ts";
import { entriesIn, readConfig, treeOf, valueIn } from "./entries.ts";
import { appendItem, removeItem, replaceItem } from "./jsonc-edit.ts";
import { HOST_CONFIGS, type Program } from "./programs.ts";

/** This copy of hardwon. A folder is the one way to name it that every host loads. */
const PACKAGE_ROOT = resolve(fileURLToPath(import.meta.url), "../../../..");

/** A change to a host's config. `undefined` is a file that is not there. */
export interface ConfigChange {
  host: Program;
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/** What `install` had to make, which `uninstall` then removes too. */
type Made = "file" | "list" | "entry";
const madeIn = (home: string): JsonFolder<Made> => new JsonFolder(join(home, "installs"));

function withEntry(host: Program, path: string, text: string): string {
  const [key] = HOST_CONFIGS[host].keys;
  const spec = JSON.stringify(PACKAGE_ROOT);
  const [entry] = entriesIn(host, path, text);
  if (entry) return entry.broken ? replaceItem(text, entry.specNode, spec) : text;
  const tree = treeOf(path, text);
  if (!tree) return `${text}${text.trim() && !text.endsWith("\n") ? "\n" : ""}{\n  "${key}": [${spec}]\n}\n`;
  const list = valueIn(tree, key);
  if (list && list.type !== "array")
    throw new Refusal("invalid", `"${key}" in ${path} is not a list. It was left as it is.`);
  return list ? appendItem(text, list, spec) : appendItem(text, tree, `"${key}": [${spec}]`);
}

/** What adding the plugin to a host would change, given the files that the host reads in one scope. */
export function planInstall(host: Program, paths: string[]): ConfigChange {
  const existing = paths.filter((path) => existsSync(path));
  const path =
    existing.find((one) => entriesIn(host, one, readConfig(one) ?? "").length > 0) ?? existing[0] ?? paths.at(-1) ?? "";
  const before = readConfig(path);
  return { host, path, before, after: withEntry(host, path, before ?? "") };
}

export function planUninstall(host: Program, paths: string[], home: string): ConfigChange[] {
  return paths.flatMap((path) => {
    const before = readConfig(path);
    if (before === undefined) return [];
    const made = madeIn(home).read(path) ?? "entry";
    let after = before;
    for (let [entry] = entriesIn(host, path, after); entry; [entry] = entriesIn(host, path, after)) {
      const list = entry.node.parent;
      const isOurList = made !== "entry" && list?.children?.length === 1;
      after = removeItem(after, isOurList && list.parent ? list.parent : entry.node);
    }
    return after === before
      ? []
      : [{ host, path, before, after: made === "file" && /^\s*\{\s*\}\s*$/.test(after) ? undefined : after }];
  });
}

export function applyChange({ host, path, before, after }: ConfigChange, home: string): void {
  if (after === before) return;
  if (after === undefined) {
    rmSync(path);
    if (dirname(path).endsWith(".pi") && namesIn(dirname(path)).length === 0) rmdirSync(dirname(path));
    return;
  }
  const isAdding = entriesIn(host, path, after).length > entriesIn(host, path, before ?? "").length;
  // A config is often a link into a dotfiles repository, and may be private.
  if (before === undefined) replaceFile(path, after, 0o644);
  else replaceFile(realpathSync(path), after, statSync(path).mode & 0o777);
  if (!isAdding) return;
  const hadList = valueIn(treeOf(path, before ?? ""), HOST_CONFIGS[host].keys[0]);
  madeIn(home).write(path, before === undefined ? "file" : hadList ? "entry" : "list");
}
