import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Runs } from "../../src/improve/runs.ts";
import { startRun } from "../../src/improve/start.ts";
import { repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";
import { EDITS, FILES, MODEL, RULE, roleOf, TASK } from "./support.ts";

/** As opencode dies when two of it migrate one database. */
const CRASH = "printf 'Starting\\nError: Failed query: CREATE TABLE x\\nparams:\\n' >&2; exit 1";

/** Does the task only if the new rule is in its worktree. */
function solver({ cwd }) {
  if (readFileSync(join(cwd, "AGENTS.md"), "utf8").includes(RULE)) writeFiles(cwd, { "out.txt": "done\n" });
  return { say: "Finished." };
}

/**
 * A `Headless` whose program only saves its prompt and prints where, and whose reader answers that prompt from `roles`.
 * Its first `crashes` starts die without a word.
 */
function scriptedHost(roles, crashes) {
  const model = { ...MODEL, solver, ...roles };
  const folder = tempFolder();
  const host = {
    program: "scripted",
    path: "sh",
    promptFiles: [],
    starts: 0,
    prompts: [],
    command() {
      const file = join(folder, String(++host.starts));
      const script = host.starts <= crashes ? CRASH : 'cat > "$1"; printf "%s\\n" "$2"';
      return { args: ["-c", script, "sh", file, JSON.stringify(file)], env: {} };
    },
    reader: (cwd) => (file) => {
      const request = { cwd, text: readFileSync(file, "utf8") };
      host.prompts.push(request);
      const { say, error, edits } = model[roleOf(request)](request);
      return [error ? { type: "error", text: error } : { type: "text", text: say ?? JSON.stringify({ edits }) }];
    },
  };
  return host;
}

async function runWith({ roles = {}, crashes = 0, kind = "start", k = 1, verifier = "./check.sh" }) {
  using store = sandbox({ project: repository(FILES) }).open();
  const host = scriptedHost(roles, crashes);
  const lab = { store, runs: new Runs(store.project), onStage() {} };
  const request = { kind, k, task: TASK, domain: "shop", mode: "sequential", verifier, flags: [] };
  const run = await startRun(lab, { ...request, host });
  const asked = (role) => host.prompts.filter((one) => roleOf(one) === role).map(({ text }) => text);
  return { run, asked, starts: host.starts };
}

describe("a host that dies as it starts", () => {
  test("is started again, as the same solver run", async () => {
    const { run, starts } = await runWith({ kind: "probe", crashes: 1 });
    expect(run).toMatchObject({
      counts: { solver: 1 },
      baselines: [{ hostError: null, verifier: { verdict: "FAIL" } }],
    });
    expect(starts).toBe(2);
  });

  test("a second time ends the run with the cause", async () => {
    const { run, starts } = await runWith({ kind: "probe", crashes: 9 });
    expect(run.reason).toBe("scripted could not run the task: exit 1: Error: Failed query: CREATE TABLE x params:");
    expect(starts).toBe(2);
  });
});

test("a solver whose host reports an error is not started again", async () => {
  const { run, starts } = await runWith({ kind: "probe", roles: { solver: () => ({ error: "No API key" }) } });
  expect(run).toMatchObject({ outcome: "failed", reason: "scripted could not run the task: No API key" });
  expect(starts).toBe(1);
});

test("an invalid answer is retried once with the reason, and then falls back", async () => {
  function editor({ text }) {
    if (text.includes("working habits")) return { edits: [{ path: "tests/check.test.ts", content: "" }] };
    return text.includes("was refused") ? { edits: EDITS } : { say: "I would add a rule." };
  }
  const { run, asked } = await runWith({ roles: { "editor of": editor } });
  expect(run).toMatchObject({ outcome: "pending", counts: { editor: 3, solver: 4, retries: 2, fallbacks: 1 } });
  expect(run.candidates.slice(0, 2)).toMatchObject([
    { changed: [], fallback: expect.stringContaining("forbidden"), digest: { verifier: { verdict: "FAIL" } } },
    { changed: expect.arrayContaining(["AGENTS.md"]), fallback: undefined, digest: { verifier: { verdict: "PASS" } } },
  ]);
  expect(asked("editor of").at(-1)).toContain("Your last answer was refused: the answer holds no JSON object");
});

test("if the host fails for every editor, each falls back and there is nothing to adopt", async () => {
  const editor = () => ({ error: "Rate limit reached" });
  const { run } = await runWith({ roles: { "editor of": editor, "editor who": editor } });
  expect(run).toMatchObject({ outcome: "unchanged", counts: { editor: 3, retries: 3, fallbacks: 3 } });
  expect(run.candidates.map(({ fallback }) => fallback)).toEqual(Array(3).fill("the host failed (Rate limit reached)"));
});

test("if the judge fails twice, the first candidate is taken and that is recorded", async () => {
  const { run, asked } = await runWith({ k: 2, roles: { judge: () => ({ say: '{"winner": "Z"}' }) } });
  expect(run.selection).toMatchObject({ label: "composed-1", by: "fallback" });
  expect(asked("judge")).toHaveLength(2);
});

test.each([".venv/bin/pytest", ". .venv/bin/activate && pytest"])(
  "a verifier that cannot start ends the run after one probe: %s",
  async (verifier) => {
    const { run, starts } = await runWith({ verifier, k: 2 });
    expect(run).toMatchObject({ outcome: "failed", reason: expect.stringMatching(/could not start.*\.venv/) });
    expect(starts).toBe(1);
  },
);

test("with no verifier the whole loop runs, and no probe is called a pass", async () => {
  const { run } = await runWith({ verifier: "" });
  expect(run).toMatchObject({ outcome: "pending", baselines: [{ verifier: { verdict: "UNKNOWN" } }] });
});
