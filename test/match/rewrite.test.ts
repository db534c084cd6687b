import { expect, test } from "bun:test";
import { pendingCall } from "../../src/match/call.ts";
import { placeAt } from "../../src/match/examples.ts";
import { stated } from "../../src/match/facts.ts";
import { matchOne } from "../../src/match/match.ts";
import { problemsOf } from "../../src/match/problems.ts";

const lessonOf = ([command, becomes, more = {}]) => ({ id: "one", say: "Do.", before: { command, ...more }, becomes });
const rewritten = (rule, line) => matchOne(lessonOf(rule), "rewrite", pendingCall(line, placeAt()), stated())?.to;

const prefix = (text, program = "npm") => [`${program} ...`, `${text} ${program} ...`];
const CI = prefix("CI=1");
const NVM = prefix(". nvm.sh && nvm use &&");
const PNPM = ["npm install ...", "pnpm install ..."];
const PYTHON = ["python ...", "python3 ..."];
const POOL = ["jest ... --pool=<pool> ...", "jest ... ..."];
const CAT = ["cat ... -A ...", "cat ... -vet ...", { unless: "cat ... -- ... -A ..." }];
const TAGS = ["go test ...", "go test -tags unit ...", { unless: "go test ... -tags ..." }];
const RUN = [
  ["npm test", "npm run <script> -- ..."],
  ["npm test -- --run", "npm run <script> -- --run ..."],
];

// A `command` and its `becomes`, the line, and what it becomes if the lesson acts.
const CASES = [
  [CI, "cd web &&  A=1 npm   test 2>&1 | tail # é", "cd web &&  CI=1 A=1 npm   test 2>&1 | tail # é"],
  [CI, "echo '😀'; npm test", "echo '😀'; CI=1 npm test"],
  [CI, "CI=1 npm test"],
  [CI, "CI=0 npm test"],
  [CI, "export CI=0; npm test"],
  [CI, "sudo npm test"],
  [CI, "timeout 9 npm test", "CI=1 timeout 9 npm test"],
  [prefix("uv run", "pytest"), "A=1 pytest -x", "A=1 uv run pytest -x"],
  [prefix("uv run", "python -m pytest"), "timeout 9 python -m pytest", "timeout 9 uv run python -m pytest"],
  [prefix("uv run", "pytest"), "uv run pytest"],
  [prefix("python -m", "pytest"), "uv run pytest"],
  [NVM, "cd a && npm test | tail || echo no", "cd a && . nvm.sh && nvm use && npm test | tail || echo no"],
  [NVM, "if ! yes | npm ci; then :; fi", "if . nvm.sh && nvm use && ! yes | npm ci; then :; fi"],
  [NVM, "npm ci && npm test", ". nvm.sh && nvm use && npm ci && npm test"],
  [NVM, "source nvm.sh; npm ci", "source nvm.sh; nvm use && npm ci"],
  [NVM, "test -d x || npm ci"],
  [NVM, "npm start & kill $!"],
  [NVM, "(npm ls) | wc -l"],
  [NVM, "{ npm ls; } > out"],
  [NVM, "make; npm ls | report $?"],
  [NVM, "set -e; npm test; deploy"],
  [prefix("./env.sh &&"), "./env.sh && npm ci"],
  [["CI=1 npm ...", "export CI=1 && npm ..."], "CI=1 npm test", "export CI=1 && npm test"],
  [RUN, "npm test 2>&1", "npm test -- --run 2>&1"],
  [RUN, "npm run unit -- a.ts", "npm run unit -- --run a.ts"],
  [RUN, "npm run unit -- --run a.ts"],
  [RUN, "npm test -- --run"],
  [["npm install ...", "npm install --legacy-peer-deps ..."], "npm install x", "npm install --legacy-peer-deps x"],
  [TAGS, "go test ./...", "go test -tags unit ./..."],
  [TAGS, "go test -tags e2e ./..."],
  [["git log ...", "git --no-pager log ..."], "git log", "git --no-pager log"],
  [["cargo test ...", "cargo test ... -- --nocapture"], "cargo test a >log", "cargo test a -- --nocapture >log"],
  [["timeout -k <kill> <limit> npm ...", "npm ..."], "A=1 timeout -k 1 90 npm test", "A=1 npm test"],
  [["timeout <limit> ...", "..."], "timeout 5 \\\n  npm test", "npm test"],
  [POOL, "jest --pool=threads a", "jest a"],
  [POOL, "jest --pool threads a"],
  [["jest ... --pool <pool> ...", "jest ... ..."], "jest --pool threads a", "jest a"],
  [["head ... -q ...", "head ... ..."], "head -n 5 -q>out"],
  [CAT, "ls | cat -A", "ls | cat -vet"],
  [CAT, "cat -- -A"],
  [["sed -i ...", "sed -i '' ..."], "sed -i '' s/a/b/ f"],
  [PYTHON, "python x.py python", "python3 x.py python"],
  [PYTHON, "docker exec web python a.py"],
  [["... --include=<glob> ...", "... '--include=<glob>' ..."], "grep a --include=*.ts", "grep a '--include=*.ts'"],
  [["cp <from> <to>", "rsync <from> <to>"], `cp "a b" 'c d'`, `rsync "a b" 'c d'`],
  [PNPM, "npm install <<E\nnpm install\nE", "pnpm install <<E\nnpm install\nE"],
  [PNPM, "echo npm install"],
  [PNPM, "bash -c 'npm install'"],
  [PNPM, 'echo "$(npm install)"; a=$(npm install)'],
  [PNPM, "npm install; echo 'open"],
  [PNPM, "npm install | Select-Object -Last 3"],
  [PNPM, "$env:CI=1; npm install"],
  [PNPM, "npm install; npm ci", "pnpm install; npm ci"],
  [[...PNPM, { dir: "web" }], "(cd web && npm install); npm install", "(cd web && pnpm install); npm install"],
].map(([rule, line, result]) => ({ rule, becomes: rule[1], line, result }));

test.each(CASES)("$becomes on $line gives $result", ({ rule, line, result }) => {
  expect([...problemsOf(lessonOf(rule))]).toEqual([]);
  expect(rewritten(rule, line)).toBe(result);
});

test.each([
  "cd web && npm ...",
  "a || b && npm ...",
  "$env:CI=1; npm ...",
  "npm ... --a; rm x",
  "npm ... --a #",
  "npm",
])("%s is refused as a `becomes`, since it would change more than the matched words", (becomes) =>
  expect([...problemsOf(lessonOf(["npm ...", becomes]))]).toMatchObject([{ path: ["becomes"] }]),
);
