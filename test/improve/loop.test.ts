import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { commit, filesIn, git, tempFolder, writeFiles } from "../support/sandbox.ts";
import { expectPending, FILES, laboratory, RULE, SKILL, TASK, treeOf } from "./support.ts";

describe("the loop", () => {
  test("k = 1 runs to pending, adopts, reflects, and reverts to a byte-identical tree", async () => {
    await using lab = laboratory();
    const { project, improve, state, json } = lab;
    const original = treeOf(project);
    const started = await improve("start", TASK, "--domain", "shop");
    expect(started.stdout).toMatch(
      /\+Generated files[\s\S]*all\.sh, in full[\s\S]*Always-on characters: 18 before[\s\S]*verifier +FAIL +PASS/,
    );
    expect(started.stdout.match(/^Next: .*/gm)).toEqual([expect.stringContaining("improve adopt")]);
    expectPending(await state("status"), original);

    expect((await improve("adopt")).status).toBe(1);
    const { adoption } = await state("adopt", "--yes");
    expect(readFileSync(join(project, "AGENTS.md"), "utf8")).toBe(`${FILES["AGENTS.md"]}\n${RULE}\n`);
    expect(statSync(join(project, SKILL, "scripts/all.sh")).mode & 0o100).toBeTruthy();
    expect(json("memory", "list", "--state", "proposed")).toMatchObject([
      { scope: "shop", content: expect.stringContaining("Run the generator.") },
    ]);
    expect(filesIn(join(project, ".hardwon/library"))).toMatchObject({
      "INDEX.md": expect.stringContaining(adoption.entry),
      "shop/EXPERIENCE.md": expect.stringContaining("## A generated file is missing"),
      [`${adoption.entry}/previous/AGENTS.md`]: FILES["AGENTS.md"],
    });

    expect(await improve("revert", adoption.entry)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("dirty"),
    });
    expect((await improve("revert", adoption.entry, "--force")).status).toBe(0);
    expect([treeOf(project), git(project, "status", "--porcelain"), existsSync(join(project, ".agents"))]).toEqual([
      original,
      "",
      false,
    ]);
  });

  test("k = 2 selects among anonymous candidates, with R = 8 and P = 6, and any of them can be adopted", async () => {
    await using lab = laboratory();
    const run = await lab.state("start", TASK, "--k", "2");
    expect(run).toMatchObject({
      outcome: "pending",
      check: { R: 8, P: 6, ok: true },
      selection: { by: "judge", reason: "Fewer calls." },
    });
    const [{ text }] = lab.asked("judge");
    expect(text).toMatch(/Run A:[\s\S]*Run B:[\s\S]*\+done/);
    expect(text).not.toMatch(/composed-|Generated files come|Both agree/);
    expect((await lab.state("adopt", "domain-1", "--yes")).adoption.label).toBe("domain-1");
  });

  test("an earlier lesson goes into the brief with its date, and one with the same cue supersedes it", async () => {
    await using lab = laboratory();
    const first = await lab.state("start", TASK, "--yes");
    expect((await lab.improve("start", TASK)).stderr).toContain("dirty");
    commit(lab.project);
    await lab.state("revert", first.adoption.entry);
    commit(lab.project);
    lab.model.reflecting = () => ({
      say: '{"cue": "a generated file is MISSING", "lesson": "Generate first.", "evidence": "Again."}',
    });
    await lab.state("start", TASK, "--yes");
    expect(lab.asked("editor of").at(-1).text).toMatch(
      /Earlier lesson of \S+ \(\d{4}-\d\d-\d\d, unreviewed\): "A generated file is missing/,
    );
    expect(lab.json("memory", "list", "--state", "all").map(({ state }) => state)).toEqual(["proposed", "superseded"]);
    expect((await lab.state("library")).map(({ slug, reverted }) => [slug, Boolean(reverted)])).toEqual([
      ["make-the-check-pass", true],
      ["make-the-check-pass-2", false],
    ]);
  });

  test("adopting is refused in an agent's shell, and over a file that has changed since the run", async () => {
    await using lab = laboratory({ settings: { keepRuns: 1 } });
    const { id } = await lab.state("start", TASK);
    for (const _ of [1, 2]) await lab.state("probe", TASK);
    expect((await lab.state()).runs.map(({ outcome }) => outcome)).toEqual(["probed", "pending"]);
    expect(lab.run(["improve", "adopt", "--yes"], { env: { HARDWON_AGENT: "1" } }).stderr).toContain("agent's shell");
    commit(writeFiles(lab.project, { "AGENTS.md": "Mine." }));
    const before = treeOf(lab.project);
    expect((await lab.improve("adopt", "--run", id, "--yes")).stderr).toContain("AGENTS.md has changed");
    expect(treeOf(lab.project)).toEqual(before);
  });

  test.each(["dirty", "non-git"])("a %s project is probed in a copy, as it stands", async (kind) => {
    await using lab = laboratory({
      project: kind === "dirty" ? undefined : writeFiles(tempFolder(), FILES),
    });
    const before = filesIn(
      writeFiles(lab.project, {
        "AGENTS.md": RULE,
        "check.sh": `${FILES["check.sh"]}test -f new.txt\n`,
        "new.txt": "",
      }),
    );
    expect(await lab.state("probe", TASK)).toMatchObject({
      outcome: "probed",
      counts: { solver: 1, editor: 0 },
      baselines: [{ verifier: { verdict: "PASS" } }],
    });
    expect(treeOf(lab.project)).toEqual(
      Object.fromEntries(Object.entries(before).filter(([path]) => !path.startsWith(".git/"))),
    );
  });

  test("a brief that cannot fit is refused before any model is called", async () => {
    await using lab = laboratory();
    expect(await lab.improve("start", "word ".repeat(4000))).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/propose brief needs \d+ characters, and its budget is 16000/),
    });
    expect([lab.asked("solver"), (await lab.state()).runs]).toEqual([[], []]);
  });

  test("a repository's verifier is confirmed before the first run, and after any change", async () => {
    await using lab = laboratory();
    const declare = (verifier) =>
      writeFiles(lab.project, { ".hardwon/config.json": JSON.stringify({ improve: { verifier } }) });
    const statuses = [];
    for (const [verifier, ...flags] of [["true"], ["true", "--trust"], ["true"], ["false"]]) {
      declare(verifier);
      statuses.push((await lab.improve("probe", TASK, ...flags)).status);
    }
    expect(statuses).toEqual([1, 0, 0, 1]);
  });
});
