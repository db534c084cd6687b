import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { replaceFile } from "./files.ts";
import {
  type Checkout,
  clonedFrom,
  findCheckout,
  headCommit,
  mainPath,
  normaliseRemote,
  remoteUrls,
  rootCommit,
} from "./git.ts";
import { shortHash } from "./hash.ts";
import { aliasTable, JOURNAL_FILE, projectFolder } from "./home.ts";
import { appendLines, encodeLine, readRecords } from "./log.ts";
import { Refusal } from "./refusal.ts";
import { workingTreeOf } from "./working-tree.ts";

export interface Project {
  id: string;
  /** For people only. Two projects can have one name. */
  name: string;
  /** The checkout, or the directory, that it was opened from. */
  root: string;
  /** Its folder in the store. */
  folder: string;
  /** The addresses that it is known by. */
  remotes: string[];
}

/** `left` is a remote that the project has given up. */
const ALIAS_KINDS = ["remote", "left", "path", "commit", "host", "checkout"] as const;
type AliasKind = (typeof ALIAS_KINDS)[number];
type Aliases = Partial<Record<AliasKind, string | undefined>>;
/** Every name that a project has been known by, oldest first. */
type Known = { id: string } & Record<AliasKind, string[]>;

/** As in `shop.git` and `shop/.bare`. */
const BARE_ENDING = /\.(?:git|bare)$/;

/** The alias table: which remotes, paths, root commits and hosts' ids mean which project. */
export class Projects {
  readonly #home: string;
  readonly #path: string;
  readonly #known = new Map<string, Known>();

