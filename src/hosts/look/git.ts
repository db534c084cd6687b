import { git } from "../../store/git.ts";

const TIMEOUT_MS = 300;
const MAX_REFS = 2000;

/** The lines that git prints. Undefined if it fails or is slow. It takes no lock, and starts no program that a repository names. */
export function askGit(dir: string, args: string[]): string[] | undefined {
  const quiet = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false"];
  const { status, stdout } = git(dir, [...quiet, ...args], { timeoutMs: TIMEOUT_MS, maxMiB: 1 });
  return status === 0 ? stdout.split("\n").filter(Boolean) : undefined;
}

/** Branches, remote ones too, and tags, the newest first. */
export const refsAt = (dir: string): string[] | undefined =>
  askGit(dir, [
    "for-each-ref",
    `--count=${MAX_REFS}`,
    "--sort=-creatordate",
    "--format=%(refname:short)",
    ...["refs/heads", "refs/remotes", "refs/tags"],
  ]);

export function hasRef(dir: string, name: string): boolean | undefined {
  const refs = refsAt(dir);
  return refs?.includes(name) || (refs && refs.length < MAX_REFS ? false : undefined);
}
