import { expect, test } from "bun:test";
import { permits } from "../../src/hosts/claude-code/rules.ts";
import { tempFolder, writeFiles } from "../support/sandbox.ts";

test.each([
  ["npm publish", "npm publish", true],
  ["npm publish *", "npm publish", true],
  ["npm publish:*", "cd a && CI=1 timeout 5 npm  'publish' --tag x", true],
  ["git * main", "git push origin main", true],
  ["* --force", "echo $(git push --force)", true],
  ["./deploy.sh*", "true;./deploy.sh", true],
  ["rm *", "npm run confirm all", false],
  ["npm publish *", "pnpm publish", false],
  ["git * main", "git push origin maintenance", false],
])("the rule %p on %p: %p", (pattern, line, expected) => {
  const settings = JSON.stringify({ permissions: { deny: [`Bash(${pattern})`] } });
  const folder = writeFiles(tempFolder(), { ".claude/settings.json": settings });
  const sources = { env: { HOME: tempFolder() }, folders: [folder], commandLine: () => "claude" };
  expect(!permits(line, undefined, sources)).toBe(expected);
});

const DENY = '{"permissions": {"deny": ["Read(.env)", "Bash(npm publish *)"]}}';
function held(files, commandLine = "claude") {
  const folder = writeFiles(tempFolder(), files);
  const sources = { env: { HOME: `${folder}/home` }, folders: [folder], commandLine: () => commandLine };
  return ["npm publish", "npm test"].map((line) => !permits(line, undefined, sources));
}

test.each([
  ["the user's settings", { "home/.claude/settings.json": DENY }],
  ["the project's", { ".claude/settings.json": DENY.replace("deny", "ask") }],
  [
    "a file with a byte order mark, a comment and CRLF",
    { ".claude/settings.local.json": `\ufeff// mine\r\n${DENY}\r\n` },
  ],
  ["a file in UTF-16", { ".claude/settings.json": Buffer.from(`\ufeff${DENY}`, "utf16le") }],
  ["beside an empty file", { ".claude/settings.json": DENY, ".claude/settings.local.json": "" }],
  [
    "--disallowedTools",
    {},
    "claude\n--disallowedTools\nBash(git push --force)\nBash(npm publish *)\n--allowedTools\nBash(npm test)",
  ],
  ["the same from ps", {}, "claude --disallowed-tools=Edit,Bash(npm publish:*) --allowedTools Bash(npm test)"],
  ["--settings with a file", { "my rules.json": DENY }, "claude\n--settings\nmy rules.json\n-p\n1) go"],
  ["--settings with JSON", {}, `claude\n--settings\n${DENY}`],
])("a rule is found in %s", (_, files, commandLine = "claude") => {
  expect(held(files, commandLine)).toEqual([true, false]);
});

test("a rule for every command holds nothing back, and rules that cannot be read hold back everything", () => {
  expect(held({ ".claude/settings.json": '{"permissions": {"ask": ["Bash", "Bash(*)"]}}' })).toEqual([false, false]);
  expect(held({ ".claude/settings.json": '{"permissions": {' })).toEqual([true, true]);
  expect(held({}, "claude --settings gone.json")).toEqual([true, true]);
});

test.each([
  [["Bash(report:*)"], "report", "STAGE=dev report", false],
  [["Bash(report:*)"], "timeout 5 report", "STAGE=dev timeout 5 report", false],
  [["Bash(report:*)"], "report", "db-up && report", false],
  [["Bash(report:*)"], "report", "report $(db-up)", false],
  [["Bash(report:*)"], "report | tail", "report --all | tail", true],
  [["Bash(pnpm *)"], "npm install", "pnpm install", false],
  [["Bash(pnpm *)", "Bash(npm *)"], "cd web && npm install", "cd web && pnpm install", true],
  [["Bash"], "report", "STAGE=dev report", true],
  [["Bash", "Bash(report:*)"], "report", "STAGE=dev report", false, "auto"],
  [["Bash(report:*)"], "report", "STAGE=dev report", true, "bypassPermissions"],
  [[], "report", "STAGE=dev report", true],
  [[], "cat -A f", "cat -vet f", true],
  [[], "grep -r --include=*.ts a .", "grep -r '--include=*.ts' a .", true],
  [[], "cat f", "STAGE=dev cat f", false],
  [[], "sha256sum f", "shasum -a 256 f", false],
  [[], "nproc", "sysctl -n hw.ncpu", false],
  [[], "find . -name *.ts", "find . -name '*.ts'", false],
  [[], "cp a b", "gcp a b", false, "acceptEdits"],
])("allowing %j, `%s` may become `%s`: %p", (...[allow, typed, rewritten, expected, mode]) => {
  const folder = writeFiles(tempFolder(), { "home/.claude/settings.json": JSON.stringify({ permissions: { allow } }) });
  const sources = { env: { HOME: `${folder}/home` }, folders: [folder], commandLine: () => "claude", mode };
  expect(permits(typed, rewritten, sources)).toBe(expected);
});

test("an allow rule is found in a flag, and a project's is not relied on", () => {
  const folder = writeFiles(tempFolder(), { ".claude/settings.json": '{"permissions": {"allow": ["Bash"]}}' });
  const acts = (flags) =>
    permits("report", "A=1 report", { env: { HOME: tempFolder() }, folders: [folder], commandLine: () => flags });
  expect(["claude --allowedTools Bash(report)", "claude --allowedTools Edit,Bash"].map(acts)).toEqual([false, true]);
});
