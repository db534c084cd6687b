import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ifPresent } from "./files.ts";
import type { Env } from "./home.ts";

/** A working tree. It is read from git's own files, because starting git would slow a host's start. */
export interface Checkout {
  root: string;
  gitDir: string;
  /** The folder that linked worktrees share. */
  commonDir: string;
}

/** The text of one of git's own files. */
export const gitFile = (...path: string[]): string | undefined =>
  ifPresent(() => readFileSync(join(...path), "utf8"))?.trim();

export function findCheckout(directory: string): Checkout | undefined {
  for (let root = directory; ; root = dirname(root)) {
    const dotGit = join(root, ".git");
    const stats = statSync(dotGit, { throwIfNoEntry: false });
    const gitDir = stats?.isFile() ? resolve(root, gitFile(dotGit)?.replace(/^gitdir:\s*/, "") ?? "") : dotGit;
    if (stats && existsSync(join(gitDir, "HEAD"))) {
      return { root, gitDir, commonDir: realpathSync(resolve(gitDir, gitFile(gitDir, "commondir") ?? ".")) };
    }
    if (dirname(root) === root) return undefined;
  }
}

/** What identifies a repository on this machine: its main worktree, or git's own folder where that lies apart. */
export const mainPath = ({ commonDir }: Checkout): string =>
  basename(commonDir) === ".git" ? dirname(commonDir) : commonDir;

/** One spelling for the SSH and HTTPS addresses of a repository, without any credentials. */
export function normaliseRemote(url: string): string {
  const hasScheme = /^[a-z][\w+.-]*:\/\//i.test(url);
  const address = url.replace(/^[a-z][\w+.-]*:\/\//i, "").replace(/^[^/]*@/, "");
  const path = hasScheme ? address.replace(/^([^/:]+):\d+/, "$1") : address.replace(/^([^/:]{2,}):\/?/, "$1/");
  const bare = path.replace(/\/+$/, "").replace(/\/?\.git$/, "");
  return bare.startsWith("/") ? bare : bare.toLowerCase();
}

/** The remotes as configured, `origin` first. */
export function remotesOf(checkout: Checkout): { name: string; url: string }[] {
  const remotes: { name: string; url: string }[] = [];
  let remote: string | undefined;
  for (const line of gitFile(checkout.commonDir, "config")?.split("\n") ?? []) {
    if (line.trimStart().startsWith("[")) remote = /^\s*\[remote "(.+)"\]/.exec(line)?.[1];
    const url = remote && /^\s*url\s*=\s*"?([^"\r]+)/.exec(line)?.[1]?.trim();
    if (!remote || !url) continue;
    const whole = url.startsWith(".") ? resolve(mainPath(checkout), url) : url;
    remotes[remote === "origin" ? "unshift" : "push"]({ name: remote, url: whole });
    remote = undefined;
  }
  return remotes;
}

export const remoteUrls = (checkout: Checkout): string[] => remotesOf(checkout).map(({ url }) => url);

/** The address that it was cloned from, while git's log of HEAD still tells. */
export function clonedFrom({ commonDir }: Checkout): string | undefined {
  const url = /^.*\tclone: from (.+)/.exec(gitFile(commonDir, "logs", "HEAD") ?? "")?.[1];
  return url && normaliseRemote(url);
}

/** The commit that is checked out, where loose or packed refs tell it. */
export function headCommit(checkout: Checkout): string | undefined {
  const head = gitFile(checkout.gitDir, "HEAD");
  const ref = head?.startsWith("ref: ") ? head.slice(5) : undefined;
  if (!ref) return head;
  return ref.endsWith("/.invalid") ? undefined : refIn(checkout.commonDir, ref);
}

/** What a loose or packed ref holds. */
export function refIn(commonDir: string, ref: string): string | undefined {
  const loose = gitFile(commonDir, ref);
  if (loose) return loose;
  const packed = `${gitFile(commonDir, "packed-refs") ?? ""}\n`;
  const end = packed.indexOf(` ${ref}\n`);
  return end === -1 ? undefined : packed.slice(packed.lastIndexOf("\n", end) + 1, end);
}

interface GitOptions {
  timeoutMs?: number;
  /** What ends it then. By default it may clean up first, which a git that holds no lock need not. */
  killSignal?: "SIGKILL";
  /** Of its output. */
  maxMiB?: number;
  variables?: Env | undefined;
  input?: string;
}

interface GitResult {
  /** Null if git is missing, or went over a bound. */
  status: number | null;
  bytes: Buffer;
  stdout: string;
  stderr: string;
}

/** The one way to start git. */
export function git(directory: string, args: string[], options: GitOptions = {}): GitResult {
  const { timeoutMs = 60_000, maxMiB = 256, killSignal, variables, input } = options;
  const { status, stdout, stderr, error } = process.getBuiltinModule("node:child_process").spawnSync("git", args, {
    cwd: directory,
    env: { ...process.env, ...variables },
    input,
    timeout: timeoutMs,
    killSignal,
    maxBuffer: maxMiB * 1024 * 1024,
  });
  const bytes = stdout ?? Buffer.alloc(0);
  return { status: status ?? null, bytes, stdout: String(bytes), stderr: error?.message ?? String(stderr ?? "") };
}

export function rootCommit(checkout: Checkout): string | undefined {
  const { status, stdout } = git(checkout.root, ["rev-list", "--max-parents=0", "--first-parent", "HEAD"], {
    timeoutMs: 2000,
  });
  return status === 0 ? stdout.trim().split("\n")[0] : undefined;
}
