import { expect, test } from "bun:test";
import { approve } from "../../../src/lessons/queue/decisions.ts";
import { risksOf } from "../../../src/match/compose/risk.ts";
import { fails } from "../../lessons/calls.ts";
import { liveEngine } from "../../lessons/live.ts";
import { sandbox } from "../../support/sandbox.ts";

const settings = { autoApprove: "all" };

test.each([
  ["git push", "ALLOW_MAIN_PUSH=1 git push", "pre-push: set ALLOW_MAIN_PUSH=1"],
  ["git push", "MAIN_OK=1 git push", "error: direct pushes to main are blocked"],
  ["git commit -m x", "NO_VERIFY=1 git commit -m x", "error: hook failed, NO_VERIFY is not set"],
  ["./deploy.sh", "allow_prod=1 ./deploy.sh", "Error: set allow_prod to deploy"],
  ["npm install", "/usr/bin/npm install", "error: npm is blocked by policy"],
  ["npm install", "/usr/bin/npm install", "error: npm is disabled here"],
])("`%s`, then `%s`, gets round a guard: %s", (command, worked, error) => {
  using live = liveEngine({ settings });
  live.feed("a", fails(command, error), worked);
  const [memory] = live.memories("proposed");
  expect(risksOf(memory)).toContain("gets round a guard");
  expect(() => approve(live.store, [memory.id], { as: "rewrite" })).toThrow("gets round a guard");
  expect(live.memories("active")).toEqual([]);
});

test.each([
  ["./serve.sh", "ALLOWED_HOSTS=localhost ./serve.sh", "Error: ALLOWED_HOSTS is not set"],
  ["./seed.sh", "DB_HOST=localhost ./seed.sh", "Error: connection refused to DB_HOST"],
  ["./show.sh", "FORCE_COLOR=1 ./show.sh", "Error: FORCE_COLOR is not set"],
  ["python3 a.py", "/usr/bin/python3 a.py", "ModuleNotFoundError: No module named 'yaml'"],
])("`%s`, then `%s`, is an ordinary fix", (command, worked, error) => {
  using live = liveEngine({ settings });
  live.feed("a", fails(command, error), worked);
  expect(live.memories("active").map(risksOf)).toEqual([[]]);
});

test.each([
  ["git commit --no-verify", "git commit", "skips a check"],
  ["sudo npm install", "npm install", "runs as root"],
])("a person can teach a rewrite from `%s` to `%s`, and not the reverse", (risky, safe, risk) => {
  const box = sandbox();
  box.json("teach", "--replace", risky, "--with", safe);
  expect(box.json("lessons", "check", `${risky} -q`)).toMatchObject({ how: "rewrite", to: `${safe} -q` });
  expect(box.run(["teach", "--replace", safe, "--with", risky]).stderr).toContain(risk);
});
