import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { git, tempFolder, writeFiles } from "../support/sandbox.ts";
import { laboratory, processesOf, TASK, worktreesOf } from "./support.ts";

/** A run whose solver is in the middle of a long command, with a detached one beside it. */
async function busyRun(settings = {}) {
  const flag = join(tempFolder(), "started");
  const solver = ({ calls }) =>
    calls > 0 ? { shell: `setsid sleep 300 & echo > ${flag}; sleep 300` } : { shell: "echo first" };
  const lab = laboratory({ roles: { solver }, settings });
  const { child, ended } = lab.begin("start", TASK, "--json");
  while (!existsSync(flag) && child.exitCode === null) await Bun.sleep(50);
  return { ...lab, child, ended };
}

function expectNothingLeft(lab, run) {
  expect([
    processesOf(run),
    worktreesOf(lab.project),
    existsSync(run.scratch),
    git(lab.project, "status", "--porcelain"),
  ]).toEqual([0, 1, false, ""]);
}

describe.skipIf(process.platform !== "linux")("a run's limits", () => {
  test("a second run is refused, `watch` shows the first, and `stop` ends it", async () => {
    await using lab = await busyRun();
    expect(await lab.improve("probe", TASK)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Another improve run"),
    });
    const watched = await lab.state("watch", "--once");
    expect(watched).toMatchObject({
      outcome: "running",
      stage: "probe",
      output: { "solve-baseline-1": [expect.stringContaining("echo first")] },
    });
    expect([watched.usd > 0, processesOf(watched) > 2]).toEqual([true, true]);
    const run = await lab.state("stop");
    expect([run.outcome, (await lab.ended).status]).toEqual(["stopped", 1]);
    expectNothingLeft(lab, run);
  });

  test("Ctrl-C ends the children", async () => {
    await using lab = await busyRun();
    lab.child.kill("SIGINT");
    const run = JSON.parse((await lab.ended).stdout);
    expect(run).toMatchObject({ outcome: "stopped", reason: "it was interrupted" });
    expectNothingLeft(lab, run);
  });

  test("a killed run shows as orphaned, and `stop` clears it away", async () => {
    await using lab = await busyRun();
    lab.child.kill("SIGKILL");
    await lab.child.exited;
    expect(await lab.state("status")).toMatchObject({ outcome: "orphaned", next: "hardwon improve stop" });
    const run = await lab.state("stop");
    expect(run).toMatchObject({ outcome: "stopped", reason: "its process died" });
    expectNothingLeft(lab, run);
  });

  test.each([
    ["stopped", "it was asked to stop"],
    ["killed", "its process died"],
  ])("a reflection shows as running, and when it is %s the adoption stands", async (how, error) => {
    const reflecting = () => ({ shell: "sleep 300" });
    await using lab = laboratory({ roles: { reflecting } });
    const { child, ended } = lab.begin("start", TASK, "--yes");
    while (lab.asked("reflecting").length === 0 && child.exitCode === null) await Bun.sleep(50);
    expect(await lab.state("watch", "--once")).toMatchObject({ outcome: "running", stage: "reflect" });
    if (how === "killed") child.kill("SIGKILL");
    const run = await lab.state("stop");
    await ended;
    expect(run).toMatchObject({ outcome: "adopted", reflection: { error }, active: [] });
    expect([processesOf(run), existsSync(run.scratch)]).toEqual([0, false]);
  });

  test.each(["stageMinutes", "runMinutes"])("%s ends a run that takes too long", async (setting) => {
    await using lab = await busyRun({ [setting]: 0.06 });
    const run = JSON.parse((await lab.ended).stdout);
    expect(run).toMatchObject({ outcome: "capped", reason: expect.stringContaining(setting) });
    expectNothingLeft(lab, run);
  });

  test("children that tell their cost only at the end share maxUsd between them", async () => {
    await using lab = laboratory({ settings: { maxUsd: 1 } });
    // Like Claude Code on an endless task, it spends all that it is allowed.
    const claude = `#!/bin/sh
while [ $# -gt 0 ] && [ "$1" != --max-budget-usd ]; do shift; done
echo "$2" >> "$0.allowed"
while [ "$(wc -l < "$0.allowed")" -lt 2 ]; do sleep 0.1; done
echo '{"type":"result","subtype":"error_max_budget_usd","is_error":true,"total_cost_usd":'"$2}"
`.replace("wc", Bun.which("wc"));
    writeFiles(lab.env.PATH, { claude });
    const run = await lab.state("probe", TASK, "--k", "2", "--host", "claude-code");
    expect(run).toMatchObject({ outcome: "capped", reason: expect.stringContaining("maxUsd") });
    expect(readFileSync(join(lab.env.PATH, "claude.allowed"), "utf8")).toBe("0.5\n0.5\n");
  });

  test("maxUsd ends a solver that would go on spending", async () => {
    const solver = () => ({ shell: "sleep 0.2", usd: 0.45 });
    await using lab = laboratory({ roles: { solver }, settings: { maxUsd: 1 } });
    const run = await lab.state("start", TASK, "--yes");
    expect(run).toMatchObject({
      outcome: "capped",
      reason: expect.stringContaining("maxUsd"),
      counts: { editor: 0 },
    });
    expect(run.usd).toBeWithin(1, 2);
    expectNothingLeft(lab, run);
  });
});
