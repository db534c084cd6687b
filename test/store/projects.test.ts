import { expect, test } from "bun:test";
import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { normaliseRemote } from "../../src/store/git.ts";
import { encodeLine } from "../../src/store/log.ts";
import { Projects } from "../../src/store/projects.ts";
import { filesIn, git, repository, sandbox, tempFolder } from "../support/sandbox.ts";

const SHOP = "git@example.com:acme/shop.git";
const newPath = (name = "app") => join(tempFolder(), name);

function machine() {
  const home = newPath("store");
  return { home, idOf: (directory) => new Projects(home).open(directory, { create: true }).id };
}

function withRemote(folder, url) {
  git(folder, "config", "remote.origin.url", url);
  return folder;
}

function clone(source, url) {
  const folder = newPath();
  git(source, "clone", source, folder);
  return url ? withRemote(folder, url) : folder;
}

function move(folder) {
  const moved = newPath("moved here");
  renameSync(folder, moved);
  return moved;
}

const SAME = {
  moved: move,
  "opened from a linked worktree": (folder) => {
    const linked = newPath("linked");
    git(folder, "worktree", "add", linked);
    return linked;
  },
  "opened from a folder inside": (folder) => join(folder, "src"),
  "opened through a link": (folder) => {
    const link = newPath();
    symlinkSync(folder, link);
    return link;
  },
  "given a remote": (folder) => withRemote(folder, SHOP),
  "moved and given a remote": (folder) => withRemote(move(folder), SHOP),
};

test.each(Object.keys(SAME))("a repository that is %s keeps its project", (how) => {
  for (const remote of [undefined, SHOP]) {
    const { idOf } = machine();
    const folder = repository({ "src/a.ts": "" });
    const id = idOf(remote ? withRemote(folder, remote) : folder);
    expect(idOf(SAME[how](folder))).toBe(id);
  }
});

test("two repositories with one folder name share nothing", () => {
  const { idOf } = machine();
  expect(idOf(repository({}, newPath()))).not.toBe(idOf(repository({}, newPath())));
});

test("clones of one remote share a project, and the store keeps no credentials of it", () => {
  const { home, idOf } = machine();
  const source = repository();
  const password = ["pa", "ss42"].join("");
  expect(idOf(clone(source, `https://me:${password}@example.com/acme/shop`))).toBe(idOf(clone(source, SHOP)));
  expect(JSON.stringify(filesIn(home))).not.toContain(password);
});

test("two remotes that grew from one template do not share", () => {
  const { idOf } = machine();
  const template = repository();
  idOf(template);
  expect(idOf(clone(template, SHOP))).not.toBe(idOf(clone(template, "git@example.com:acme/blog.git")));
});

test("a repository that was cloned locally keeps its project when it gets a remote", () => {
  const { idOf } = machine();
  const folder = repository();
  const id = idOf(folder);
  expect([idOf(clone(folder)), idOf(withRemote(folder, SHOP))]).toEqual([id, id]);
});

test("a clone of something else in a deleted repository's place inherits nothing", () => {
  const { idOf } = machine();
  const folder = repository();
  const id = idOf(folder);
  rmSync(folder, { recursive: true });
  expect(idOf(withRemote(repository({}, folder), SHOP))).not.toBe(id);
});

test("a folder keeps its project through git init and a move, and a new folder in its old place starts afresh", () => {
  const { idOf } = machine();
  const folder = tempFolder();
  const id = idOf(folder);
  expect([idOf(repository({}, folder)), idOf(move(folder))]).toEqual([id, id]);
  mkdirSync(folder);
  expect(idOf(folder)).not.toBe(id);
});

function submodule() {
  const outer = repository();
  git(outer, "-c", "protocol.file.allow=always", "submodule", "add", "--name", "lib", repository(), "vendor/my lib");
  return { root: join(outer, "vendor/my lib"), stored: join(outer, ".git/modules/lib") };
}

function bareClone(name) {
  const top = newPath("shop");
  const bare = join(top, name);
  git(tempFolder(), "clone", "--bare", repository(), bare);
  git(bare, "remote", "remove", "origin");
  for (const branch of ["a-gone", "feature"]) git(bare, "worktree", "add", join(top, branch));
  git(bare, "worktree", "add", join(top, "main"), "main");
  rmSync(join(top, "a-gone"), { recursive: true });
  return { root: join(top, "main"), from: join(top, "feature"), stored: name === ".git" ? top : bare, name: "shop" };
}

const APART = {
  "a submodule": submodule,
  "a sparse submodule": () => {
    const made = submodule();
    git(made.root, "sparse-checkout", "init");
    return made;
  },
  "a submodule's linked worktree": () => {
    const made = { ...submodule(), from: newPath() };
    git(made.root, "worktree", "add", made.from);
    return made;
  },
  "a bare clone in shop.git": () => bareClone("shop.git"),
  "a bare clone in .bare": () => bareClone(".bare"),
  "a bare clone in .git": () => bareClone(".git"),
};

