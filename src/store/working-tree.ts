import { existsSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ifPresent } from "./files.ts";
import { gitFile } from "./git.ts";

const isGitDir = (path: string): boolean => ["HEAD", "objects", "refs"].every((name) => existsSync(join(path, name)));

/** A sparse checkout moves `core.worktree` and `core.bare` into `config.worktree`. */
function coreSetting(gitDir: string, name: string): string | undefined {
  const config = [gitFile(gitDir, "config.worktree"), gitFile(gitDir, "config")].join("\n");
  return new RegExp(`^\\s*${name}\\s*=\\s*"?([^"\\r\\n]+)`, "m").exec(config)?.[1]?.trim();
}

/** The linked worktree that is on the repository's default branch, or else any that still exists. */
function linkedWorktree(gitDir: string): string | undefined {
  const folder = join(gitDir, "worktrees");
  const linked = (ifPresent(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isDirectory() && gitFile(folder, entry.name, "gitdir"))
    .map(({ name }) => ({
      dotGit: resolve(folder, name, gitFile(folder, name, "gitdir") ?? ""),
      head: gitFile(folder, name, "HEAD"),
    }))
    .filter(({ dotGit }) => existsSync(dotGit))
    .sort((a, b) => a.dotGit.localeCompare(b.dotGit));
  const chosen = linked.find(({ head }) => head === gitFile(gitDir, "HEAD")) ?? linked[0];
  return chosen && dirname(chosen.dotGit);
}

/**
 * Where the files are of the repository that a path identifies. A submodule and a bare clone are identified by git's own
 * folder, which holds no settings, ledger or team lessons, and must never be given any.
 */
export function workingTreeOf(path: string): string | undefined {
  const gitDir = [join(path, ".git"), path].find(isGitDir);
  if (!gitDir) return existsSync(path) ? path : undefined;
  if (gitDir !== path) return coreSetting(gitDir, "bare") === "true" ? linkedWorktree(gitDir) : path;
  const configured = coreSetting(gitDir, "worktree");
  const main = configured && resolve(gitDir, configured);
  return main && existsSync(join(main, ".git")) ? main : linkedWorktree(gitDir);
}
