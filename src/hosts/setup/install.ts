import { existsSync, readFileSync, realpathSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { findNodeAtLocation, getNodeValue, type Node, parseTree } from "jsonc-parser";
import { z } from "zod";
import { parseJsonc } from "../../engine/settings.ts";
import { Documents } from "../../store/documents.ts";
import { ifPresent, namesIn, parseJson, replaceFile } from "../../store/files.ts";
import { messageOf, Refusal } from "../../store/refusal.ts";
import { HOST_CONFIGS, type Program } from "./host-configs.ts";
import { appendItem, removeItem } from "./jsonc-edit.ts";

/** This copy of hardwon. A folder is the one way to name it that every host loads. */
export const PACKAGE_ROOT = resolve(fileURLToPath(import.meta.url), "../../../..");

/** A change to a host's config. `undefined` is a file that is not there. */
export interface ConfigChange {
  host: Program;
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/** What `install` had to make, which `uninstall` then removes too. */
type Made = "file" | "list" | "entry";
const madeIn = (home: string): Documents<Made> => new Documents(join(home, "installs"));

const specSchema = z.union([
  z.string(),
  z.tuple([z.string()], z.unknown()).transform(([spec]) => spec),
  z.object({ source: z.string() }).transform(({ source }) => source),
  z.object({ package: z.string() }).transform((entry) => entry.package),
]);
const OUR_NAME = /(?:^|^npm:|[\\/])hardwon(?:@.*|-[\d.]+\.tgz|\.git(?:#.*)?|[\\/])?$/;

export interface Entry {
  node: Node;
  spec: string;
  /** It names a folder that no longer exists, which a host passes over in silence. */
  broken: boolean;
}

function treeOf(path: string, text: string): Node | undefined {
  // A space for the byte order mark keeps every offset.
  const json = text.replace(/^\ufeff/, " ");
  try {
    if (/^\ufffd|\0/.test(text)) throw new Error("it is not UTF-8, which is all that the host reads");
    parseJsonc(json);
  } catch (error) {
    throw new Refusal("invalid", `${path}: ${messageOf(error)}. It was left as it is.`);
  }
  const tree = parseTree(json, [], { allowTrailingComma: true });
  if (tree && tree.type !== "object")
    throw new Refusal("invalid", `${path} does not hold a JSON object. It was left as it is.`);
  return tree;
}

/** The entries of a config that name hardwon. */
export function entriesIn(host: Program, path: string, text: string): Entry[] {
  const tree = treeOf(path, text);
  const lists = HOST_CONFIGS[host].keys.map((key) => tree && findNodeAtLocation(tree, [key]));
  return lists
    .flatMap((list) => (list?.type === "array" ? (list.children ?? []) : []))
    .flatMap((node) => {
      const spec = specSchema.safeParse(getNodeValue(node)).data ?? "";
      const folder = /^(?:file:\/\/|\.|\/|[A-Za-z]:[\\/])/.test(spec)
        ? resolve(dirname(path), spec.replace(/^file:\/\//, ""))
        : undefined;
      const manifest =
        folder && existsSync(join(folder, "package.json"))
          ? parseJson(readFileSync(join(folder, "package.json"), "utf8"))
          : undefined;
      const isOurs = manifest
        ? z.object({ name: z.literal("hardwon") }).safeParse(manifest).success
        : OUR_NAME.test(spec);
      return isOurs ? [{ node, spec, broken: folder !== undefined && !existsSync(folder) }] : [];
    });
}

const read = (path: string): string | undefined => ifPresent(() => readFileSync(path, "utf8"));

function withEntry(host: Program, path: string, text: string): string {
  const [key] = HOST_CONFIGS[host].keys;
  const spec = JSON.stringify(PACKAGE_ROOT);
  const [entry] = entriesIn(host, path, text);
  if (entry) return entry.broken ? text.replace(JSON.stringify(entry.spec), () => spec) : text;
  const tree = treeOf(path, text);
  if (!tree) return `${text}${text.trim() && !text.endsWith("\n") ? "\n" : ""}{\n  "${key}": [${spec}]\n}\n`;
  const list = findNodeAtLocation(tree, [key]);
  if (list && list.type !== "array")
    throw new Refusal("invalid", `"${key}" in ${path} is not a list. It was left as it is.`);
  return list ? appendItem(text, list, spec) : appendItem(text, tree, `"${key}": [${spec}]`);
}

/** What adding the plugin to a host would change, given the files that the host reads in one scope. */
export function planInstall(host: Program, paths: string[]): ConfigChange {
  const existing = paths.filter((path) => existsSync(path));
  const path =
    existing.find((one) => entriesIn(host, one, read(one) ?? "").length > 0) ?? existing[0] ?? paths.at(-1) ?? "";
  const before = read(path);
  return { host, path, before, after: withEntry(host, path, before ?? "") };
}

export function planUninstall(host: Program, paths: string[], home: string): ConfigChange[] {
  return paths.flatMap((path) => {
    const before = read(path);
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
  const hadList = before?.includes(`"${HOST_CONFIGS[host].keys[0]}"`);
  madeIn(home).write(path, before === undefined ? "file" : hadList ? "entry" : "list");
}
