import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileSessions } from "../../src/history/filing.ts";
import { hintText } from "../../src/prompt/hint.ts";
import { Projects } from "../../src/store/projects.ts";
import { TSC_RED } from "../lessons/outputs.ts";
import { filesIn, repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";
import { claudeCode, FAILURE, HOUR, LESSON, opencode1, pi, REPAIR, START, session, writeDatabase } from "./sessions.ts";

setDefaultTimeout(60_000);

const exported = (...sessions) =>
  writeFiles(tempFolder(), Object.fromEntries(sessions.map((one) => [`${one.id}.json`, opencode1(one)])));
const later = (hours) => ({ start: START + hours * HOUR });
const RED_EDIT_GREEN = [
  { command: "npx tsc", output: TSC_RED, exit: 2 },
  { edit: "src/money.ts" },
  { command: "npx tsc" },
];

function learner() {
  const box = sandbox();
  const learn = (...paths) => box.json("learn", ...paths, "--project", box.project);
  const drafts = () => box.json("memory", "list", "--state", "proposed").map(({ content }) => content);
  return { ...box, learn, drafts };
}

describe("learn", () => {
  test("with no path it finds both opencodes, pi and Claude Code, and changes none of their files", () => {
    const { user, project, run, json } = sandbox();
    const [a, b, c, d] = ["a", "b", "c", "d"].map((id, at) =>
      session(id, REPAIR, { directory: project, ...later(at) }),
    );
    writeDatabase(join(user, ".local/share/opencode/opencode.db"), [a], [b]);
    writeFiles(user, { ".pi/agent/sessions/shop/c.jsonl": pi(c), ".claude/projects/shop/d.jsonl": claudeCode(d) });
    const histories = () => [".local", ".pi", ".claude"].map((name) => filesIn(join(user, name)));
    const before = histories();

    const { status, stdout } = run(["learn"]);
    expect(status).toBe(0);
    expect(stdout).toContain("Read 4 sessions, 4 with something new: 8 calls, 4 failures, 1 new draft.");
    expect(stdout).toMatch(/4 +are answered by drafts that wait/);
    expect(json("report").repeats).toBe(3);
    expect(stdout).toContain(LESSON);
    expect(stdout.trim().split("\n").at(-1)).toContain("review");
    expect(json("evidence", "--ev", "t1_evidence").map(({ sid }) => sid)).toEqual(["a", "b", "c", "d"]);
    expect(histories()).toEqual(before);
  });

  test("it writes T4 evidence, and a second run adds nothing", () => {
    const { learn, json } = learner();
    const history = exported(session("a", [...RED_EDIT_GREEN, ...REPAIR]));
    expect(learn(history)).toMatchObject({ sessions: 1, calls: 5, failures: 2, proposals: 1, skipped: 0 });
    const evidence = json("evidence");
    expect(evidence.filter(({ ev }) => ev === "t4_learning")).toMatchObject([{ fix: "edit", fix_ref: "a-call1" }]);
    expect(learn(history)).toMatchObject({ sessions: 0, calls: 0, failures: 0, proposals: 0 });
    expect(json("evidence")).toEqual(evidence);
  });

  test("a session that has grown is picked up where it was left, with its failure still open", () => {
    const { learn, drafts } = learner();
    expect(learn(exported(session("a", [FAILURE])))).toMatchObject({ calls: 1, proposals: 0 });
    expect(learn(exported(session("a", REPAIR)))).toMatchObject({ calls: 1, failures: 0, proposals: 1 });
    expect(drafts()).toEqual([LESSON]);
  });

  test("what a fork copied is counted once, and a call id that a provider reuses is not", () => {
    const { learn } = learner();
    const original = session("a", REPAIR);
    const fork = session("fork", [...original.calls, { command: "ls" }], later(1));
    const reuser = session("other", [{ ...FAILURE, id: "a-call0" }], later(2));
    expect(learn(exported(original, fork, reuser))).toMatchObject({ sessions: 3, calls: 4, failures: 2 });
  });

  test("a hint in stored output is no part of the error, and earns no credit", () => {
    const { learn, json, home } = learner();
    const hinted = { ...FAILURE, output: `${FAILURE.output}\n\n${hintText("Error: set OTHER_THING first", 500)}` };
    learn(exported(session("a", [FAILURE]), session("b", [hinted, REPAIR[1]], later(1))));
    const evidence = json("evidence");
    expect(new Set(evidence.flatMap(({ fingerprint }) => fingerprint ?? [])).size).toBe(1);
    expect(evidence.filter(({ ev }) => ev.startsWith("hint"))).toEqual([]);
    expect(JSON.stringify(filesIn(home))).not.toContain("OTHER_THING");
  });

  test("a fix by editing is drafted once a second session needs it, which a subagent is not", () => {
    const { learn, drafts } = learner();
    const [first, subagent] = [
      session("a", RED_EDIT_GREEN),
      session("b", RED_EDIT_GREEN, { ...later(1), parent: "a" }),
    ];
    expect(learn(exported(first, subagent)).proposals).toBe(0);
    learn(exported(session("c", RED_EDIT_GREEN, later(2))));
    expect(drafts()).toEqual([expect.stringContaining("look at `src/money.ts`")]);
  });

  test("a damaged file is named and skipped, and the rest is learned", () => {
    const { run, project } = sandbox();
    const history = writeFiles(exported(session("a", REPAIR)), { "torn.json": '{"info": {"id": "ses_' });
    const { status, stdout, stderr } = run(["learn", history, "--project", project, "--json"]);
    expect([status, JSON.parse(stdout)]).toMatchObject([0, { sessions: 1, proposals: 1, skipped: 1 }]);
    expect(stderr).toContain("torn.json: it is not valid JSON");
    expect(run(["learn", join(history, "torn.json")]).status).toBe(1);
  });
});

describe("history whose directory is gone", () => {
  function file(...heads) {
    const sessions = heads.map(([directory, project], id) => ({ id: String(id), directory, project, started: 1 }));
    return sessions.map(fileSessions(sessions, new Projects(join(tempFolder(), "store"))));
  }

  test("goes by the host's project id, to the checkout that still exists", () => {
    const [gone, here, other] = file(["/gone/worktree", "p1"], [repository(), "p1"], ["/gone/other", "p2"]);
    expect(gone.project.id).toBe(here.project.id);
    expect(other.project.id).not.toBe(here.project.id);
  });

  test("without an id, goes to the shortest recorded directory above it", () => {
    const [inner, outer, namesake] = file(["/gone/shop/api/src"], ["/gone/shop"], ["/gone/work/shop"]);
    expect([inner.root, inner.project.id]).toEqual(["/gone/shop", outer.project.id]);
    expect(namesake.project.id).not.toBe(outer.project.id);
  });

  test("is not gathered by a session that ran in the home folder", () => {
    const filed = file(["/Users/nobody"], ["/Users/nobody/shop"], ["/Users/nobody/blog"]);
    expect(new Set(filed.map(({ project }) => project.id)).size).toBe(3);
  });
});

describe("backtest", () => {
  test("a lesson answers only the failures after it was learned, even in a session that began before", () => {
    const { json, home } = sandbox();
    const long = session("long", [FAILURE, { ...FAILURE, at: START + 3 * HOUR }]);
    const history = exported(session("z-after", [FAILURE], later(4)), long, session("a-fixer", REPAIR, later(2)));
    const report = json("backtest", history);
    expect(report).toMatchObject({ sessions: 3, failures: 4, hinted: 2, lessons: [{ content: LESSON, hints: 2 }] });
    const answer = {
      how: "rewrite",
      passed: false,
      content: LESSON,
      lesson: expect.any(String),
      to: "STAGE=dev ./migrate.sh",
    };
    expect(report.answers).toEqual([
      { session: "long", call: "long-call1", ...answer },
      { session: "z-after", call: "z-after-call0", ...answer },
    ]);
    expect(existsSync(home) ? readdirSync(home) : []).toEqual([]);
  });

  test("it neither reads nor changes the store, and says what its numbers are not", () => {
    const { learn, run, home, project } = learner();
    const history = exported(session("a", REPAIR), session("b", [FAILURE], later(1)));
    learn(history);
    const before = filesIn(home);
    const { stdout } = run(["backtest", history, "--project", project]);
    expect(stdout).toContain("1 of 2 failures in 2 sessions");
    expect(stdout).toContain("chances to help, not measured savings");
    expect(filesIn(home)).toEqual(before);
  });
});

test("replay --from gives a redacted scenario that replays, and overwrites no file", () => {
  const { run, project } = sandbox();
  const secret = { command: "DATABASE_URL=postgres://app:s3cr3tPassw0rd@db/app ./seed.sh", exit: 1 };
  const calls = [
    { ...secret, output: "Error: login as app with s3cr3tPassw0rd failed in /Users/maria/shop/seed.sh" },
    { command: "cat /Users/maria/notes.txt", output: "private notes" },
    ...REPAIR,
  ];
  const path = join(exported(session("a", calls, { directory: "/Users/maria/shop", parent: "ses_0" })), "a.json");
  expect(run(["replay", "--from", path, "report.yaml"]).status).toBe(0);
  const scenario = readFileSync(join(project, "report.yaml"), "utf8");
  expect(scenario).not.toMatch(/s3cr3t|maria|private notes/);
  expect(scenario).toContain("parent: root");
  expect(scenario).toContain("prefix it with `STAGE=dev`");
  expect(run(["replay", "report.yaml"]).stdout).toContain("1 passed, 0 failed");
  expect(run(["replay", "--from", path, "report.yaml"]).status).toBe(1);
});
