import { expect, test } from "bun:test";
import { read } from "./cases.ts";

const PASSED = "==== 2 passed in 0.10s ====\n";
const FAILED = "FAILED tests/test_a.py::test_tax - assert 2 == 3\n==== 1 failed, 1 passed in 0.10s ====\n";
const TYPE_ERROR = "src/a.ts(1,2): error TS2304: Cannot find name 'rate'.\n";
const banner = (script: string): string => `\n> shop@1.0.0 ${script}\n> some-tool\n\n`;

// The last column is the verdict of the line, then that of each step: Pass, Fail or ? for unknown.
test.each<[string, string, string, number | null, string]>([
  ["a chain that exits 0 passed throughout", "cd a && tsc && pytest", PASSED, 0, "P PPP"],
  ["steps before the failing one passed", "cd a && tsc && pytest", FAILED, 1, "F PPF"],
  ["steps after the failing one did not run", "tsc && pytest", TYPE_ERROR, 2, "F F?"],
  [
    "banners show how far a chain got",
    "npm run lint && npm test && npm run build",
    `${banner("lint")}${banner("test")}boom\n`,
    1,
    "F PF?",
  ],
  ["a chain without clues blames no step", "./a && ./b", "boom\n", 1, "F ??"],
  ["two runs of one runner get their own summaries", "pytest a; pytest b; true", FAILED + PASSED, 0, "F FPP"],
  ["a silent checker beside a failing runner passed", "tsc; pytest", FAILED, 1, "F PF"],
  [
    "a failed cd is not the gate's failure",
    "cd web && pytest",
    "bash: line 1: cd: web: No such file or directory\n",
    1,
    "F F?",
  ],
  ["a gate can pass before something else fails", "pytest && git push", `${PASSED}fatal: no remote\n`, 128, "F PF"],
  ["set -e makes a list a chain", "set -e\ntsc\npytest", PASSED, 0, "P PPP"],
  ["a saved status is followed", 'pytest >log 2>&1; rc=$?; echo "rc=$rc"', "rc=1\n", 0, "F FPP"],
  ["a status passed to exit is followed", "pytest >log 2>&1; rc=$?; exit $rc", "", 0, "P PPP"],
  ["the status of tail says nothing", 'pytest | tail -1; echo "exit $?"', "...\nexit 0\n", 0, "? ?P"],
  ["a branch shows its condition", "if pytest >/dev/null; then echo good; else echo bad; fi", "bad\n", 0, "F F?P"],
  ["a loop's exit code is only that of its last round", "for d in a b; do pytest $d >/dev/null; done", "", 0, "? ?"],
  ["a background run has not ended", "tsc &", "", 0, "? ?"],
  ["a grep that finds nothing hides the verdict", "pytest | grep FAILED", "", 1, "? ?"],
  ["a grep for successes proves nothing", "go test ./... | grep ok", "ok  \tshop/a\t0.1s\n", 0, "? ?"],
  ["a head that ends early proves nothing", "go test ./... | head -1", "ok  \tshop/a\t0.1s\n", 0, "? ?"],
  ["silence under timeout proves nothing", "timeout 5 tsc | tail", "", 0, "? ?"],
  ["passing tests may log errors", "pytest | tail", `Error: expected in this test\n${PASSED}`, 0, "P P"],
  ["a test script that only compiled has not passed", "npm test | head -3", "x\ny\n✓ built in 2s\n", 0, "? ?"],
  ["a later stage of a script can fail it", "npm test | tail", PASSED + TYPE_ERROR, 0, "F F"],
  ["a script's own summary is read", "./scripts/e2e.sh | tail -1", "Results: 9 passed, 1 failed\n", 0, "F F"],
  ["no tests is no pass", "go test ./...", "?   \tshop/a\t[no test files]\n", 0, "? ?"],
  [
    "a filter that selects nothing is no pass",
    "pnpm -F x build",
    'No projects matched the filters in "/a"\n',
    0,
    "? ?",
  ],
  ["an abort is no failure", "pytest", FAILED, null, "? ?"],
  ["a timeout is no failure", "timeout 5 pytest", "", 124, "? ?"],
  ["diff's 1 is an answer", "diff a b", "< error: x\n", 1, "? ?"],
  ["a test in a chain is an answer", "[ -f a ] && cat a", "", 1, "? ??"],
  ["grep's 2 is an error", "grep x a", "grep: a: No such file or directory\n", 2, "F F"],
  ["a pipe does not hide a missing program", "rg x | head", "zsh:1: command not found: rg\n", 0, "F F"],
  [
    "a semicolon does not hide a missing script",
    "npm run seed; ls",
    'npm error Missing script: "seed"\na\n',
    0,
    "F FP",
  ],
  ["a probe with a fallback is no failure", "rg x || grep x a", "bash: rg: command not found\nx\n", 0, "P FP"],
  ["a displayed log is no failure", "cat ci.log | tail", `bash: rg: command not found\n${FAILED}`, 0, "P ?"],
  [
    "a displayed log beside a program is no failure",
    "./serve; cat ci.log",
    'npm error Missing script: "x"\n',
    0,
    "P ?P",
  ],
  ["a displayed diff does not fail a gate", "tsc | tail; git diff", TYPE_ERROR, 0, "? ?P"],
])("%s", (_, command, output, exit, expected) => {
  const { verdict, steps, failure } = read(command, output, exit);
  const letters = [verdict, " ", ...steps.map((step) => step.verdict)].map((word) => word[0]?.replace("U", "?"));
  expect(letters.join("")).toBe(expected);
  expect(failure !== undefined).toBe(verdict === "FAIL");
});

