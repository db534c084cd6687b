import { expect, test } from "bun:test";
import { forEveryProject } from "../../src/memory/moving.ts";
import { sandbox } from "../support/sandbox.ts";
import { absent, fails, play } from "./calls.ts";
import { liveEngine } from "./live.ts";

const PYTHON = [absent("python tool.py"), "python3 tool.py"];
const STAGE = [fails("./deploy.sh", "Error: STAGE is not set"), "STAGE=1 ./deploy.sh"];
const waiting = (box) => box.json("memory", "list", "--state", "proposed");

function feed(box, calls) {
  using live = liveEngine({ box });
  return live.feed(crypto.randomUUID(), ...calls);
}

test.each([
  [true, PYTHON],
  [true, [fails("gh pr view 1 --colour", "unknown flag: --colour"), "gh pr view 1"]],
  [false, STAGE],
  [false, [absent("pytest"), "uv run pytest"]],
  [false, [fails("npm run tests", 'npm error Missing script: "tests"'), "npm run test"]],
])("whether a wall is the machine's is %p for %j", (expected, calls) => {
  expect(play(calls).drafts[0].body.lesson.belongsTo === "machine").toBe(expected);
});

test("--global keeps the id, answers in another project, and undoes as one, in its own project only", () => {
  const box = sandbox();
  const other = sandbox({ home: box.home });
  feed(box, PYTHON);
  const [{ id }] = waiting(box);
  expect(box.run(["memory", "show", id]).stdout).toContain(`approve ${id} --as rewrite --global`);
  const done = box.json("memory", "approve", id, "--global");
  expect(done).toMatchObject({ id, action: "approve" });
  expect(box.json("memory", "list", "--state", "all")).toMatchObject([{ id, global: true, state: "active" }]);
  expect(feed(other, PYTHON)).toHaveLength(1);
  expect(waiting(other)).toEqual([]);
  expect(other.run(["memory", "undo", done.op]).stderr).toContain("in that project");
  box.json("memory", "undo", done.op);
  expect(box.json("memory", "list", "--state", "all")).toMatchObject([{ id, global: false, state: "proposed" }]);
  expect(other.json("memory", "list")).toEqual([]);
});

test("a rewrite is previewed, and loses its directory when an edit makes it global", () => {
  const box = sandbox();
  feed(box, STAGE);
  const [{ id }] = waiting(box);
  expect(box.run(["memory", "approve", id, "--as", "stop"]).stderr).toContain("fails quickly");
  expect(box.run(["memory", "approve", id, "other", "--as", "rewrite"]).stderr).toContain("one lesson at a time");
  expect(box.run(["memory", "approve", id, "--as", "rewrite"]).stdout).toContain("→ STAGE=1 ./deploy.sh");
  expect(box.json("memory", "show", id).lesson.form.before.dir).toBe(".");
  const edited = box.json("memory", "edit", id, "--global", "--reason", "everywhere");
  const shown = box.json("memory", "show", edited.id);
  expect([shown.global, shown.delivery, shown.lesson.form.before.dir]).toEqual([true, "rewrite", undefined]);
  const hint = box.json("memory", "edit", edited.id, "--as", "hint", "--reason", "quieter");
  expect(box.json("memory", "list")).toMatchObject([{ id: hint.id, delivery: "hint" }]);
});

test("a global lesson's conditions name no place", () => {
  const places = { package: "api", dir: "!api", path: "src/*" };
  const after = { error: ["0123456789ab", "missing file …"], program: "go", words: ["./api", "-v"], ...places };
  const { form } = forEveryProject({ lesson: { form: { after } } }).lesson;
  expect(form.after).toEqual({ error: "0123456789ab", program: "go", words: ["-v"] });
});

test("the machine's wall is offered once for all projects, and a project's own in each", () => {
  const first = sandbox();
  const boxes = [first, sandbox({ home: first.home }), sandbox({ home: first.home })];
  for (const box of boxes) for (const calls of [PYTHON, STAGE]) feed(box, calls);
  const queues = boxes.map(waiting);
  expect(queues.map((queue) => queue.map(({ global }) => global).sort())).toEqual(Array(3).fill([false, true]));
  expect(new Set(queues.flat().map(({ id }) => id)).size).toBe(4);
});

test("a project's snapshot does not bring back a second copy of what has become global", () => {
  const box = sandbox();
  feed(box, PYTHON);
  const [{ id }] = waiting(box);
  box.json("memory", "snapshot", "before");
  box.json("memory", "approve", id, "--global");
  box.json("memory", "restore", "before");
  expect(box.json("memory", "list", "--state", "all")).toMatchObject([{ id, global: true }]);
});
