import { spawnSync } from "node:child_process";
import { lstatSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { makeFolder } from "../store/files.ts";
import { findCheckout, git } from "../store/git.ts";
import { type Env, IMPROVE_SCRATCH } from "../store/home.ts";
import { Refusal } from "../store/refusal.ts";

const SETTINGS = [
  "core.hooksPath=/dev/null",
  "commit.gpgsign=false",
  "user.name=hardwon",
  "user.email=hardwon@localhost",
  "core.quotePath=false",
];
const TIMEOUT_MS = 10 * 60_000;

function run(directory: string, args: string[], env?: Env): string {
  const { status, stdout, stderr } = git(directory, [...SETTINGS.flatMap((setting) => ["-c", setting]), ...args], {
    timeoutMs: TIMEOUT_MS,
    variables: env,
  });
  if (status !== 0) throw new Refusal("invalid", `git ${args[0]} failed in ${directory}: ${stderr.trim()}`);
  return stdout;
}

/** The uncommitted changes, apart from hardwon's own folder. A project without git has none. */
export function dirtyFiles(root: string): string[] {
  if (!findCheckout(root)) return [];
  const status = ["status", "--porcelain", "--untracked-files=normal", "--", ".", ":(exclude).hardwon"];
  const lines = run(root, status, { GIT_OPTIONAL_LOCKS: "0" }).split("\n");
  return lines.filter(Boolean).map((line) => line.slice(3));
}

/** What a solver changed, a diff for each file. */
interface SolverChanges {
  files: { path: string; diff: string }[];
  added: number;
  removed: number;
}

/** The project as it stood when a run began, from which every child gets a throw-away worktree. */
export class Snapshot {
  readonly #scratch: string;
  readonly #gitDir: string;
  readonly #commit: string;
  readonly #origin: string;

  constructor(root: string, scratch: string) {
    const checkout = findCheckout(root);
    const head = checkout && git(root, ["rev-parse", "--verify", "--quiet", "HEAD"]).stdout.trim();
    const isClean = checkout && head && dirtyFiles(root).length === 0;
    this.#scratch = scratch;
    this.#gitDir = isClean ? checkout.commonDir : join(scratch, "copy.git");
    this.#commit = isClean ? head : this.#copy(root, Boolean(checkout));
    this.#origin = isClean ? checkout.root : this.#gitDir;
  }

  /**
   * A new worktree, in a clone that borrows the project's objects. With `git worktree add`, a solver's branches, stashes
   * and settings would land in the user's repository, and its pushes on their remotes.
   */
  checkOut(name: string): string {
    const path = join(this.#scratch, "trees", name);
    const options = ["--quiet", "--shared", "--no-checkout", "--origin", "origin"];
    run(this.#scratch, [
      "clone",
      ...options,
      "--config",
      `lfs.storage=${join(this.#gitDir, "lfs")}`,
      this.#origin,
      path,
    ]);
    run(path, ["checkout", "--quiet", "--detach", this.#commit]);
    run(path, ["remote", "remove", "origin"]);
    return path;
  }

  /** Notes how a worktree stands, and gives the function that tells what has changed since. */
  watch(path: string): () => SolverChanges {
    // An index and objects of its own, so that neither the solver nor the user's repository sees any of this.
    const folder = join(this.#scratch, "measures", basename(path));
    makeFolder(join(folder, "objects"));
    const env = {
      GIT_DIR: this.#gitDir,
      GIT_WORK_TREE: path,
      GIT_INDEX_FILE: join(folder, "index"),
      GIT_OBJECT_DIRECTORY: join(folder, "objects"),
    };
    const inTree = (...args: string[]): string =>
      run(path, args, { ...env, GIT_ALTERNATE_OBJECT_DIRECTORIES: join(this.#gitDir, "objects") });
    const tree = (): string => (inTree("add", "--all") + inTree("write-tree")).trim();
    inTree("read-tree", this.#commit);
    const before = tree();
    return () => {
      const range = ["--no-renames", "--no-ext-diff", "--no-color", before, tree()];
      const diffs = inTree("diff", ...range).split(/^(?=diff --git )/m);
      const rows = inTree("diff", "--numstat", ...range)
        .split("\n")
        .filter(Boolean)
        .map((line) => line.split("\t"));
      const sum = (column: number): number => rows.reduce((total, row) => total + (Number(row[column]) || 0), 0);
      return {
        files: rows.map(([, , file = ""], index) => ({ path: file, diff: diffs[index] ?? "" })),
        added: sum(0),
        removed: sum(1),
      };
    };
  }

  /** Copies a dirty or non-git project into a repository of the run's own, without what it ignores. */
  #copy(root: string, isCheckout: boolean): string {
    run(this.#scratch, ["init", "--quiet", "--bare", this.#gitDir]);
    const env = { GIT_DIR: this.#gitDir, GIT_WORK_TREE: root, GIT_LITERAL_PATHSPECS: "1" };
    const listed = run(
      root,
      ["ls-files", "-z", "--cached", "--others", "--exclude-standard"],
      isCheckout ? {} : env,
    ).split("\0");
    const files = listed.filter(
      (file) => file && lstatSync(join(root, file), { throwIfNoEntry: false })?.isDirectory() === false,
    );
    const list = join(this.#scratch, "files");
    writeFileSync(list, files.join("\0"));
    if (files.length > 0) run(root, ["add", "--force", `--pathspec-from-file=${list}`, "--pathspec-file-nul"], env);
    run(root, ["commit", "--quiet", "--allow-empty", "--message", "The project as it stood"], env);
    return run(root, ["rev-parse", "HEAD"], env).trim();
  }
}

export function removeFolder(path: string): void {
  const remove = (): void => rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  try {
    remove();
  } catch {
    // A solver's tools may leave folders read-only, as Go does its module cache.
    spawnSync("chmod", ["-R", "u+rwx", path]);
    remove();
  }
}

/** Removes a run's throw-away folder. The path comes from a ledger on disk, so it is checked first. */
export function removeScratch(scratch: string): void {
  if (basename(scratch).startsWith(IMPROVE_SCRATCH)) removeFolder(scratch);
}
