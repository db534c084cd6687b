import { expect, test } from "bun:test";
import { sandbox } from "../support/sandbox.ts";
import { edit, fails, shell } from "./calls.ts";
import { liveEngine } from "./live.ts";

const OUTPUT = "Error: Cannot find module './generated'\nRequire stack:\n- /project/src/schema.js";
const BUILD = fails("npm run build", OUTPUT);
const ADVICE = "Run npm run codegen first";
const teach = (box, error = "module './generated'", ...more) => box.json("teach", ADVICE, "--error", error, ...more);

function hints(box, ...calls) {
  using live = liveEngine({ box });
  return live.feed(crypto.randomUUID(), ...calls);
}

function issue(box, command) {
  using live = liveEngine({ box });
  const action = { kind: "shell", command };
  const session = { id: "s", root: "/project" };
  return live.engine.handle({
    type: "start",
    at: Date.now(),
    call: "c",
    tool: "bash",
    action,
    cwd: "/project",
    session,
  });
}

test("a text answers an error that has not been seen yet, whatever its case and line breaks, and no other", () => {
  const box = sandbox();
  expect(teach(box, "'./generated'  REQUIRE stack")).toMatchObject({
    id: expect.any(String),
    op: expect.any(String),
    matches: 0,
  });
  expect(hints(box, BUILD)).toEqual([expect.stringContaining(ADVICE)]);
  expect(hints(box, fails("npm run build", "Error: Cannot find module './other'"), shell("cat log", OUTPUT))).toEqual(
    [],
  );
  expect(box.json("digest", "--subagent").text).toContain(ADVICE);
});

test("a text is found behind a pipe", () => {
  const box = sandbox();
  teach(box, "schema is out of date");
  expect(hints(box, shell("./gen.sh 2>&1 | tail -5", "error: the schema is out of date"))).toHaveLength(1);
});

test("it counts past failures, by text and by fingerprint", () => {
  const box = sandbox();
  hints(box, BUILD, BUILD, BUILD, BUILD, BUILD, fails("./deploy.sh", "Error: STAGE is not set"));
  const { fingerprint } = box.json("errors", "--all").find(({ count }) => count === 5);
  expect(teach(box, "Require stack").matches).toBe(5);
  box.json("memory", "undo");
  const { id, matches } = teach(box, fingerprint.slice(0, 8));
  expect(matches).toBe(5);
  expect(box.json("errors", "show", fingerprint).lesson.id).toBe(id);
  expect(hints(box, BUILD)).toHaveLength(1);
});

test.each([
  [[ADVICE, "--error", "error"], 1, "too short"],
  [[ADVICE, "--error", "Command failed with exit code 1"], 1, "too short"],
  [[ADVICE, "--error", "0123456789ab"], 1, "no error with the fingerprint"],
  [[" ", "--error", "Require stack"], 1, "advice is empty"],
  [[ADVICE], 2, "either"],
  [["--replace", "npm i"], 2, "either"],
  [["--replace", "npm i && npm test", "--with", "pnpm i"], 1, "one command"],
  [["--replace", "npm i", "--with", "npm i"], 1, "the same"],
  [["--replace", "git push", "--with", "git push --force"], 1, "cannot be a rewrite"],
])("teach %j is refused", (args, status, said) => {
  const box = sandbox();
  expect(box.run(["teach", ...args])).toMatchObject({ status, stderr: expect.stringContaining(said) });
  expect(box.json("memory", "list", "--state", "all")).toEqual([]);
});

test("an agent's shell cannot teach, and the agent's tool only proposes", () => {
  const box = sandbox();
  expect(box.run(["teach", ADVICE, "--error", "Require stack"], { env: { HARDWON_AGENT: "1" } }).status).toBe(1);
  using live = liveEngine({ box });
  live.feed("s", BUILD);
  const input = { content: ADVICE, error: "Require stack" };
  live.engine.handle({
    type: "tool",
    at: Date.now(),
    name: "memory_remember",
    input,
    session: { id: "s", root: "/project" },
  });
  expect(live.feed("t", BUILD)).toEqual([]);
  live.approveAll();
  expect(live.feed("u", BUILD)).toEqual([expect.stringContaining(ADVICE)]);
});

test.each([
  ["worked", [shell("npm run codegen"), shell("npm run build")]],
  ["failed", [shell("npm run codegen"), BUILD]],
  ["ignored", [edit("src/schema.js"), shell("npm run build")]],
])("a taught lesson has the outcome %s", (outcome, calls) => {
  const box = sandbox();
  const { id } = teach(box);
  hints(box, BUILD, ...calls);
  expect(box.json("memory", "show", id).counters[outcome]).toBe(1);
});

test("teaching about the same error again supersedes, and an edit narrows", () => {
  const box = sandbox();
  const first = teach(box);
  const { id, replaced } = box.json("teach", "Run make gen", "--error", "module './generated'");
  expect(replaced).toBe(first.id);
  box.json("memory", "edit", id, "--program", "npm", "--words", "build", "--reason", "only there");
  expect(hints(box, fails("npm test", OUTPUT), fails("yarn build", OUTPUT))).toEqual([]);
  expect(hints(box, BUILD)).toEqual([expect.stringContaining("make gen")]);
});

test("a replacement rewrites a command that never failed, in every project if it is global", () => {
  const box = sandbox();
  const { id } = box.json("teach", "--replace", "npm install", "--with", "pnpm install", "--global");
  expect(box.json("memory", "show", id).delivery).toBe("rewrite");
  const other = sandbox({ home: box.home });
  expect(issue(other, "cd web && npm install zod").rewrite).toBe("cd web && pnpm install zod");
  expect(issue(other, "npm test").rewrite).toBeUndefined();
});

test("a text goes to the team with its lesson", () => {
  const box = sandbox();
  box.json("memory", "share", teach(box).id);
  const mate = sandbox({ project: box.project });
  mate.json("memory", "approve", mate.json("memory", "list", "--state", "proposed")[0].id);
  expect(hints(mate, BUILD)).toHaveLength(1);
});
