import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { join } from "node:path";
import { lookAt } from "../../src/hosts/look/index.ts";
import { failedCall } from "../../src/match/examples.ts";
import { match } from "../../src/match/match.ts";
import { packLessons } from "../../src/match/packs/index.ts";
import { upgradedLesson } from "../../src/migrations/lesson-1.ts";
import { lacks } from "../support/programs.ts";
import { commit, git, repository, tempFolder, writeFiles } from "../support/sandbox.ts";

const candidates = packLessons()
  .filter(({ pack }) => pack === "git" || pack === "gh")
  .map(({ lesson }) => ({ lesson, granted: "hint" as const, source: "pack" as const, global: true, trust: 0 }));

const home = tempFolder();
const socket = join(home, "github.sock");
const [root, other] = [join(home, "shop"), join(home, "other")];
/** All that gh sends goes to the socket. */
const env = {
  PATH: process.env.PATH,
  HOME: home,
  TERM: "dumb",
  GH_TOKEN: "made-up",
  GH_REPO: "me/shop",
  GH_TELEMETRY: "false",
  GH_NO_UPDATE_NOTIFIER: "1",
};

beforeAll(() => {
  writeFiles(home, {
    ".config/gh/config.yml": `version: "1"\nhttp_unix_socket: ${socket}\n`,
    ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n",
  });
  repository({ ".gitignore": "dist\n", "cart.go": "" }, root);
  git(root, "branch", "-m", "master");
  git(home, "init", "--bare", "origin.git");
  git(root, "remote", "add", "origin", join(home, "origin.git"));
  git(root, "tag", "v1.2.0");
  git(root, "branch", "fix/prices");
  git(root, "switch", "-c", "topic");
  commit(root);
  git(root, "push", "origin", "master", "topic", "master:release");
  git(root, "worktree", "add", other, "master");
  writeFiles(root, { "dist/cart.js": "" });
});

/** Runs a line, and gives what it printed and what the packs say to that. */
async function hit(run: string, cwd = root) {
  const child = Bun.spawn(["bash", "-c", `exec 2>&1; ${run}`], { cwd, env });
  const [prints, exit] = await Promise.all([new Response(child.stdout).text(), child.exited]);
  const call = failedCall({ run, prints, exit }, { cwd, root });
  const facts = lookAt(root, () => ({}));
  return { prints, say: call && match(candidates, call, facts)[0]?.say };
}

async function answers(run: string, says: string) {
  expect(await hit(run)).toEqual({ prints: expect.any(String), say: expect.stringContaining(says) });
}

async function isSilent(run: string) {
  expect(await hit(run)).toEqual({ prints: expect.stringMatching(/\S/), say: undefined });
}

describe("git", () => {
  test.each([
    ["git log main..HEAD", "no `main`. This repository has `master`."],
    ["git log --oneline main..HEAD 2>&1 | head -5", "has `master`."],
    ["git diff main...HEAD -- cart.go", "has `master`."],
    ["git checkout main", "has `master`."],
    ["git switch main", "has `master`."],
    ["git merge main", "has `master`."],
    ["git merge-base main HEAD", "has `master`."],
    ["git branch new main", "has `master`."],
    ["git show main:cart.go", "has `master`."],
    ["git push origin main", "has `master`."],
    ["git pull origin main", "has `master`."],
    ["git rebase origin/main", "has `origin/master`."],
    ["git checkout -b new origin/main", "has `origin/master`."],
    ["git diff upstream/master", "has `origin/master`."],
    ["git diff 1.2.0", "has `v1.2.0`."],
    ["git switch prices", "has `fix/prices`."],
    ["git switch fix/pirces", "has `fix/prices`."],
    ["git log release~1..HEAD", "no local branch `release`, only `origin/release`."],
    ["git diff origin/fix/prices", "only the local `fix/prices`."],
    ["git log @{u}..HEAD", "`topic` tracks nothing, but `origin/topic` exists."],
    ["git switch master", "`master` stays with the worktree at"],
    ["git commit -- cart.go -m Cart", "as paths, `-m` too."],
    ["git show --no-stat", "Drop `--no-stat`."],
    ["git status --short --cached", "git diff --cached"],
    ["git rebase --continue --no-edit", "Drop `--no-edit`"],
    ["git commit --amend --allow-empty", "GIT_EDITOR=true"],
  ])("%s is answered", answers);

  test.each([
    "git log weather..HEAD",
    "git diff v1.2.1",
    "git diff HEAD~9",
    "git show 0123abc",
    "git rev-parse --verify main",
    "git log main..HEAD || false",
    "git checkout -- prices",
    "git push",
    "git pull",
    "git add dist",
    "git diff cart.go --stat",
  ])("%s gets no answer", isSilent);

  test("the look is into the repository that `-C` names", async () => {
    const { say } = await hit(`git -C ${repository()} log master`);
    expect(say).toContain("This repository has `main`.");
  });

  test("an approved `git-editor` of format 1 keeps its hint and its rewrite", () => {
    const { say } = packLessons().find(({ lesson }) => lesson.id === "git-editor").lesson;
    const call = {
      message: "",
      command: "git rebase --continue",
      dir: ".",
      excerpt: "",
      fault: "environment" as const,
    };
    const stored = { ...call, key: "k", fingerprint: "k", detector: 1, builtIn: "git-editor", changes: [] };
    const { form, hintOnly } = upgradedLesson(stored, say);
    expect(hintOnly).toBeUndefined();
    expect(form).toMatchObject({ after: { program: "git" }, becomes: expect.stringContaining("GIT_EDITOR=true") });
  });
});

