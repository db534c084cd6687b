import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type Node, parseTree } from "jsonc-parser";
import { z } from "zod";
import { parseJsonc } from "../../runtime/settings.ts";
import { parseJson, readMarkingDamage } from "../../store/files.ts";
import { messageOf } from "../../store/refusal.ts";
import { untouched } from "./config-file.ts";

/** An item of a host's config that names hardwon. */
interface ConfigItem {
  node: Node;
  /** The string in it that names the package. The rest is the user's options. */
  specNode: Node;
  spec: string;
  /** It names a folder that no longer exists, which a host passes over in silence. */
  broken: boolean;
}

const OUR_NAME = /(?:^|^npm:|[\\/])hardwon(?:@.*|-[\d.]+\.tgz|\.git(?:#.*)?|[\\/])?$/;
const ourManifest = z.object({ name: z.literal("hardwon") });

export function treeOf(path: string, text: string): Node | undefined {
  // A space for the byte order mark keeps every offset.
  const json = text.replace(/^\ufeff/, " ");
  try {
    parseJsonc(json);
  } catch (error) {
    throw untouched(`${path}: ${messageOf(error)}`);
  }
  const tree = parseTree(json, [], { allowTrailingComma: true });
  if (tree && tree.type !== "object") throw untouched(`${path} does not hold a JSON object`);
  return tree;
}

/** Of a key that is given twice, a host reads the last. */
export const valueIn = (object: Node | undefined, key: string): Node | undefined =>
  object?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];

export const itemsOf = (list: Node | undefined): Node[] => (list?.type === "array" ? (list.children ?? []) : []);

/** An item is a spec, `[spec, options]`, or an object that has one. */
function specNodeOf(item: Node): Node | undefined {
  if (item.type === "array") return item.children?.[0];
  return item.type === "object" ? (valueIn(item, "source") ?? valueIn(item, "package")) : item;
}

function folderOf(spec: string, config: string): string | undefined {
  if (spec.startsWith("file:///")) return fileURLToPath(spec);
  if (spec.startsWith("~/")) return join(homedir(), spec.slice(2));
  return /^(?:\.|\/|[A-Za-z]:[\\/])/.test(spec) ? resolve(dirname(config), spec) : undefined;
}

function entryOf(node: Node, config: string): ConfigItem | undefined {
  const specNode = specNodeOf(node);
  if (specNode?.type !== "string") return undefined;
  const spec: string = specNode.value;
  const folder = folderOf(spec, config);
  const manifest = folder && join(folder, "package.json");
  const isOurs =
    manifest && existsSync(manifest)
      ? ourManifest.safeParse(parseJson(readMarkingDamage(manifest))).success
      : OUR_NAME.test(spec);
  return isOurs ? { node, specNode, spec, broken: folder !== undefined && !existsSync(folder) } : undefined;
}

export function entriesIn(keys: string[], path: string, text: string): ConfigItem[] {
  const tree = treeOf(path, text);
  return keys.flatMap((key) => itemsOf(valueIn(tree, key))).flatMap((node) => entryOf(node, path) ?? []);
}
