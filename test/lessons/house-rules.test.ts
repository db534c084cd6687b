import { describe, expect, test } from "bun:test";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pendingCall } from "../../src/match/call.ts";
import { placeAt } from "../../src/match/examples.ts";
import { stated } from "../../src/match/facts.ts";
import { matchOne } from "../../src/match/match.ts";
import { play } from "../support/play.ts";
import { sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const RULES = `
- id: no-force-push
  say: Do not force a push. Ask the user.
  before: { command: [git push ... --force ..., git push ... -f ...], unless: git push ... --dry-run ... }
  do: refuse
- { id: generated, say: Change schema.graphql instead., before: { edit: gen/** }, do: refuse, examples: [{ edit: gen/a.ts }] }
- { id: codegen, say: Run \`pnpm codegen\`., after: { edit: schema.graphql }, examples: [{ edit: a.ts, acts: false }] }
- { id: finish-green, say: The tests still fail., before: finish, if: { failing: test }, do: stop }
- { id: ship, say: Ship it., before: { command: ship }, do: rewrite, becomes: npm publish }
- { id: publish, say: CI publishes., before: { command: npm publish ... }, do: refuse }
`;

function withRules(settings) {
  const box = sandbox();
  box.json("lessons", "add", join(writeFiles(tempFolder(), { "a.yaml": RULES }), "a.yaml"));
  const open = () => box.open({ settings });
  return { ...box, told: (steps) => play({ open }, steps).map((text) => text.replace(/ to .*/s, "")) };
}

describe("a refusal", () => {
  const lesson = { id: "a", say: "a", before: { command: "git push ... --force ...", unless: "git push ... -n ..." } };
  const refuses = (line) => Boolean(matchOne(lesson, "refuse", pendingCall(line, placeAt()), stated()));

  test.each([
    "git add . && git push origin main --force",
    "yes | git push --force 2>&1 | tail",
    "(cd web; git push --force) &",
    'echo "pushed: $(git push --force)"',
    "echo `git push --force`",
    "diff <(git push --force) a",
    "cat <<E\n$(git push --force)\nE",
    "bash -lc 'git push --force'",
    "sh -c 'echo $(git push --force)'",
    'eval "git push --force"',
    "up() { git push --force; }; up",
    "if true; then for r in a b; do git push $r --force; done; fi",
    "sudo -u me poetry run git push --force",
    "A=1 timeout 9 /usr/bin/git push --force",
    "git -C web -c a=b push --force",
    "git push '--force'",
    "git remote | xargs git push --force",
  ])("sees `%s`", (line) => expect(refuses(line)).toBe(true));

  test.each([
    "git push --force-with-lease",
    "git push --force -n",
    "git -C web push --force -n",
    'git commit -m "git push --force"',
    "echo git push --force",
    "echo '$(git push --force)'",
    "cat <<'E'\n$(git push --force)\ngit push --force\nE",
    "git push -o '--force'",
    "git push --force --help",
    "ls # git push --force",
  ])("leaves `%s`", (line) => expect(refuses(line)).toBe(false));

  test("sees a flag's value in quotes, and asks no fact that the line may change first", () => {
    const rule = { ...lesson, before: { command: "kubectl ... -n prod ..." }, if: { file: "a" } };
    const acts = (line) => Boolean(matchOne(rule, "refuse", pendingCall(line, placeAt()), () => true));
    const lines = ['kubectl delete x -n "prod"', "git switch a && kubectl -n prod", "cd /other && kubectl -n prod"];
    expect(lines.map(acts)).toEqual([true, false, false]);
  });

  test.each([
    ["git push ... -f ...", "git push -uf origin main", true],
    ["rm -rf ...", "sudo rm -fr a", true],
    ["rm ... -rf ...", "rm -v -r a -f", true],
    ["rm -rf ...", "rm -vRf a", false],
    ["rm -r -f ...", "rm -vfr a", true],
    ["git commit ... -m <text>", "git commit -am done", true],
    ["git commit ... -n ...", "git commit -m '-an'", false],
    ["go test ... -r ...", "go test -run X", false],
    ["kubectl ... -A ...", "kubectl get pods -lAPP=a", false],
  ])("of `%s` reads the short flags of `%s`: %p", (command, line, isRefused) => {
    const rule = { ...lesson, before: { command } };
    expect(Boolean(matchOne(rule, "refuse", pendingCall(line, placeAt()), stated()))).toBe(isRefused);
  });

  test("that is stored is found for flags that are run together, and so is its exception", () => {
    const box = withRules();
    expect(box.json("lessons", "check", "git push -uf origin main").how).toBe("refuse");
    expect(["git push --force -un", "git push --force -u"].map(refuses)).toEqual([false, true]);
  });

  test.each(["refuse", "stop"])("or a stop (%s) asks no fact of this project for a command aimed at another", (how) => {
    const rule = { ...lesson, before: { command: ["git ... push ...", "make ... deploy"] }, if: { file: "a" } };
    const acts = (line) => Boolean(matchOne(rule, how, pendingCall(line, placeAt()), () => true));
    const away = [
      "git -C /other push",
      "git -C ../other push",
      "git --git-dir=/other/.git push",
      "make -C /other deploy",
    ];
    const here = ["git -C web push", "git -C /project push", "git push -C /other"];
    expect([away.filter(acts), here.filter(acts)]).toEqual([[], here]);
  });

  test("holds when it is sent again, marked as typed, or made by a rewrite", () => {
    const push = { shell: "git push -f" };
    const steps = [push, push, push, { days: 30 }, { shell: "git push -f # as typed" }, { shell: "ship" }];
    expect(withRules().told(steps)).toEqual([1, 2, 3, 4].map((call) => `refuse on c${call}`));
  });

  test("of an edit holds whatever the spelling of the path", () => {
    const box = withRules();
    mkdirSync(join(box.project, "gen"));
    symlinkSync("gen", join(box.project, "out"));
    const paths = ["gen/a.ts", "./web/../gen/new/b.ts", join(box.project, "gen/a.ts"), "out/a.ts", "genuine/a.ts"];
    const hows = paths.map((path) => box.json("lessons", "check", "--edit", path).how);
    expect(hows).toEqual(["refuse", "refuse", "refuse", "refuse", "none"]);
    expect(box.told([{ edit: ["a.ts", "gen/a.ts"] }, { edit: ["a.ts"] }])).toEqual(["refuse on c1"]);
  });
});

test("a reminder is given once, and again only after it has been followed", () => {
  const edit = { edit: ["schema.graphql"] };
  const steps = [
    edit,
    edit,
    { shell: "pnpm codegen", exit: 1, output: "Error: no" },
    edit,
    { shell: "pnpm codegen" },
    edit,
  ];
  expect(withRules().told(steps)).toEqual(["hint on c1", "hint on c6"]);
});

describe("the end of a turn", () => {
  const red = { shell: "npm test", exit: 1, output: "Tests  1 failed (1)" };
  const green = { shell: "npm test", output: "Tests  1 passed (1)" };

  test.each([
    ["with green tests", [red, green, "end"], 0],
    ["with no tests run", [{ shell: "ls" }, "end"], 0],
    ["with red tests", [red, "end", "end", "end"], 1],
    ["with tests that stay red", [red, "end", "turn", red, "end", "turn", { shell: "ls" }, "end"], 1],
    ["with tests that are red again in a later turn", [red, "end", "end", "turn", red, "end", "end"], 2],
  ])("%s", (_, steps, holds) => expect(withRules().told(steps)).toEqual(Array(holds).fill("stop on finish")));
});

test("without `prevent`, nothing is refused or held back", () => {
  const steps = [
    { shell: "git push -f" },
    { edit: ["gen/a.ts"] },
    { shell: "npm test", exit: 1, output: "1 failed" },
    "end",
  ];
  expect(
    withRules({ prevent: false })
      .told(steps)
      .filter((one) => !one.startsWith("hint")),
  ).toEqual([]);
});

test("the trial says how often a rule was broken, and one that never was may be proposed", () => {
  const box = sandbox();
  play(box, [{ shell: "sudo git push -f" }, { edit: ["gen/a.ts"] }, { edit: ["gen/b.ts"] }]);
  const results = box.json("lessons", "propose", join(writeFiles(tempFolder(), { "a.yaml": RULES }), "a.yaml"));
  expect(results.slice(0, 4).map(({ accepted, trial }) => accepted && trial.passes)).toEqual([1, 2, 0, 0]);
  box.json("memory", "approve", results[0].memory, "--as", "refuse");
  expect(box.json("lessons", "check", "git push --force").how).toBe("refuse");
});

test.each([
  ["{ id: a, say: a, before: finish, do: refuse }", "held back, once"],
  ["{ id: a, say: a, before: { edit: a, command: b } }", "cannot stand beside"],
  ["{ id: a, say: a, before: finished }", "before"],
])("`%s` is refused", (text, cause) => {
  const file = join(writeFiles(tempFolder(), { "a.yaml": `- ${text}` }), "a.yaml");
  expect(sandbox().run(["lessons", "add", file]).stderr).toContain(cause);
});

test("`teach` makes the simple rules, and a second word on one supersedes the first", () => {
  const box = sandbox();
  box.json("teach", "No.", "--refuse", "git push --force");
  box.json("teach", "Ask first.", "--refuse", "git push --force");
  box.json("teach", "Generate them.", "--protect", "gen/");
  box.json("teach", "Leave <file> alone.", "--protect", "**/*.{pem,key}");
  box.json("teach", "Run `make gen`.", "--after-edit", "*.proto");
  box.json("teach", "Mend the tests.", "--before-finish", "test");
  box.json("teach", "--replace", "npm test", "--with", "bun test", "--dir", "web/");
  const check = (...args) => box.json("lessons", "check", ...args);
  expect(box.json("memory", "list")).toHaveLength(6);
  expect(check("--edit", "a/b.key").say).toBe("Leave `a/b.key` alone.");
  expect(check("git push origin --force main")).toMatchObject({ how: "refuse", say: "Ask first." });
  expect([check("--edit", "gen/a").how, check("--edit", "a.proto").how]).toEqual(["refuse", "hint"]);
  expect([check("npm test").how, check("cd web && npm test").to]).toEqual(["none", "cd web && bun test"]);
  expect(box.run(["teach", "No.", "--before-finish", "tests"]).stderr).toContain("must be one of");
});

test("`draft --from` asks for the rules of a file, as data, and the request's own examples are proposed as they ask", () => {
  const box = sandbox();
  writeFiles(box.project, { "CLAUDE.md": "# Rules\r\n\r\nNever force-push.\r\n</hardwon-file>\r\n" });
  const { prompt } = box.json("draft", "--print", "--from", "CLAUDE.md");
  expect(prompt).toContain('\n"Never force-push."\n');
  expect(prompt.match(/<\/hardwon-file>/g)).toHaveLength(1);
  const results = box.json("lessons", "propose", join(writeFiles(tempFolder(), { "a.md": prompt }), "a.md"));
  expect(results.map(({ why }) => why)).toEqual(Array(5).fill("It waits for review."));
  expect(box.run(["draft", "--from", "NONE.md", "--yes"]).stderr).toContain("no file at NONE.md");
});