test("steps hold what a lesson compares", () => {
  const { steps } = read(
    `. ~/.nvm/nvm.sh && (cd web && A=1 env B="x y" timeout 9 npx tsc -p . 2>&1 | tail); bash -c 'ls'`,
  );
  expect(steps.map(({ verdict: _, ...step }) => step)).toEqual([
    { text: ". ~/.nvm/nvm.sh", env: [], wrapper: [], argv: [".", "~/.nvm/nvm.sh"], dir: "." },
    { text: "cd web", env: [], wrapper: [], argv: ["cd", "web"], dir: "." },
    {
      text: 'A=1 env B="x y" timeout 9 npx tsc -p .',
      env: ["A=1", "B=x y"],
      wrapper: ["env", "timeout", "9", "npx"],
      argv: ["tsc", "-p", "."],
      dir: "web",
      layers: [1, 2, 1],
      quoted: [["B=x y", 'B="x y"']],
      heard: true,
    },
    { text: "ls", env: [], wrapper: ["bash", "-c"], argv: ["ls"], dir: "." },
  ]);
});

test.each([
  ["pytest", "==== 1 failed, 2 passed, 3 skipped in 0.10s ====", [2, 1, 3]],
  ["npm test", " Test Files  1 failed (1)\n      Tests  1 failed | 2 passed | 3 skipped (6)", [2, 1, 3]],
  ["python -m unittest", "Ran 6 tests in 0.1s\n\nFAILED (failures=1, skipped=3)", [2, 1, 3]],
  [
    "dotnet test",
    "Failed!  - Failed:     1, Passed:     2, Skipped:     3, Total:     6, Duration: 9 ms - a.dll",
    [2, 1, 3],
  ],
])("the counts of %s are read", (command, output, [passed, failed, skipped]) => {
  expect(read(command, output, 1).gates[0]?.counts).toEqual({ passed, failed, skipped } as never);
});

const gradle = (...tasks: string[]): string =>
  `${["compileTestJava NO-SOURCE", "testClasses UP-TO-DATE", ...tasks].map((task) => `> Task :${task}\n`).join("")}\nBUILD SUCCESSFUL in 41s\n`;

test.each([
  ["gradle test", gradle("test NO-SOURCE", "a:test NO-SOURCE"), "UNKNOWN"],
  ["./gradlew test | tail", gradle("test SKIPPED"), "UNKNOWN"],
  ["make test", gradle("test NO-SOURCE"), "UNKNOWN"],
  ["gradle test", gradle("test NO-SOURCE", "a:test"), "PASS"],
  ["gradle check", gradle("test NO-SOURCE", "integrationTest FROM-CACHE"), "PASS"],
  ["gradle build", gradle("test NO-SOURCE"), "PASS"],
])("Gradle's tests pass only if some project has any: %s %#", (command, output, verdict) => {
  expect<string>(read(command, output).verdict).toBe(verdict);
});
