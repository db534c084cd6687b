import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { createTwoFilesPatch } from "diff";
import { hostsWith } from "../hosts/list.ts";
import { namesIn, replaceFile } from "../store/files.ts";
import { Refusal } from "../store/refusal.ts";

/** The agent's instructions: each file's text, by its path in the project. */
export type Surface = Record<string, string>;

const AGENTS_FILE = "AGENTS.md";
/** Where most hosts look for instructions and skills. */
export const USUAL_PLACES = { file: AGENTS_FILE, skills: ".agents/skills" };
const FOLDERS = [".agents", ...hostsWith("folder").map(({ folder }) => folder)].sort();
const SKILLS = `{${FOLDERS.join(",")}}/skills/*`;
const MAX_FILE_BYTES = 256 * 1024;

/** What judges the work, or decides what is installed, is never an editor's to change. */
const FORBIDDEN = [
  "**/{test,tests,__tests__,spec,specs,fixtures}/**",
  "**/{*.test.*,*.spec.*,*_test.*,test_*,conftest.py}",
  "{.github,.circleci,.ci,.husky,.hardwon}/**",
  "**/{.git,node_modules}/**",
  "**/{.gitlab-ci.yml,Jenkinsfile,.gitignore,.gitattributes,.git}",
  "**/{package.json,pyproject.toml,setup.py,requirements*.txt,Cargo.toml,go.mod,go.sum,Gemfile,pom.xml,build.gradle*,Makefile}",
  "**/{*.lock,*.lockb,*-lock.json,*-lock.yaml}",
];

const matches = (globs: string[], path: string): boolean => globs.some((glob) => new Bun.Glob(glob).match(path));

/** Which files of a project are its surface. */
export class SurfaceRules {
  readonly globs: string[];
  readonly #promptFiles: string[];
  readonly #forbidden: string[];

  constructor(promptFiles: string[], forbiddenGlobs: string[]) {
    this.globs = [AGENTS_FILE, ...promptFiles, `${SKILLS}/SKILL.md`, `${SKILLS}/scripts/**`];
    this.#promptFiles = promptFiles;
    this.#forbidden = [...FORBIDDEN, ...forbiddenGlobs];
  }

  isForbidden(path: string): boolean {
    return matches(this.#forbidden, path);
  }

  includes(path: string): boolean {
    return matches(this.globs, path) && !this.isForbidden(path);
  }

  /** Why an editor may not write a path, if it may not. */
  problemWith(root: string, path: string): string | undefined {
    if (this.isForbidden(path))
      return `${path} is forbidden: tests, CI files, manifests and lockfiles are never editable`;
    return (
      unsafePath(root, path) ??
      (this.includes(path) ? undefined : `${path} is not part of the surface, which is ${this.globs.join(", ")}`)
    );
  }

  read(root: string): Surface {
    const visit = (path: string): [string, string][] => {
      const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
      if (stats?.isDirectory())
        return namesIn(join(root, path)).flatMap((name) => (name === "node_modules" ? [] : visit(`${path}/${name}`)));
      return stats?.isFile() && this.includes(path) && !unsafePath(root, path)
        ? [[path, readFileSync(join(root, path), "utf8")]]
        : [];
    };
    // A host's folder can hold much else, such as whole worktrees, so only the parts that a glob names are walked.
    const starts = [
      ...this.#promptFiles.map((glob) => glob.replace(/\/[^/]*[*{].*/, "")),
      ...FOLDERS.map((folder) => `${folder}/skills`),
    ];
    return Object.fromEntries([AGENTS_FILE, ...starts].flatMap(visit));
  }
}

/** A path that is not plainly a text file of the project: it climbs, passes a link, or could not be put back as it is. */
export function unsafePath(root: string, path: string): string | undefined {
  const names = path.split("/");
  if (
    path !== posix.normalize(path) ||
    /[\\\p{Cc}]/u.test(path) ||
    names.some((name) => name === ".." || name === "" || name === ".git")
  ) {
    return `${JSON.stringify(path)} is not a plain path inside the project`;
  }
  for (const [index] of names.entries()) {
    const part = names.slice(0, index + 1).join("/");
    const stats = lstatSync(join(root, part), { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (stats.isSymbolicLink()) return `${part} is a symbolic link, which leads out of the surface`;
    if (part === path ? !stats.isFile() : !stats.isDirectory())
      return `${part} is not a ${part === path ? "file" : "folder"}`;
  }
  const bytes = statSync(join(root, path)).size <= MAX_FILE_BYTES ? readFileSync(join(root, path)) : undefined;
  return bytes && Buffer.from(bytes.toString()).equals(bytes) && !bytes.includes(0)
    ? undefined
    : `${path} is too large, or is not UTF-8 text`;
}

export const changedPaths = (before: Surface, after: Surface): string[] =>
  [...new Set([...Object.keys(before), ...Object.keys(after)])].filter((path) => before[path] !== after[path]).sort();

export function surfaceDiff(before: Surface, after: Surface, path: string): string {
  const [from = "", to = ""] = [before, after].map((surface) => (path in surface ? path : "/dev/null"));
  return createTwoFilesPatch(from, to, before[path] ?? "", after[path] ?? "").replace(/^(?:Index: .*\n)?=+\n/, "");
}

export const isScript = (path: string): boolean => path.includes("/scripts/");

/** The present text of some files. One that is missing is left out. */
export function readFiles(root: string, paths: string[]): Surface {
  return Object.fromEntries(
    paths.flatMap((path) => (existsSync(join(root, path)) ? [[path, readFileSync(join(root, path), "utf8")]] : [])),
  );
}

/** The permissions of some files. One that is missing is left out. */
export function readModes(root: string, paths: string[]): Record<string, number> {
  const present = paths.filter((path) => existsSync(join(root, path)));
  return Object.fromEntries(present.map((path) => [path, statSync(join(root, path)).mode & 0o777]));
}

function put(root: string, path: string, text: string | undefined, mode: number | undefined): void {
  const file = join(root, path);
  if (text !== undefined) {
    mkdirSync(dirname(file), { recursive: true });
    replaceFile(file, text, mode ?? (isScript(path) ? 0o755 : 0o644));
    // The umask has its say in a new file's mode, but not in that of one that is replaced or put back.
    if (mode !== undefined) chmodSync(file, mode);
    return;
  }
  rmSync(file, { force: true });
  for (
    let folder = dirname(file);
    folder.length > root.length && existsSync(folder) && namesIn(folder).length === 0;
    folder = dirname(folder)
  )
    rmdirSync(folder);
}

/**
 * Makes some paths as a surface has them, removing those that it lacks: all of them, or none.
 * A file keeps its mode, and a new one gets the `wanted` one.
 */
export function writeFiles(root: string, paths: string[], surface: Surface, wanted: Record<string, number> = {}): void {
  const problem = paths.map((path) => unsafePath(root, path)).find(Boolean);
  if (problem) throw new Refusal("invalid", `Nothing was changed: ${problem}.`);
  const before = readFiles(root, paths);
  const modes = readModes(root, paths);
  const done: string[] = [];
  try {
    for (const path of changedPaths(before, surface).filter((one) => paths.includes(one))) {
      put(root, path, surface[path], modes[path] ?? wanted[path]);
      done.push(path);
    }
  } catch (error) {
    for (const path of done) put(root, path, before[path], modes[path]);
    throw error;
  }
}
