import { expect, test } from "bun:test";
import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { normaliseRemote } from "../../src/store/git.ts";
import { Projects } from "../../src/store/projects.ts";
import { filesIn, git, repository, tempFolder } from "../support/sandbox.ts";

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
