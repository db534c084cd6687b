import { posix, sep } from "node:path";

/** Paths that do not start at the current directory. `~` and `$VAR` cannot be expanded here, so they stand alone. */
const ROOTED = /^(?:[/~$]|[A-Za-z]:\/)/;

export const isRooted = (path: string): boolean => ROOTED.test(path);

export const toSlashes = (path: string): string => path.replaceAll("\\", "/");

export const baseName = (path: string): string =>
  path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);

/** One spelling for a path: forward slashes, no `.` or `..` that can be resolved, no slash at the end. */
export function normalPath(path: string): string {
  const normal = posix.normalize(toSlashes(path));
  return normal.length > 1 && normal.endsWith("/") ? normal.slice(0, -1) : normal;
}

export function resolvePath(from: string, path: string): string {
  return normalPath(isRooted(toSlashes(path)) ? path : `${from}/${path}`);
}

/** `path` as seen from `root`, or unchanged when it lies outside. Both are normal paths. */
export function relativePath(root: string, path: string): string {
  if (path === root) return ".";
  return path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path;
}

/** Whether `inner` is `outer` or lies below it, going by their spelling alone. */
export const isWithin = (outer: string, inner: string): boolean =>
  inner === outer || ["/", sep].some((slash) => inner.startsWith(outer.endsWith(slash) ? outer : outer + slash));

/** The name that a program is known by: without its folder, Windows extension or pinned version. */
export function programName(word: string | undefined): string {
  return baseName(word ?? "").replace(/\.(?:exe|cmd|bat)$|(?<=.)@[\w.^~-]+$/i, "");
}

/** A path that a tool was given: relative to the root if it is inside it, else absolute. */
export const projectPath = (path: string, cwd: string, root: string): string =>
  relativePath(normalPath(root), resolvePath(cwd, path));

/** Takes a root out of the paths in a text, however its slashes lean, so that the text reads the same in every checkout. */
export function withoutRoot(text: string, root: string): string {
  if (root.length < 2 || !text.includes(baseName(root))) return text;
  const spelling = toSlashes(root)
    .replace(/[.*+?^${}()|[\]]/g, "\\$&")
    .replaceAll("/", "[\\\\/]");
  const mention = new RegExp(`(?<![\\w./-])(?:file:///?)?${spelling}(?:[\\\\/](?=[^\\s"'])|(?![\\w-]|\\.\\w))`, "g");
  return text.replace(mention, (found) => (/[\\/]$/.test(found) ? "" : "."));
}

/** It lies in a folder for temporary files. */
export const isScratch = (path: string): boolean => /^(?:\/private)?\/(?:tmp|var\/folders)\//.test(path);