  constructor(home: string) {
    this.#home = home;
    this.#path = aliasTable(home);
    for (const { fields } of readRecords(this.#path)) if (fields?.project) this.#add(fields.project, fields);
  }

  /** Every project, each opened from its newest working tree that still exists. */
  all(): Project[] {
    return [...this.#known.values()].map(({ id, path, checkout }) => {
      const present = path.map(workingTreeOf).findLast(Boolean) ?? checkout.findLast((one) => existsSync(one));
      return this.#project(id, present ?? checkout.at(-1) ?? path.at(-1) ?? id);
    });
  }

  paths(): string[] {
    return [...this.#known.values()].flatMap(({ path, checkout }) => [...path, ...checkout]);
  }

  /** The project of a directory. With `create` off, one that is new is not written down. */
  open(directory: string, { create, host }: { create: boolean; host?: string | undefined }): Project {
    const asked = resolve(directory);
    if (!statSync(asked, { throwIfNoEntry: false })?.isDirectory()) {
      const known = this.#find(({ path, checkout }) => path.includes(asked) || checkout.includes(asked));
      if (known) return this.#project(known.id, asked);
      throw new Refusal("not-found", `${asked} is not a directory.`);
    }
    const real = realpathSync(asked);
    const checkout = findCheckout(real);
    const { known, aliases } = this.#identify(checkout, checkout ? mainPath(checkout) : real);
    const heir = checkout && !known ? this.#followRemote(checkout, aliases) : undefined;
    const id = known?.id ?? heir ?? this.#newId(aliases);
    // Where git's folder lies apart from the main worktree, it need not say where that is.
    const isApart = checkout && checkout.root !== aliases.path && realpathSync(checkout.gitDir) === checkout.commonDir;
    if (known || heir || create)
      this.#record(id, { ...aliases, host, checkout: isApart ? checkout.root : undefined }, create);
    return this.#project(id, checkout?.root ?? real);
  }

  /** The project of history whose directory is gone. A host's id for a project is usually its root commit. */
  openGone(path: string, host: string | undefined): Project {
    const byCommit = [...this.#known.values()].filter((project) => host && project.commit.includes(host));
    const known =
      this.#find((project) => host !== undefined && project.host.includes(host)) ??
      (byCommit.length === 1 ? byCommit[0] : undefined) ??
      this.#find(
        (project) => [...project.path, ...project.checkout].includes(path) && (!host || project.host.length === 0),
      );
    const id = known?.id ?? shortHash(host ?? `${path} gone`);
    const commit = !known && host && /^[0-9a-f]{40}$/.test(host) ? host : undefined;
    this.#record(id, { path, host, commit }, true);
    return this.#project(id, path);
  }

  /** Derived, not random, so that two processes that meet a new project at once agree on its id. */
  #newId({ remote, path, commit }: Aliases): string {
    let id = shortHash(remote ?? `${path} ${commit}`);
    // A project that began at this address or path has moved away.
    while (this.#known.has(id)) id = shortHash(id);
    return id;
  }

  /**
   * The project of a known checkout that has been given another remote. Nothing tells a repository that was renamed from
   * one that has left its template, so both keep their memories, and neither shares any more with the old address.
   */
  #followRemote(checkout: Checkout, aliases: Aliases): string | undefined {
    const { remote, path = "", commit = "" } = aliases;
    const former = this.#find((one) => one.path.includes(path) && (one.commit.includes(commit) || !one.commit.length));
    // Another repository with the same root commit may have been cloned to the same place.
    if (!former || !remote || (clonedFrom(checkout) === remote && !former.left.includes(remote))) return undefined;
    // A fork's upstream is not left behind.
    const kept = [...former.path, ...remoteUrls(checkout).map(normaliseRemote)];
    const old = former.remote.filter((one) => !kept.includes(one));
    const isStillThere = (other: string): boolean => {
      const tree = workingTreeOf(other);
      const clone = tree ? findCheckout(tree) : undefined;
      return Boolean(clone && remoteUrls(clone).some((url) => old.includes(normaliseRemote(url))));
    };
    if (!former.path.some(isStillThere)) {
      for (const left of old) this.#record(former.id, { left }, false);
      return former.id;
    }
    // The other clones keep the project, and this one starts with a copy of its memories.
    const id = this.#newId(aliases);
    const journalOf = (one: string): string => join(projectFolder(this.#home, one), JOURNAL_FILE);
    const [from, to] = [journalOf(former.id), journalOf(id)];
    if (existsSync(from) && !existsSync(to)) replaceFile(to, readFileSync(from));
    return id;
  }

  #identify(checkout: Checkout | undefined, path: string): { known: Known | undefined; aliases: Aliases } {
    const remotes = checkout ? remoteUrls(checkout).map(normaliseRemote) : [];
    const [remote] = remotes;
    const byRemote = this.#find((project) => remote !== undefined && project.remote.includes(remote));
    if (byRemote) {
      // It began before its first commit. Where the root takes too long to find, the head keeps it from being sought again.
      const head = checkout && byRemote.commit.length === 0 ? headCommit(checkout) : undefined;
      return { known: byRemote, aliases: { remote, path, commit: head && checkout && (rootCommit(checkout) ?? head) } };
    }

    // A clone of the project's own folder has that folder as its remote, which is no other repository.
    const hasNoOtherRemote = (project: Known): boolean =>
      project.remote.every((one) => remotes.includes(one) || project.path.includes(one));
    const atHome = this.#find((project) => project.path.at(-1) === path && hasNoOtherRemote(project));
    if (atHome?.commit.length && !remote) return { known: atHome, aliases: { remote, path } };

    const commit = checkout && rootCommit(checkout);
    const hasCommit = (project: Known): boolean => commit !== undefined && project.commit.includes(commit);
    // A remote is taken in for good, so it must not be that of another repository that was cloned to the same place.
    const isReplaced = commit !== undefined && atHome?.commit.some((one) => one !== commit) && !hasCommit(atHome);
    const known =
      (isReplaced ? undefined : atHome) ??
      this.#find((project) => hasCommit(project) && hasNoOtherRemote(project)) ??
      // The same repository in the same place, with its remote removed.
      this.#find((project) => hasCommit(project) && !remote && project.path.includes(path));
    return { known, aliases: { remote, path, commit } };
  }

  #find(test: (project: Known) => boolean): Known | undefined {
    return [...this.#known.values()].findLast(test);
  }

  #add(id: string, aliases: Aliases): boolean {
    const known = this.#known.get(id) ?? { id, remote: [], left: [], path: [], commit: [], host: [], checkout: [] };
    this.#known.set(id, known);
    // An address can be left, taken again and left again.
    known.remote = known.remote.filter((one) => one !== aliases.left);
    known.left = known.left.filter((one) => one !== aliases.remote);
    const fresh = ALIAS_KINDS.filter((kind) => aliases[kind] && !known[kind].includes(aliases[kind]));
    for (const kind of fresh) known[kind].push(aliases[kind] ?? "");
    return fresh.length > 0;
  }

  #record(id: string, aliases: Aliases, required: boolean): void {
    if (!this.#add(id, aliases)) return;
    try {
      appendLines(this.#path, encodeLine({ project: id, ...aliases }));
    } catch (error) {
      // Reading a known project must work in a store that cannot be written.
      if (required) throw error;
    }
  }

  #project(id: string, root: string): Project {
    const known = this.#known.get(id);
    const source = known?.remote.at(-1) ?? known?.checkout[0] ?? known?.path[0]?.replace(BARE_ENDING, "") ?? root;
    const name = source.split(/[\\/]/).findLast(Boolean) ?? root;
    return { id, name, root, folder: projectFolder(this.#home, id), remotes: known?.remote ?? [] };
  }
}
