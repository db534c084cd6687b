import { expect, test } from "bun:test";
import { isMechanical, rewritten } from "../../../src/lessons/prevent/rewrite.ts";

const place = { cwd: "/repo", root: "/repo" };
const prefix = (text) => ({ kind: "prefix", text });
const flag = (text) => ({ kind: "flag", text });
const drop = (text) => ({ kind: "drop", text });
const replace = (instead, text) => ({ kind: "replace", instead, text });
const quote = (instead, text) => ({ kind: "quote", instead, text });
const NVM = prefix(". nvm.sh && nvm use &&");
const PNPM = replace("npm install", "pnpm install");

// The program whose commands get the change, the change, the line, and what it becomes.
const CASES = [
  [
    "npm",
    prefix("CI=1"),
    "cd web &&  A=1 npm   test 2>&1 | tail # é",
    "cd web &&  CI=1 A=1 npm   test 2>&1 | tail # é",
  ],
  ["npm", prefix("CI=1"), "echo '😀'; npm test", "echo '😀'; CI=1 npm test"],
  ["npm", prefix("CI=1"), "CI=1 npm test"],
  ["npm", prefix("CI=1"), "CI=0 npm test"],
  ["npm", prefix("CI=1"), "export CI=0; npm test"],
  ["npm", prefix("CI=1"), "sudo npm test"],
  ["pytest", prefix("uv run"), "A=1 pytest -x", "A=1 uv run pytest -x"],
  ["pytest", prefix("uv run"), "timeout 9 python -m pytest", "timeout 9 uv run python -m pytest"],
  ["pytest", prefix("uv run"), "uv run pytest"],
  ["pytest", prefix("python -m"), "uv run pytest"],
  ["npm", NVM, "cd a && npm test | tail || echo no", "cd a && . nvm.sh && nvm use && npm test | tail || echo no"],
  ["npm", NVM, "if ! yes | npm ci; then :; fi", "if . nvm.sh && nvm use && ! yes | npm ci; then :; fi"],
  ["npm", NVM, "npm ci && npm test", ". nvm.sh && nvm use && npm ci && npm test"],
  ["npm", NVM, "source nvm.sh; npm ci", "source nvm.sh; nvm use && npm ci"],
  ["npm", NVM, "test -d x || npm ci"],
  ["npm", NVM, "npm start & kill $!"],
  ["npm", NVM, "(npm ls) | wc -l"],
  ["npm", NVM, "{ npm ls; } > out"],
  ["npm", NVM, "make; npm ls | report $?"],
  ["npm", prefix("./env.sh &&"), "./env.sh && npm ci"],
  ["npm", prefix("cd web &&"), "npm ci; ls"],
  ["python", replace("python", "python3"), "docker exec web python a.py"],
  ["npm", NVM, "set -e; npm test; deploy"],
  ["npm", prefix("a || b &&"), "npm test"],
  ["npm", prefix("$env:CI=1;"), "npm test"],
  ["npm", replace("CI=1", "export CI=1 &&"), "CI=1 npm test", "export CI=1 && npm test"],
  ["npm", flag("--run"), "npm test 2>&1", "npm test -- --run 2>&1"],
  ["npm", flag("--run"), "npm run unit -- a.ts", "npm run unit -- --run a.ts"],
  ["npm", flag("--run"), "npm test -- --run"],
  ["npm", flag("--silent"), "npm test"],
  ["npm", flag("--legacy-peer-deps"), "npm install x", "npm install --legacy-peer-deps x"],
  ["go", flag("-tags unit"), "go test ./...", "go test -tags unit ./..."],
  ["go", flag("-tags unit"), "go test -tags e2e ./..."],
  ["git", flag("--no-pager"), "git log", "git --no-pager log"],
  ["pytest", flag("--with x"), "uv run pytest"],
  ["node", flag("--no-warnings"), "node a.js"],
  ["npm", drop("timeout 30"), "A=1 timeout -k 1 90 npm test", "A=1 npm test"],
  ["npm", drop("timeout 30"), "timeout 5 \\\n  npm test", "npm test"],
  ["jest", drop("--pool=forks"), "jest --pool=threads a", "jest a"],
  ["jest", drop("--pool=forks"), "jest --pool threads a"],
  ["jest", drop("--pool forks"), "jest --pool threads a", "jest a"],
  ["head", drop("-q"), "head -n 5 -q>out"],
  ["cat", replace("-A", "-vet"), "ls | cat -A", "ls | cat -vet"],
  ["cat", replace("-A", "-vet"), "cat -- -A"],
  ["sed", replace("-i", "-i ''"), "sed -i '' s/a/b/ f"],
  ["python", replace("python", "python3"), "python x.py python", "python3 x.py python"],
  ["grep", quote("--include=*.ts", "'--include=*.ts'"), "grep -r a --include=*.ts", "grep -r a '--include=*.ts'"],
  ["*", PNPM, "npm install <<E\nnpm install\nE", "pnpm install <<E\nnpm install\nE"],
  ["*", PNPM, "echo npm install"],
  ["*", PNPM, "bash -c 'npm install'"],
  ["npm", PNPM, 'echo "$(npm install)"; a=$(npm install)'],
  ["npm", PNPM, "npm install; echo 'open"],
  ["npm", PNPM, "npm install | Select-Object -Last 3"],
  ["npm", PNPM, "$env:CI=1; npm install"],
  ["npm", PNPM, "npm install; npm ci"],
  ["npm", flag("--a; rm x"), "npm ci"],
  ["npm", flag("--a #"), "npm ci"],
].map(([program, change, line, result]) => ({ program, change, line, result }));

