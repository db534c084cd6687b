import { expect, test } from "bun:test";
import { join } from "node:path";
import { permits, rulesIn, withoutMark } from "../../src/hosts/codex/rules.ts";
import { tempFolder, writeFiles } from "../support/sandbox.ts";

const rulesOf = (source) =>
  rulesIn({ CODEX_HOME: writeFiles(tempFolder(), { "rules/a.rules": source }) }, tempFolder());
const isRestricted = (rules, line) => !permits(rules, line, undefined, true);

const RULES = `# Don't push (ever): decision = "forbidden"
prefix_rule(pattern=["npm", "test"], decision="allow")
prefix_rule(pattern = ["make"])
prefix_rule(
    pattern = ['git', ["push", "pull",],],  # both
    decision = 'prompt',
    justification = "ask (first) # please",
    match = [["git", "push"], "git pull"],
)
prefix_rule(decision = "forbidden", pattern = ["./deploy.sh"])
`;

test.each([
  ["git push origin", true],
  ["npm test && git pull", true],
  ["/usr/bin/git 'push'", true],
  ["bash -lc 'cd x; ./deploy.sh'", true],
  ["make && rm -rf build", true],
  ["git status", false],
  ["git pushy", false],
  ["npm test", false],
  ["make && rm build.log", false],
])("`%s` stays as typed: %p", (line, expected) => {
  for (const saved of [RULES, `\ufeff${RULES.replaceAll("\n", "\r\n")}`])
    expect(isRestricted(rulesOf(saved), line)).toBe(expected);
});

test.each([
  'for name in ["a", "b"]:\n    prefix_rule(pattern = [name], decision = "forbidden")',
  'NO = "forbidden"\nprefix_rule(pattern = ["a"], decision = NO)',
  'prefix_rule(["a"], "prompt")',
  'prefix_rule(pattern = "a b".split(" "))',
  'prefix_rule(pattern = "a b".split(" "), decision = "prompt")',
  'prefix_rule(pattern = ["a"] + MORE, decision = "prompt")',
])("a rule that takes running Starlark to read keeps every command as typed: %s", (source) => {
  expect(isRestricted(rulesOf(source), "ls")).toBe(true);
});

test("the rules are the user's and those of every .codex folder above the session", () => {
  const forbid = (word) => `prefix_rule(pattern = ["${word}"], decision = "forbidden")`;
  const CODEX_HOME = writeFiles(tempFolder(), { "rules/a.rules": forbid("own"), "rules/b.bak": forbid("old") });
  const project = writeFiles(tempFolder(), { ".codex/rules/team.rules": forbid("team") });
  expect(rulesIn({ CODEX_HOME }, join(project, "site")).map(({ pattern }) => pattern)).toEqual([[["own"]], [["team"]]]);
});

test.each([
  ["npm test", "CI=1 npm test", false],
  ["npm test", "npm test && ./seed.sh", false],
  ["npm t", "npm test", false],
  ["make *.o", "make '*.o'", false],
  ["git fetch", "git pull", false],
  ["npm test", "make test", true],
  ["./seed.sh", "CI=1 ./seed.sh", true],
])("in the sandbox, `%s` may become `%s`: %p", (typed, rewritten, expected) => {
  expect(permits(rulesOf(RULES), typed, rewritten, false)).toBe(expected);
});

test("`# as typed` is taken off only a plain line that a rule restricts", () => {
  const lines = ["git push # as typed", "npm test # as typed", "git push 'a # as typed\n'", "git push"];
  expect(lines.map((line) => withoutMark(line, () => rulesOf(RULES)))).toEqual([
    "git push",
    undefined,
    undefined,
    undefined,
  ]);
});
