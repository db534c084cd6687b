import { describe, expect, test } from "bun:test";
import { chmodSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { quickCli } from "../support/quick-cli.ts";
import { commit, filesIn, git, repository, tempFolder, writeFiles } from "../support/sandbox.ts";
import { EDITS, FILES, laboratory, RULE, TASK, treeOf } from "./support.ts";

/** Runs `hardwon improve` in a terminal, and types each answer once its question has been asked. */
async function inTerminal({ project, env }, args, answers, typedAhead = "") {
  let screen = "";
  const waiting = [...answers];
  const data = (terminal, bytes) => {
    screen += Buffer.from(bytes).toString();
    if (waiting.length > 0 && screen.split("[y/N]").length - 1 > answers.length - waiting.length)
      terminal.write(waiting.shift());
  };
  const options = { cwd: project, env: { ...env, NO_COLOR: "1" }, terminal: { cols: 200, data } };
  const child = Bun.spawn([process.execPath, quickCli(), "improve", ...args], options);
  child.terminal.write(typedAhead);
  const status = await child.exited;
  child.terminal.close();
  return { status, screen };
}

describe("the user's project", () => {
  test("a solver's branches, stashes, settings and pushes do not reach the repository", async () => {
    const shell =
      "git config user.name S; git config user.email s@example.com; git switch -c fix && ./generate.sh && git add . && git commit -m Fix && echo >> AGENTS.md && git stash; git push origin fix";
    const solver = ({ calls }) => (calls > 0 ? { say: "Finished." } : { shell });
    await using lab = laboratory({ roles: { solver } });
    const before = filesIn(lab.project);
    expect((await lab.state("probe", TASK)).baselines).toMatchObject([
      { diff: { files: 1 }, verifier: { verdict: "PASS" } },
    ]);
    expect(filesIn(lab.project)).toEqual(before);
  });

  test.each(["linked worktree", "shallow clone"])("from a subfolder of a %s, that checkout is probed", async (kind) => {
    const main = repository({ ...FILES, "src/a.txt": "" });
    commit(main);
    const project = join(tempFolder(), "other");
    if (kind === "shallow clone") git(main, "clone", "--depth=1", `file://${main}`, project);
    else git(main, "worktree", "add", "--detach", project);
    commit(writeFiles(project, { "AGENTS.md": RULE }));
    await using lab = laboratory({ project });
    const run = await lab.state("probe", TASK, "--project", join(project, "src"), "--verifier", "sh check.sh");
    expect(run).toMatchObject({ root: project, baselines: [{ verifier: { verdict: "PASS" } }] });
    expect(run.next).toStartWith(`hardwon improve start '${TASK}' --verifier 'sh check.sh' --project`);
  });

  test("briefs hold no secret, and a revert restores modes or else changes nothing", async () => {
    const token = ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].join("_");
    const script = ".agents/skills/old/scripts/login.sh";
    const editor = () => ({ edits: [...EDITS, { path: script, delete: true }] });
    const project = repository({ ...FILES, [script]: `login ${token}\n` });
    chmodSync(join(project, "AGENTS.md"), 0o666);
    await using lab = laboratory({ project, roles: { "editor of": editor, "editor who": editor } });
    const { adoption, folder } = await lab.state("start", TASK, "--yes");
    const briefs = JSON.stringify(filesIn(join(folder, "briefs")));
    expect([briefs.includes("login.sh"), briefs.includes(token)]).toEqual([true, false]);

    const adopted = treeOf(project);
    const kept = join(project, ".hardwon/library", adoption.entry, "previous/AGENTS.md");
    const revert = () => lab.improve("revert", adoption.entry, "--force");
    rmSync(kept);
    expect((await revert()).stderr).toContain("has lost previous/AGENTS.md");
    symlinkSync(join(project, "check.sh"), kept);
    expect((await revert()).stderr).toContain("symbolic link");
    expect(treeOf(project)).toEqual(adopted);
    rmSync(kept);
    await Bun.write(kept, FILES["AGENTS.md"]);
    await revert();
    expect([git(project, "status", "--porcelain"), statSync(join(project, "AGENTS.md")).mode & 0o777]).toEqual([
      "",
      0o666,
    ]);
  });

  test("in a terminal, only a yes that is typed after the question adopts", async () => {
    await using lab = laboratory();
    writeFiles(lab.project, { ".hardwon/config.json": '{"improve": {"verifier": "./check.sh"}}' });
    for (const answer of ["n\r", "\x03"]) {
      const { status, screen } = await inTerminal(lab, ["probe", TASK], [answer]);
      expect([status, screen]).toEqual([1, expect.stringContaining("you have not confirmed")]);
    }
    await inTerminal(lab, ["start", TASK], ["y\r", "\x03"]);
    const { id, outcome } = await lab.state("status");
    expect(outcome).toBe("pending");
    const decide = async (answer, typedAhead) => {
      const { screen } = await inTerminal(lab, ["adopt", "--run", id], [answer], typedAhead);
      return screen.match(/Run \S+: (\w+)/)?.[1];
    };
    expect([await decide("\x03"), await decide("n\r", "y\r"), await decide("y\r")]).toEqual([
      "pending",
      "declined",
      "adopted",
    ]);
    expect(readFileSync(join(lab.project, "AGENTS.md"), "utf8")).toContain(RULE);
  });
});