test.each(Object.keys(APART))(
  "%s is listed by its working tree, and keeps the project that format 1 stored",
  (kind) => {
    const { root, from = root, stored, name = expect.any(String) } = APART[kind]();
    const fresh = machine();
    const id = fresh.idOf(from);
    expect(new Projects(fresh.home).all()).toMatchObject([{ id, root, name }]);

    const home = tempFolder();
    const line = encodeLine({ project: "old", path: stored, commit: git(root, "rev-parse", "HEAD") });
    writeFileSync(join(home, "projects.logfmt"), line);
    expect(new Projects(home).all()).toMatchObject([{ id: "old", root }]);
    expect(new Projects(home).open(from, { create: true })).toMatchObject({ id: "old", root: from });
  },
);

test("a checkout with a separate git folder is listed and found by its own path, even once it is gone", () => {
  const { home, idOf } = machine();
  const root = repository({}, newPath("shop"));
  git(root, "init", "--separate-git-dir", newPath("elsewhere"));
  const id = idOf(root);
  expect(new Projects(home).all()).toMatchObject([{ id, root, name: "shop" }]);
  rmSync(root, { recursive: true });
  expect([idOf(root), new Projects(home).all()[0].root]).toEqual([id, root]);
});

test("reading a new project leaves no trace", () => {
  const { home } = machine();
  new Projects(home).open(repository(), { create: false });
  expect(existsSync(home)).toBe(false);
});

test.each([SHOP, "https://example.com/Acme/shop/", "ssh://git@example.com:2222/acme/shop.git"])(
  "%s has one spelling",
  (url) => {
    expect(normaliseRemote(url)).toBe("example.com/acme/shop");
  },
);

const MOVED = "git@example.com:new-owner/shop.git";

test("a checkout takes its project to a new address and back, and the address that it left starts afresh", () => {
  const { idOf } = machine();
  const source = repository();
  const folder = clone(source, SHOP);
  const id = idOf(folder);
  expect([MOVED, SHOP, MOVED].map((url) => idOf(withRemote(folder, url)))).toEqual([id, id, id]);
  expect(idOf(clone(source, MOVED))).toBe(id);
  expect(idOf(clone(source, SHOP))).not.toBe(id);
});

test("a fork that is renamed keeps its project, which other clones of its upstream still share", () => {
  const { idOf } = machine();
  const source = repository();
  const folder = clone(source, SHOP);
  const id = idOf(folder);
  git(folder, "remote", "add", "upstream", SHOP);
  expect(["git@example.com:me/shop.git", MOVED].map((url) => idOf(withRemote(folder, url)))).toEqual([id, id]);
  expect(idOf(clone(source, SHOP))).toBe(id);
});

test("a project that began before its first commit is not taken by another repository in its old place", () => {
  const { idOf } = machine();
  const folder = newPath();
  const begin = (url) => {
    mkdirSync(folder);
    git(folder, "init");
    return idOf(withRemote(folder, url));
  };
  const id = begin(SHOP);
  git(folder, "commit", "--allow-empty", "-m", "First");
  expect(idOf(folder)).toBe(id);
  const moved = move(folder);
  expect(begin("git@example.com:other/blog.git")).not.toBe(id);
  expect(idOf(moved)).toBe(id);
});

test("a clone that leaves its template keeps its rules, and from then on shares nothing with the other clones", () => {
  const template = repository();
  const box = sandbox({ project: clone(template) });
  const other = clone(template);
  const contents = (folder) =>
    box
      .json("memory", "list", "--project", folder)
      .map(({ content }) => content)
      .sort();
  box.json("teach", "Before.", "--refuse", "git push --force");
  expect(contents(other)).toEqual(["Before."]);
  withRemote(box.project, SHOP);
  expect(box.json("lessons", "check", "git push --force").how).toBe("refuse");
  box.json("memory", "add", "The shop's own.");
  box.json("memory", "add", "The template's own.", "--project", other);
  expect(contents(box.project)).toEqual(["Before.", "The shop's own."]);
  expect(contents(other)).toEqual(["Before.", "The template's own."]);
});

test("a sibling from the same template, cloned into a deleted checkout's place, does not take its project", () => {
  const { idOf } = machine();
  const template = repository();
  const [shop, blog] = [clone(template), clone(template)];
  const folder = clone(shop);
  const id = idOf(folder);
  rmSync(folder, { recursive: true });
  git(blog, "clone", blog, folder);
  expect(idOf(folder)).not.toBe(id);
  expect(idOf(clone(shop))).toBe(id);
});
