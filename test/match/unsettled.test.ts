import { expect, test } from "bun:test";
import { pendingCall } from "../../src/match/call.ts";
import { placeAt } from "../../src/match/examples.ts";
import { stated } from "../../src/match/facts.ts";
import { matchOne } from "../../src/match/match.ts";
import { factsAt } from "../../src/match/unsettled.ts";

const QUESTIONS = { variable: "STAGE", program: "tool", script: "lint", file: "a.lock", port: "5432", os: "linux" };
const ALL = "variable program script file port";

// A line, and the facts that a look before it cannot tell for its last command.
test.each([
  ["tool", ""],
  ["cd web && echo hi && tool", ""],
  ["set -e; export OTHER=1; tool", ""],
  ["export STAGE=test && tool", "variable"],
  ["STAGE=test; tool", "variable"],
  ["unset STAGE; tool", "variable"],
  ["declare -x STAGE=test; tool", "variable"],
  ["export PATH=bin:$PATH; tool", "program"],
  ["PATH=bin tool", "program"],
  ["source .env.staging && tool", "variable program"],
  [". .venv/bin/activate; tool", "variable program"],
  ["export $(cat .env) && tool", "variable program"],
  ["cd /elsewhere && tool", ALL],
  ["cd ../other && tool", ALL],
  ["cd ~/other && tool", ALL],
  ['cd "$DIR" && tool', ALL],
  ["sudo tool", ALL],
  ["docker exec web tool", ALL],
  ["./start.sh && tool", "port"],
  ["npm install && tool", "program port"],
  ["git checkout other && tool", "script file port"],
])("`%s` unsettles: %s", (line, unknown) => {
  const commands = pendingCall(line, placeAt(".")).sites.map(({ command }) => command);
  const facts = factsAt(commands.at(-1), commands.slice(0, -1), () => false);
  const open = Object.entries(QUESTIONS).filter(([kind, name]) => facts({ kind, name, dir: "." }) === undefined);
  expect(open.map(([kind]) => kind).join(" ")).toBe(unknown);
});

test.each(['eval "$(direnv export bash)"; tool', "conda activate app && tool", "nvm use && tool", "read STAGE; tool"])(
  "after `%s` a variable is not known",
  (line) => {
    const commands = pendingCall(line, placeAt(".")).sites.map(({ command }) => command);
    const facts = factsAt(commands.at(-1), commands.slice(0, -1), () => false);
    expect(facts({ kind: "variable", name: "STAGE", dir: "." })).toBeUndefined();
  },
);

test.each([
  ["tool | tail; tool --again; echo done", true],
  ["if true; then tool; fi", true],
  ["if tool --version; then echo there; else ./install.sh; fi", false],
  ["until tool; do sleep 1; done", false],
  ['tool() { other "$@"; }; tool down', false],
  ["tool && node seed.js", false],
])("a set-up is put in `%s`: %p", (line, isRewritten) => {
  const before = { command: "tool ...", test: "no-fallback" };
  const lesson = { id: "a", say: "a", before, becomes: "source .env && tool ..." };
  expect(Boolean(matchOne(lesson, "rewrite", pendingCall(line, placeAt(".")), stated()))).toBe(isRewritten);
});
