import { expect, test } from "bun:test";
import { absent, fails, inDir, play, shell } from "./calls.ts";
import { liveEngine } from "./live.ts";
import * as out from "./outputs.ts";

const noVariable = fails("./run.sh", "Error: DB_URL is not set");

test.each([
  ["a prefix", noVariable, ["DB_URL=local ./run.sh"]],
  ["another program", absent("docker-compose up -d"), ["docker compose up -d"]],
  [
    "a flag",
    fails("git pull --rebase", "error: cannot pull with rebase: You have unstaged changes."),
    ["git pull --rebase --autostash"],
  ],
  [
    "a dropped flag",
    fails("pytest --cov", "pytest: error: unrecognized arguments: --cov", 4),
    [shell("pytest", out.PYTEST_GREEN)],
  ],
  ["a directory", fails("npm test", out.noScript("test")), [inDir("web", "npm test")]],
  ["a command first", fails("npm test", "sh: 1: jest: not found", 127), ["npm ci", "npm test"]],
  ["a formatter", fails("npm run lint", out.PRETTIER_RED), ["npm run format", "npm run lint"]],
])("%s is hinted once approved, and following it counts as worked", (_, failure, fix) => {
  using live = liveEngine();
  expect(live.feed("a", failure, ...fix, failure)).toEqual([]);
  live.approveAll();
  expect(live.feed("b", failure, ...fix)).toHaveLength(1);
  expect(live.evidence("hint_outcome")).toMatchObject([{ sid: "b", result: "worked" }]);
});

test("a call that already does what the lesson says gets no hint", () => {
  using live = liveEngine();
  live.feed("a", noVariable, "DB_URL=local ./run.sh");
  live.approveAll();
  expect(live.feed("b", fails("DB_URL=local ./run.sh", "Error: DB_URL is not set"))).toEqual([]);
});

test("a fix that gets past the error to a failing test has worked", () => {
  using live = liveEngine();
  live.feed("a", absent("pytest"), shell("uv run pytest", out.PYTEST_GREEN));
  live.approveAll();
  live.feed("b", absent("pytest"), fails("uv run pytest", out.PYTEST_RED));
  expect(live.evidence("hint_outcome")).toMatchObject([{ result: "worked" }]);
});

test("a script's own error does not get the lesson of another script that says the same", () => {
  using live = liveEngine();
  live.feed("a", fails("./deploy.sh", "giving up"), "REGION=eu ./deploy.sh");
  live.approveAll();
  expect(live.feed("b", fails("./backup.sh", "giving up"))).toEqual([]);
  expect(live.feed("b", fails("./deploy.sh", "giving up"))).toHaveLength(1);
});

test("a lesson in the global journal answers in a project, and the project's own comes first", () => {
  using live = liveEngine();
  const [{ body }] = play([noVariable, "DB_URL=everywhere ./run.sh"]).drafts;
  live.store.memories.apply({ action: "import", bodies: [body], approve: true }, { actor: "person", global: true });
  expect(live.feed("a", noVariable)).toEqual([expect.stringContaining("DB_URL=everywhere")]);

  const [own] = play([noVariable, "DB_URL=here ./run.sh"]).drafts;
  live.store.memories.apply({ action: "add", body: own.body }, { actor: "person" });
  expect(live.feed("b", noVariable)).toEqual([expect.stringContaining("DB_URL=here")]);
});

test("a draft says which signals fired, and that a second session confirmed a held one", () => {
  using live = liveEngine();
  live.feed("a", noVariable, "DB_URL=local ./run.sh");
  expect(live.memories("proposed")[0].lesson.form.why).toContain("The error names what this change adds.");
  for (const session of ["b", "c"])
    live.feed(session, fails("npm test", out.JEST_RED), shell("TZ=UTC npm test", out.JEST_GREEN));
  expect(live.memories("proposed")[0].lesson.form.why.join(" ")).toMatch(/assertion.*second session/);
});
