import { expect, test } from "bun:test";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { fileSessions, rootAt } from "../../src/history/filing.ts";
import { Projects } from "../../src/store/projects.ts";
import { repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";
import { claudeCode, session } from "./sessions.ts";

function file(directories, store = join(tempFolder(), "store")) {
  const sessions = directories.map((directory) => ({ id: directory, directory, started: 1 }));
  return sessions.map(fileSessions(sessions, new Projects(store)));
}
const projectsOf = (filed) => new Set(filed.map(({ project }) => project.id)).size;

test.each([
  ["/gone/shop/.claude/worktrees/a", "/gone/shop/.claude/worktrees/b"],
  ["/gone/shop/.worktrees/1", "/gone/shop/.worktrees/me/fix"],
  ["/Users/x/conductor/workspaces/shop/oslo", "/Users/x/conductor/workspaces/shop/lima"],
  ["/Users/x/worktrees/shop/feat/a", "/Users/x/worktrees/shop/b"],
  ["/Users/x/.codex/worktrees/1a2b/shop", "/Users/x/.codex/worktrees/3c4d/shop"],
  ["C:\\gone\\shop\\.claude\\worktrees\\a", "C:\\gone\\shop\\.claude\\worktrees\\b"],
])("%s and %s are two checkouts of one project", (...roots) => {
  const filed = file(roots);
  expect([filed.map(({ root }) => root), projectsOf(filed), filed[0].project.name]).toEqual([roots, 1, "shop"]);
});

test("a workspace joins the checkout of its name, unless there are two", () => {
  const workspace = "/Users/x/conductor/workspaces/shop/oslo";
  expect(projectsOf(file([workspace, "/gone/shop"]))).toBe(1);
  expect(projectsOf(file([workspace, "/gone/shop", "/gone/work/shop"]))).toBe(3);
  expect(projectsOf(file([workspace, "/Users/x/conductor/workspaces/blog/oslo"]))).toBe(2);
});

test("a worktree's leftover folder is still its own checkout, in the repository's project", () => {
  const main = repository();
  const left = join(main, ".claude/worktrees/a");
  mkdirSync(join(left, "api"), { recursive: true });
  const filed = file([join(left, "api"), main]);
  expect([filed[0].root, projectsOf(filed)]).toEqual([left, 1]);
});

test("a session may enter a worktree and leave it", () => {
  const worktree = "/shop/.claude/worktrees/a";
  expect([rootAt(`${worktree}/api`, "/shop"), rootAt("/shop/api", worktree), rootAt("/tmp", worktree)]).toEqual([
    worktree,
    "/shop",
    worktree,
  ]);
});

test("a checkout that lies directly in ~/worktrees stays the root of its folders", () => {
  expect(rootAt("/home/x/worktrees/fix/api", "/home/x/worktrees/fix")).toBe("/home/x/worktrees/fix");
});

test("a draft from a deleted worktree does not name it", () => {
  const calls = [
    { command: "npm test", exit: 1, output: 'npm error Missing script: "test"' },
    { command: "cd backend && npm test", output: "2 passed" },
  ];
  const history = writeFiles(tempFolder(), {
    "a.jsonl": claudeCode(session("a", calls, { directory: "/gone/shop/.claude/worktrees/fix-login" })),
    "b.jsonl": claudeCode(session("b", [{ command: "ls" }])),
  });
  expect(sandbox().json("backtest", history).lessons).toMatchObject([
    { project: "shop", content: expect.stringContaining("`backend/`") },
  ]);
}, 30_000);
