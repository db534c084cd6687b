import { expect, setDefaultTimeout, test } from "bun:test";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseScenario, readScenario } from "../../src/history/scenario/format.ts";
import { replay, scenarioFiles } from "../../src/history/scenario/replay.ts";
import { CHECKOUT, sandbox, writeFiles } from "../support/sandbox.ts";

setDefaultTimeout(60_000);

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

test.each([
  ["about: x\nsteps:\n  - turn\n  - shel: ls\n", "step 2 is not a known step"],
  ["about: x\nsteps:\n  - shell: ls\n    exit: one\n", "step 1 (shell, exit)"],
  ["about: x\nsteps:\n  - shell: ls\n    outpt: a\n", '"outpt"'],
  ["", 'it has no "about"'],
])("a mistake in a scenario is named: %j", (source, problem) => {
  expect(() => parseScenario(source, "a.yaml")).toThrow(problem);
});

test.each(["\r\n", "\r"])("a scenario reads the same with lines that end in %j", (end) => {
  const source = readFileSync(join(CHECKOUT, "scenarios/late-fix.yaml"), "utf8");
  expect(parseScenario(source.replaceAll("\n", end), "a.yaml")).toEqual(parseScenario(source, "a.yaml"));
});