test.each(CASES)("$change.kind $change.text on $line gives $result", ({ program, change, line, result }) => {
  const changesFor = ({ argv }) => (program === "*" || argv[0] === program ? [change] : undefined);
  expect(rewritten(line, place, changesFor)).toBe(result);
});

test("each command is offered with the directory that it runs in", () => {
  const offered = [];
  rewritten("(cd web && npm test | tail); ls", place, ({ text, dir }) => void offered.push(`${dir}: ${text}`));
  expect(offered).toEqual([".: cd web", "web: npm test", "web: tail", ".: ls"]);
});

test("a change is mechanical only if it says exactly what to type", () => {
  expect([prefix("A=1"), flag("-x"), drop("-x"), PNPM, quote("a?", "'a?'")].every(isMechanical)).toBe(true);
  const vague = [{ ...PNPM, loose: true }, prefix("KEY=[REDACTED]"), flag("<files>"), { kind: "first", text: "make" }];
  expect(vague.filter(isMechanical)).toEqual([]);
});

test.each(
  [
    ["--with x", "uv run --with x pytest a", "uv run pytest b", "uv run --with x pytest b"],
    ["--with x", "uv run --with x pytest a", "pytest b", undefined],
    ["--silent", "npm test --silent", "npm test -- a", "npm test --silent -- a"],
    ["--silent", "npm test -- a --silent", "npm test >log", "npm test -- --silent >log"],
    ["--nocapture", "cargo test -- --nocapture", "cargo test a", "cargo test a -- --nocapture"],
    ["-f ci.yml", "docker compose -f ci.yml up", "docker compose up -d", "docker compose -f ci.yml up -d"],
    ["--system", "uv pip install a --system", "uv pip install b", "uv pip install --system b"],
    ["--rebase", "git -C a pull --rebase", "git -C b pull", "git -C b pull --rebase"],
    ["-tags unit", "go test -run A -tags unit", "go test -run B", "go test -tags unit -run B"],
    ["--no-warnings", "node --no-warnings a.js", "node b.js", "node --no-warnings b.js"],
    ["--ci", "node a.js --ci", "node b.js", undefined],
  ].map(([text, worked, line, result]) => ({ text, worked, line, result })),
)("$text goes where it stood in $worked: $line", ({ text, worked, line, result }) => {
  expect(rewritten(line, place, () => [flag(text)], worked)).toBe(result);
});
