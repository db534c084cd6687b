import { describe, expect, spyOn, test } from "bun:test";
import childProcess, { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { lookFromHere } from "../../src/hosts/look/here.ts";
import { propose } from "../../src/lessons/model/propose.ts";
import { parseProposed } from "../../src/lessons/write/files.ts";
import { Engine } from "../../src/runtime/engine.ts";
import { FACETS, projectForFacets } from "../support/facets.ts";
import { CHECKOUT, filesIn, repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const MANY = `export const reads = ["migrations/*"];
export const test = (call, files) => call.command === "migrate new" && files.list("migrations/*").length > 1;
`;
const rule = (needs = "{ facet: many.js }", more = "") =>
  `- { id: squash, say: Squash them first., before: { command: migrate ... }, if: ${needs}, do: refuse${more} }\n`;
const lessonFile = (yaml = rule(), source = MANY) =>
  join(writeFiles(tempFolder(), { "a.yaml": yaml, "many.js": source }), "a.yaml");
const withMigrations = () => sandbox({ project: repository({ "migrations/1": "", "migrations/2": "" }) });

/** One engine, as a host keeps it. */
function host(box, settings = {}) {
  const engine = new Engine(box.open({ hosted: true, settings }), "live");
  let at = Date.now();
  const handle = (event) =>
    engine.handle({ session: { id: "s", root: box.project }, at: ++at, look: lookFromHere(box.project), ...event });
  const call = (command, exit?) => ({
    call: `c${++at}`,
    tool: "bash",
    action: { kind: "shell", command, exit },
    cwd: box.project,
  });
  return {
    handle,
    start: (command) => handle({ type: "start", ...call(command) }),
    result: (command, output) =>
      handle({ type: "result", result: { ...call(command, 0), status: "done", output, started: at, ended: at } }),
    [Symbol.dispose]: () => engine.close(),
  };
}

/** Comes last in a test: to read an open index from this process drops its locks. */
const stored = (box) => JSON.stringify(filesIn(box.home));

test.each(["bun", "node"])("facets are contained on %s, from a hook's kind of bundle", (target) => {
  const [entry, folder] = [join(import.meta.dir, "facet-answers.ts"), join(tempFolder(), "bundle")];
  spawnSync(process.execPath, [join(CHECKOUT, "src/hosts/bundle/build.ts"), entry, target, `${folder}.draft`, folder]);
  const { stdout, stderr } = spawnSync(target, [join(folder, "bundle.cjs"), projectForFacets()], {
    input: JSON.stringify(FACETS.map(([, source]) => source)),
    encoding: "utf8",
  });
  expect(stderr).toBe("");
  expect(JSON.parse(stdout).map((answer, at) => [FACETS[at][0], answer])).toEqual(
    FACETS.map(([name, , wanted]) => [
      name,
      wanted instanceof RegExp ? { fault: expect.stringMatching(wanted) } : wanted,
    ]),
  );
});

describe("a refusal that needs a facet", () => {
  test("acts as it was added, is logged, and is replaced without a restart", () => {
    const [box, file] = [withMigrations(), lessonFile()];
    box.json("lessons", "add", file);
    using agent = host(box);
    expect(agent.start("ls && migrate new").isRefusal).toBe(true);
    expect(agent.start("migrate up")).toEqual({});
    writeFiles(join(file, ".."), { "many.js": "export const test = () => false;" });
    expect(box.json("lessons", "check", "migrate new").how).toBe("refuse");
    box.json("lessons", "add", file);
    expect(agent.start("migrate new")).toEqual({});
    expect(stored(box)).toMatch(/facet many\.js of [^:]+:true/);
  });

  test("does not act if the facet fails, also under `not`, with one warning and a line in status", () => {
    const box = withMigrations();
    box.json("lessons", "add", lessonFile(rule("{ not: { facet: many.js } }"), "export const test = () => a.b;"));
    using agent = host(box);
    const turn = () => [agent.start("migrate new"), agent.handle({ type: "idle" }).notices];
    expect(turn()).toMatchObject([{}, [{ level: "warning", text: expect.stringContaining("many.js") }]]);
    expect(turn()).toEqual([{}, []]);
    expect(box.run(["status"]).stdout).toContain("The facet many.js");
  });

  test("starts no sandbox without a facet, before approval, or while another fact does not hold", () => {
    const box = withMigrations();
    const spies = [spyOn(childProcess, "spawnSync"), spyOn(WebAssembly, "Module")];
    using agent = host(box);
    const sandboxes = () => {
      for (const spy of spies) spy.mockClear();
      agent.start("migrate new");
      return spies.flatMap((spy) => spy.mock.calls).length;
    };
    try {
      expect(sandboxes()).toBe(0);
      box.json("lessons", "propose", lessonFile());
      expect(sandboxes()).toBe(0);
      box.json("lessons", "add", lessonFile(rule("{ facet: many.js, not: { file: migrations/1 } }")));
      expect(sandboxes()).toBe(0);
      box.json("lessons", "add", lessonFile());
      expect(sandboxes()).toBe(1);
    } finally {
      for (const spy of spies) spy.mockRestore();
    }
  });
});

test("a proposed facet is shown whole, and a draft can bring none", () => {
  const box = withMigrations();
  box.configure({ autoApprove: "all" });
  const [{ memory, why }] = box.json("lessons", "propose", lessonFile());
  expect(why).toContain("waits for review");
  expect(box.run(["memory", "show", memory]).stdout).toContain('# export const reads = ["migrations/*"];');
  expect(box.json("lessons", "propose", lessonFile(rule(), `${MANY}// Other code`))[0].accepted).toBe(true);
  using store = box.open();
  const [drafted] = propose(store, parseProposed(rule(), "the answer"), { asked: "lessons", beside: () => MANY });
  expect(drafted).toMatchObject({ accepted: false, why: expect.stringContaining("only from a file") });
});

test("a facet is a plain file beside its lesson, and holds no secret", () => {
  const box = sandbox();
  const linked = lessonFile(rule("{ facet: link.js }"));
  symlinkSync("many.js", join(linked, "../link.js"));
  const problem = (file) => box.run(["lessons", "add", file]).stderr.replace(/\s+/g, " ");
  expect(problem(linked)).toContain("not a plain file");
  expect(problem(lessonFile(rule("{ facet: ../many.js }")))).toContain("with no folder");
  expect(problem(lessonFile(rule(), `const key = "ghp_${"a1B2c3".repeat(6)}";`))).toContain("a secret");
});

test("an example runs the facet on the files that it states", () => {
  const examples = `, examples: [{ run: migrate up }, { run: migrate new, files: { migrations/1: a, migrations/2: b } },
    { run: migrate new, files: { migrations/1: a }, acts: false }, { run: migrate new, files: {} }]`;
  const { stdout } = sandbox().run(["lessons", "test", lessonFile(rule(undefined, examples))]);
  expect(stdout).toContain("3 passed, 1 failed");
});

test("a shared facet reaches a teammate as a proposal, and so does its change", () => {
  const mine = withMigrations();
  mine.json("memory", "share", mine.json("lessons", "add", lessonFile()).memories[0]);
  expect(readFileSync(join(mine.project, ".hardwon/lessons/many.js"), "utf8")).toBe(MANY);
  const waiting = (box) =>
    box.json("memory", "list", "--state", "proposed").map(({ lesson }) => lesson.facets[0].source);
  expect(waiting(mine)).toEqual([]);
  const theirs = sandbox({ project: mine.project });
  expect(waiting(theirs)).toEqual([MANY]);
  expect(theirs.json("lessons", "check", "migrate new").how).toBe("none");
  writeFiles(mine.project, { ".hardwon/lessons/many.js": `${MANY}//` });
  expect(waiting(theirs)).toContain(`${MANY}//`);
});

test("`read` gives a declared gate its verdict and its error", () => {
  const box = sandbox();
  const read = `export const read = ({ output }) =>
    output.includes("nope") ? { verdict: "fail", error: output.split("nope ")[1] } : { verdict: "pass" };`;
  const yaml = "- { id: own, say: See the rulebook., after: { command: ./check ... }, if: { facet: many.js } }";
  box.json("lessons", "add", lessonFile(yaml, read));
  {
    using agent = host(box, { gates: [{ command: "./check", kind: "test" }] });
    expect(agent.result("./check", "hello\nnope rule 7 is unmet").text).toContain("See the rulebook.");
    agent.handle({ type: "batch" });
    const action = { kind: "edit", files: ["a.ts"] };
    const edit = { call: "e", tool: "edit", action, status: "done", output: "", cwd: box.project };
    agent.handle({ type: "result", result: { ...edit, started: Date.now() + 9, ended: Date.now() + 9 } });
    expect(agent.result("./check | tail", "fine").text).toBeUndefined();
  }
  expect(stored(box)).toMatch(/output_summary=\W*rule 7 is unmet/);
  expect(stored(box)).toContain("ev=t4_learning");
});
