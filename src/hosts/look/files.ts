import { accessSync, constants, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fitsGlobs } from "../../match/text.ts";
import { isWithin } from "../../shell/paths.ts";
import { textAt } from "./shell.ts";

/** A search gives up after this many names. To open a folder, or to try a pattern, costs as much as several. */
const MAX_NAMES = 4000;
const COST = 20;
/** A folder is read in one piece, and its size tells that it has too many names. */
export const MAX_FOLDER_BYTES = 200_000;

export function statOf(path: string) {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as { code?: string }).code !== "ENOTDIR") throw error;
    return undefined;
  }
}

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statOf(file)?.isFile() === true;
  } catch {
    return false;
  }
}

/** Searches breadth first, and only the folders that the glob can lead to. */
export function hasFile(root: string, glob: string): boolean | undefined {
  // Outside the project, or a `**` that is not a whole folder.
  if (/^(?:[/~$!]|\w:)|(?:^|\/)\.\.(?:\/|$)|[^/]\*\*|\*\*[^/]/.test(glob)) return undefined;
  const queue: [string, string[]][] = [[root, glob.split("/")]];
  let left = MAX_NAMES;
  for (const [path, [part, ...rest]] of queue) {
    if (part !== undefined && !/[*?]/.test(part)) {
      queue.push([join(path, part), rest]);
      continue;
    }
    const stat = statOf(path);
    if (stat && (part === undefined || (part === "**" && rest.length === 0))) return true;
    if (part === undefined || !stat?.isDirectory()) continue;
    if (left < 0 || stat.size > MAX_FOLDER_BYTES) return undefined;
    const entries = readdirSync(path, { withFileTypes: true });
    left -= COST + entries.length;
    const pieces = part.split(/[*?]/);
    if (part === "**") queue.push([path, rest]);
    for (const entry of entries) {
      const { name } = entry;
      if (part === "**") {
        if (entry.isDirectory() && name !== ".git") queue.push([join(path, name), [part, ...rest]]);
      } else if (pieces.every((piece) => name.includes(piece))) {
        if (part !== "*" && !fitsGlobs([`./${part}`], name)) left -= COST;
        else if (rest.length === 0) return true;
        else if (!entry.isFile()) queue.push([join(path, name), rest]);
        if (left < 0) return undefined;
      }
    }
  }
  return false;
}

/** With no package.json in the project, a package manager may find one above it. */
export function hasScript(root: string, dir: string, name: string): boolean | undefined {
  for (let folder = dir; isWithin(root, folder) && folder !== dirname(folder); folder = dirname(folder)) {
    const file = join(folder, "package.json");
    if (statOf(file)) return Object.hasOwn(JSON.parse(textAt(file)).scripts ?? {}, name);
  }
  return undefined;
}
