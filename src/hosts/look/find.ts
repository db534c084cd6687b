import { type Dirent, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { endsIn } from "../../match/facts.ts";
import { foldersUp } from "../../match/named-tests/project/places.ts";
import { words } from "../../shell/words.ts";
import { MAX_FOLDER_BYTES, statOf } from "./files.ts";
import { askGit } from "./git.ts";

/** The walk gives up after this many names. To open a folder costs as much as several. */
const MAX_NAMES = 20_000;
const COST = 15;
const MAX_GIT_SEARCHES = 2;
/** These are listed, but not entered: what is in them was installed, built or copied. */
const CLOSED =
  words(`node_modules vendor Pods target dist coverage __pycache__ site-packages venv .venv worktrees .worktrees
  .git .hg .jj .build .cache .next .nuxt .turbo .tox .yarn .gradle .terraform`);
const isClosed = (name: string): boolean => CLOSED.has(name) || /^\.\w+_cache$/.test(name);

/** The paths that end in a text. The list is empty only if the whole project was searched. */
export type Finder = (end: string) => string[] | undefined;

function entriesOf(folder: string): Dirent[] | undefined {
  try {
    return statSync(folder).size > MAX_FOLDER_BYTES ? undefined : readdirSync(folder, { withFileTypes: true });
  } catch {
    return undefined;
  }
}

/** Breadth first. It follows no link, and opens nothing but folders. */
function walk(root: string): { paths: string[]; isWhole: boolean } {
  const [paths, queue]: [string[], string[]] = [[], [""]];
  let [left, isWhole] = [MAX_NAMES, true];
  for (const folder of queue) {
    if (left < 0) return { paths, isWhole: false };
    const entries = entriesOf(join(root, folder));
    isWhole &&= entries !== undefined;
    left -= COST + (entries?.length ?? 0);
    for (const entry of entries ?? []) {
      paths.push(folder + entry.name);
      if (entry.isDirectory() && !isClosed(entry.name)) queue.push(`${folder}${entry.name}/`);
    }
  }
  return { paths, isWhole };
}

/** Git's index is quicker to search than a large tree, but holds only what is tracked. */
function tracked(root: string, end: string): string[] {
  const name = end.replace(/\/\*$/, "").replace(/[\\*?[]/g, "\\$&");
  // Every name of the root has been walked.
  if (name === ".") return [];
  const files = askGit(root, ["ls-files", "--", `./${name}`, `*/${name}`, `*/${name}/*`]) ?? [];
  const paths = new Set(files.slice(0, MAX_NAMES / COST).flatMap((file) => foldersUp(file).slice(0, -1)));
  const isOpen = (path: string): boolean => !path.split("/").slice(0, -1).some(isClosed);
  return [...paths].filter((path) => endsIn(path, end) && isOpen(path) && statOf(join(root, path)));
}

/** The project is walked once, with the first question. */
export function finderAt(root: string): Finder {
  let walked: ReturnType<typeof walk> | undefined;
  let searches = 0;
  return (end) => {
    walked ??= walk(root);
    const piece = end.replace(/^\.\/\*$|\/\*$/, "");
    const found = walked.paths.filter((path) => path.includes(piece) && endsIn(path, end));
    if (walked.isWhole) return found.sort();
    const all = new Set([...found, ...(searches++ < MAX_GIT_SEARCHES ? tracked(root, end) : [])]);
    return all.size > 0 ? [...all].sort() : undefined;
  };
}
