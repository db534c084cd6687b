import { expect, test } from "bun:test";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseScenario, readScenario } from "../../src/history/scenario/format.ts";
import { replay, scenarioFiles } from "../../src/history/scenario/replay.ts";
import { CHECKOUT, sandbox, writeFiles } from "../support/sandbox.ts";

for (const file of scenarioFiles()) {
  const scenario = readScenario(file);
  test(`${basename(file)}: ${scenario.about}`, () => {
    const [first, second] = [replay(scenario, file), replay(scenario, file)];
    expect(first.faults).toEqual([]);
    expect(first.diff).toBe("");
    expect(second).toEqual(first);
  });
}

test("a mismatch prints a diff and fails, and --update mends the expectations but keeps comments", () => {
  const { project, run } = sandbox();
  const file = join(project, "flake.yaml");
  copyFileSync(join(CHECKOUT, "scenarios/flake.yaml"), file);
  const original = `# Seen on a slow machine.\n${readFileSync(file, "utf8")}`;
  writeFileSync(file, original.replace("fix=none warning", "fix=edit warning"));

  const { status, stdout } = run(["replay", file]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^ +-.*fix=edit/m);
  expect(stdout).toMatch(/^ +\+.*fix=none/m);

  expect(run(["replay", file, "--update"]).status).toBe(0);
  expect(readFileSync(file, "utf8")).toBe(original);
});

test("--update cannot overrule what must never appear", () => {
  const { project, run } = sandbox();
  const source = "about: x\nsteps:\n  - shell: make deploy\nnever:\n  stored: [make deploy]\n";
  writeFiles(project, { "a.yaml": source });
  const { status, stdout } = run(["replay", "a.yaml", "--update"]);
  expect([status, readFileSync(join(project, "a.yaml"), "utf8")]).toEqual([1, source]);
  expect(stdout).toContain("must never be stored");
});

test("a step that is not known is named", () => {
  expect(() => parseScenario("about: x\nsteps:\n  - turn\n  - shel: ls\n", "a.yaml")).toThrow(/a\.yaml.*step 2/);
});
