import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isWithin } from "../shell/paths.ts";
import { Refusal } from "../store/refusal.ts";

export interface TreeFile {
  /** Relative, with forward slashes. */
  path: string;
  bytes: Buffer;
  executable: boolean;
}

/** A skill's files, in memory and sorted by path. What is scanned, hashed and written is then the very same bytes. */
export type Tree = TreeFile[];

const MAX_FILES = 2000;
const MAX_MIB = 32;
const NEVER_COPIED = [".git", ".DS_Store"];

/** The real place of a path, also of one that does not exist yet. */
export const realPlace = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(realPlace(dirname(resolve(path))), basename(resolve(path)));

/** Reads a folder. A link is followed only to another place in that folder. */
export function readTree(folder: string): Tree {
  const top = realpathSync(folder);
  const tree: Tree = [];
  let size = 0;
  function visit(relative: string, ancestors: string[]): void {
    const path = join(folder, relative);
    const real = existsSync(path) ? realpathSync(path) : undefined;
    if (!real || !isWithin(top, real))
      throw new Refusal("invalid", `${path} is a symbolic link that leaves the skill's folder.`);
    const stats = statSync(real);
    if (stats.isDirectory()) {
      if (ancestors.includes(real))
        throw new Refusal("invalid", `${path} is a symbolic link to a folder that holds it.`);
      for (const name of readdirSync(real).sort())
        if (!NEVER_COPIED.includes(name)) visit(relative ? `${relative}/${name}` : name, [...ancestors, real]);
      return;
    }
    if (!stats.isFile()) throw new Refusal("invalid", `${path} is not a regular file.`);
    size += stats.size;
    if (tree.length >= MAX_FILES || size > MAX_MIB * 1024 * 1024) {
      throw new Refusal("invalid", `${folder} is over the limit for a skill: ${MAX_FILES} files and ${MAX_MIB} MiB.`);
    }
    tree.push({ path: relative, bytes: readFileSync(real), executable: (stats.mode & 0o100) !== 0 });
  }
  visit("", []);
  return tree;
}

export const readTreeIfPresent = (folder: string): Tree | undefined =>
  existsSync(folder) ? readTree(folder) : undefined;

const sha256 = (data: string | Buffer): string => createHash("sha256").update(data).digest("hex");

/** Changes with any byte, any name, and whether a file can be run. */
export const hashTree = (tree: Tree): string =>
  sha256(
    tree
      .map(({ path, bytes, executable }) => `${sha256(bytes)} ${Number(executable)} ${path}\0`)
      .sort()
      .join(""),
  );

/** Replaces a folder with a tree. It is written beside the folder first, so a failure leaves the old one whole. */
export function writeTree(folder: string, tree: Tree, access: "private" | "public"): void {
  const mask = access === "private" ? 0o700 : 0o755;
  const [fresh = "", old = ""] = ["new", "old"].map((age) =>
    join(dirname(folder), `.${basename(folder)}.${process.pid}.${age}`),
  );
  try {
    mkdirSync(fresh, { recursive: true, mode: mask });
    for (const { path, bytes, executable } of tree) {
      mkdirSync(dirname(join(fresh, path)), { recursive: true, mode: mask });
      writeFileSync(join(fresh, path), bytes, { mode: (executable ? 0o777 : 0o666) & mask });
    }
    if (existsSync(folder)) renameSync(folder, old);
    renameSync(fresh, folder);
    rmSync(old, { recursive: true, force: true });
  } finally {
    rmSync(fresh, { recursive: true, force: true });
  }
}