describe.skipIf(lacks("gh"))("gh", () => {
  const asked: string[] = [];
  const refusal = (message: string) => Response.json({ errors: [{ message }] });
  const pullRequest = (number: number) => ({
    id: `PR_${number}`,
    number,
    state: "OPEN",
    baseRefName: "master",
    headRefName: "topic",
    headRepositoryOwner: { login: "me" },
    mergeStateStatus: number === 8 ? "BLOCKED" : "CLEAN",
  });

  async function github(request: Request): Promise<Response> {
    if (!request.url.endsWith("/graphql")) return Response.json({ message: "Not Found" }, { status: 404 });
    const { query, variables = {} } = await request.json();
    asked.push(query);
    if (query.includes("__type(")) return Response.json({ data: {} });
    if (query.includes("mergePullRequest")) return Response.json({ data: {} });
    if (query.includes("createPullRequest")) {
      const { baseRefName: base, headRefName: head } = variables.input;
      return refusal(
        `No commits between ${base} and ${head}, ${base === "master" ? "Head" : "Base"} ref must be a branch`,
      );
    }
    const number = variables.pr_number ?? variables.number;
    if (Object.values(variables).includes("classic"))
      return refusal("Projects (classic) is being deprecated in favor of the new Projects experience.");
    const shop = { id: "R_1", name: "shop", owner: { login: "me" }, defaultBranchRef: { name: "master" } };
    const found = { ...shop, viewerPermission: "WRITE", pullRequest: pullRequest(number), pullRequests: { nodes: [] } };
    return Response.json({ data: query.includes("repo_000") ? { repo_000: found } : { repository: found } });
  }

  let server: ReturnType<typeof Bun.serve>;
  beforeAll(() => {
    server = Bun.serve({ unix: socket, fetch: github });
    git(root, "remote", "add", "github", "https://github.com/me/shop.git");
    git(root, "config", `url.${join(home, "origin.git")}.pushInsteadOf`, "https://github.com/me/shop.git");
    git(root, "config", "protocol.https.allow", "never");
  });
  afterAll(() => server.stop(true));

  test.each([
    ["gh pr view 7 --json state,merged", "no field `merged`. Use `mergedAt`."],
    ["gh run list --json id", "Use `databaseId`."],
    ["gh pr view 7 --json reviewThreads", "pulls/NUMBER/comments"],
    ["gh pr diff 7 --stat", "has no `--stat`"],
    ["gh pr diff 7 -- cart.go", "takes no paths"],
    ["gh issue create --title Cart --json number", "Drop `--json`"],
    ["gh api pulls -R me/shop", "in its path"],
    ["gh api search/issues -f q=cart", "-X GET"],
    ["gh api repos/me/shop/pulls/comments/12/replies -f body=Done", "pulls/NUMBER/comments/ID/replies"],
    ["gh pr view 7 -R me/classic", "--json title"],
    ["gh pr edit 7 -R me/classic --title Cart", "-X PATCH"],
    ["gh pr merge 8 --squash", "Leave `--admin` to the user."],
    ["gh pr create --title Cart --body Cart --head topic --base cart", "no branch `cart`"],
    ["gh pr create --title Cart --body Cart --head cart --base master", "no branch `cart`"],
  ])("%s is answered", answers);

  test.each(["gh pr view 7 --json weather", "gh pr diff 7 --weather", "gh api -X GET search/issues -f q=cart"])(
    "%s gets no answer",
    isSilent,
  );

  test("gh has merged by the time that it fails to delete the branch", async () => {
    git(root, "worktree", "remove", other);
    commit(writeFiles(root, { "cart.go": "committed" }));
    writeFiles(root, { "cart.go": "not committed" });
    await answers("GH_REPO= gh pr merge 7 --squash --delete-branch", "is merged");
    expect(asked.join()).toContain("mergePullRequest");
  });
});
