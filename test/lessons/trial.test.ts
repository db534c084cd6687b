import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { Engine } from "../../src/runtime/engine.ts";
import { HOUR, opencode1, START, session } from "../history/sessions.ts";
import { dropDrafts, INVENTED_ERROR, INVENTED_FIX, QUOTA, TRUE, WALL } from "../support/drafting.ts";
import { play } from "../support/play.ts";
import { sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const UNSTRUCK = { ...INVENTED_ERROR, say: "Wait with `sleep 9`." };
const LESSONS = [TRUE, INVENTED_FIX, UNSTRUCK];

function project() {
  const box = sandbox();
  play(box, WALL);
  dropDrafts(box);
  return box;
}

function remember(box, settings = {}) {
  const engine = new Engine(box.open({ settings, hosted: true }), "live");
  const [session, at] = [{ id: "agent", root: box.project }, Date.now()];
  const action = { kind: "shell", command: "ls", exit: 0 } as const;
  const result = { call: "ls", tool: "bash", action, status: "done", output: "", started: at, ended: at } as const;
  engine.handle({ type: "result", result: { ...result, cwd: box.project }, session, at });
  for (const { say: content, after } of LESSONS)
    engine.handle({ type: "tool", name: "memory_remember", input: { content, error: after.output }, session, at });
  engine.close();
}

const share = (box) => writeFiles(box.project, { ".hardwon/lessons/team.yaml": JSON.stringify(LESSONS) });

test.each([
  ["the agent's", remember],
  ["a teammate's", share],
])("%s lessons are tried, ranked and marked, and none is turned away", (_, arrive) => {
  const box = project();
  arrive(box);
  const waiting = box.json("memory", "list", "--state", "proposed");
  expect(waiting.map(({ trial, warnings }) => [trial.answers, trial.fixRan, warnings.length])).toEqual([
    [1, true, 0],
    [1, false, 1],
    [0, false, 1],
  ]);
  const [first, second] = waiting.map(({ id }) => box.run(["memory", "show", id]).stdout);
  expect(first).toMatch(/answered 1 recorded failure.*Its fix was run/s);
  expect(second).toContain("never seen to run");
});

test("autoApprove takes only the agent's lesson whose fix ran, and no teammate's", () => {
  const [agent, team] = [project(), project()];
  remember(agent, { autoApprove: "all" });
  expect(agent.json("memory", "list").map(({ content }) => content)).toEqual([expect.stringContaining(TRUE.say)]);
  team.configure({ autoApprove: "all" });
  share(team);
  expect(team.json("memory", "list")).toEqual([]);
});

describe("backtest --lessons", () => {
  const failure = { command: "./ship.sh", output: QUOTA, exit: 1 };
  function answers(lesson) {
    const sessions = ["a", "b"].map((id, n) => [id, session(id, [failure, failure], { start: START + n * HOUR })]);
    const history = writeFiles(
      tempFolder(),
      Object.fromEntries(sessions.map(([id, one]) => [`${id}.json`, opencode1(one)])),
    );
    const file = join(writeFiles(tempFolder(), { "a.yaml": JSON.stringify([lesson]) }), "a.yaml");
    return sandbox().json("backtest", history, "--lessons", file).answers;
  }

  test.each([
    ["a-call0", ["b"]],
    ["b-call0", []],
    ["unknown", ["a", "b"]],
    [undefined, ["a", "b"]],
  ])("a lesson from %s answers in %j", (from, sessions) => {
    expect([...new Set(answers({ ...TRUE, from }).map(({ session }) => session))]).toEqual(sessions);
  });

  test("an answer names its lesson, and what a rewrite would have run", () => {
    const rewrite = { ...TRUE, before: { command: "./ship.sh" }, do: "rewrite", becomes: "POOL=8 ./ship.sh" };
    expect(answers(rewrite)[0]).toMatchObject({ how: "rewrite", lesson: "quota", to: "POOL=8 ./ship.sh" });
  });
});
