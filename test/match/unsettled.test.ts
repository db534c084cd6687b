import { expect, test } from "bun:test";
import { pendingCall } from "../../src/match/call.ts";
import { placeAt } from "../../src/match/examples.ts";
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
