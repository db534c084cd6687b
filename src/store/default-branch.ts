import { type Checkout, git, gitFile, normaliseRemote, refIn, remotesOf } from "./git.ts";
import { Refusal } from "./refusal.ts";
import { decodeMarkingDamage, undamaged } from "./text.ts";

/* The remote's default branch as last fetched, read from git's own files and objects. */

export interface Remote {
  name: string;
  url: string;
}

export interface Blob {
  name: string;
  object: string;
  size: number;
}

/** `origin`, or else the first. */
export function mainRemote(checkout: Checkout): Remote | undefined {
  const [first] = remotesOf(checkout);
  return first && { name: first.name, url: normaliseRemote(first.url) };
}

const headOf = ({ name }: Remote): string => `refs/remotes/${name}/HEAD`;

/** Changes whenever the branch moves, and starts no process. With reftable it changes with any other ref too. */
export function branchStamp({ commonDir }: Checkout, remote: Remote): string {
  const tables = gitFile(commonDir, "reftable", "tables.list");
  if (tables !== undefined) return tables;
  const head = gitFile(commonDir, headOf(remote)) ?? "";
  return head.startsWith("ref: ") ? `${head} ${refIn(commonDir, head.slice(5))}` : head;
}

/** A partial clone would fetch what it lacks, and a replacement ref would stand in for the branch's own objects. */
const AS_FETCHED = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none", GIT_NO_REPLACE_OBJECTS: "1" };

/** Reads a clone's objects. All its calls together end within `patienceMs`. */
export class Objects {
  readonly #gitDir: string;
  readonly #deadline: number;

  constructor({ commonDir }: Checkout, patienceMs: number) {
    this.#gitDir = commonDir;
    this.#deadline = performance.now() + patienceMs;
  }

  /** Undefined if the clone does not know the default branch. `time` is the commit's. */
  tip(remote: Remote): { branch: string; commit: string; time: number } | undefined {
    const format = "--format=%(symref:lstrip=2) %(objectname) %(committerdate:unix)";
    const [branch, commit, time] = String(this.#git(["for-each-ref", format, headOf(remote)])).split(/\s/);
    return branch && commit ? { branch, commit, time: Number(time) } : undefined;
  }

  /** The files below a folder, without links and submodules. */
  list(commit: string, folder: string): Blob[] {
    const entries = String(this.#git(["ls-tree", "-rlz", "--full-tree", commit, "--", `${folder}/`])).split("\0");
    return entries.flatMap((entry) => {
      const [, object, size, path] = /^100\d+ blob (\w+) +(\S+)\t(.*)$/s.exec(entry) ?? [];
      return object && path ? { name: path.slice(folder.length + 1), object, size: Number(size) } : [];
    });
  }

  /** Each is decoded when it is asked for, so that one in a bad encoding costs no other. */
  texts(blobs: Blob[]): Map<string, () => string> {
    const input = blobs.map(({ object }) => `${object}\n`).join("");
    let rest = input ? this.#git(["cat-file", "--batch"], input) : Buffer.alloc(0);
    return new Map(
      blobs.map(({ name, object, size }) => {
        const head = `${object} blob ${size}\n`;
        if (String(rest.subarray(0, head.length)) !== head) throw new Refusal("not-found", `this clone lacks ${name}`);
        const bytes = rest.subarray(head.length, head.length + size);
        rest = rest.subarray(head.length + size + 1);
        return [name, () => undamaged(decodeMarkingDamage(bytes), name)];
      }),
    );
  }

  #git(args: string[], input = ""): Buffer {
    const { status, bytes, stderr } = git(this.#gitDir, [`--git-dir=${this.#gitDir}`, ...args], {
      timeoutMs: Math.max(1, Math.round(this.#deadline - performance.now())),
      killSignal: "SIGKILL",
      maxMiB: 64,
      variables: AS_FETCHED,
      input,
    });
    if (status === 0) return bytes;
    throw new Refusal("invalid", `git ${args[0]} failed: ${stderr.trim().split("\n")[0]}`);
  }
}
