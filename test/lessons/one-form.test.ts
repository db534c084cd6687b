import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { answersCalls, showLesson } from "../../src/lessons/queue/review.ts";
import { stated } from "../../src/match/facts.ts";
import { purge } from "../../src/store/purge.ts";
import { lacks } from "../support/programs.ts";
import { quickCli } from "../support/quick-cli.ts";
import { CHECKOUT, filesIn, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";
import { absent, fails, resultOf, shell } from "./calls.ts";
import { liveEngine } from "./live.ts";

const PNPM = {
  id: "pnpm",
  say: "This project uses pnpm.",
  before: { command: "npm install ..." },
  do: "rewrite",
  becomes: "pnpm install ...",
  examples: [{ run: "npm install zod", becomes: "pnpm install zod" }],
};
const DATABASE = { id: "database", say: "Start the database.", after: { output: "/ECONNREFUSED \\S+:5432/" } };
const REFUSED = "Error: connect ECONNREFUSED 127.0.0.1:5432";
const migration = (variable) => [
  fails("./migrate.sh", `Error: ${variable.split("=")[0]} is not set`),
  `${variable} ./migrate.sh`,
];

const fileOf = (lessons) => join(writeFiles(tempFolder(), { "mine.yaml": stringify(lessons) }), "mine.yaml");
const check = (box, ...args) => box.json("lessons", "check", ...args);
const active = (box) => box.json("memory", "list").map(({ content }) => content);
const journalOf = (box) =>
  Object.entries(filesIn(box.home)).find(([name]) => /^projects.*journal.logfmt$/.test(name))[1];

function withLessons(...lessons) {
  const box = sandbox();
  box.json("lessons", "add", fileOf(lessons));
  return box;
}

/** Plays calls into a store, and approves what they draft. */
function drafted(calls, as = undefined, box = sandbox()) {
  using live = liveEngine({ box });
  live.feed("first", ...calls);
  const id = live.memories("proposed")[0]?.id;
  if (as) box.json("memory", "approve", id, "--as", as);
  return { box, id };
}

let made = 0;

/** Sends a command through the live engine as a host does. `outcome` gives the result of the line that ran. */
function run(box, command, outcome = shell, id = `s${made}`) {
  using live = liveEngine({ box });
  const [call, session, at] = [`r${made++}`, { id, root: "/project" }, Date.now() + 1000];
  const { action } = shell(command);
  const { rewrite, stop } = live.engine.handle({
    type: "start",
    call,
    tool: "bash",
    action,
    cwd: "/project",
    session,
    at,
    look: stated({ not: { program: "python", variable: ["STAGE", "TENANT"] } }),
  });
  if (stop) return { stop };
  const result = { ...resultOf(outcome(rewrite ?? command), 0), call, started: at, ended: at + 1 };
  return { ran: rewrite ?? command, text: live.engine.handle({ type: "result", result, session, at: at + 1 }).text };
}

test.each(["STAGE=dev", "STAGE=production"])("a rewrite whose words alone are edited to %s is a hint", (variable) => {
  const { box, id } = drafted(migration("STAGE=prod"), "rewrite");
  expect(run(box, "./migrate.sh").ran).toBe("STAGE=prod ./migrate.sh");
  const edit = box.json("memory", "edit", id, "--content", `Prefix it with \`${variable}\`.`, "--reason", "moved");
  expect(edit.note).toContain("gone back to being a hint");
  expect(run(box, "./migrate.sh", (line) => fails(line, "Error: STAGE is not set"))).toEqual({
    ran: "./migrate.sh",
    text: expect.stringContaining(variable),
  });
  expect(box.run(["memory", "approve", edit.id, "--as", "rewrite"]).stderr).toContain("its words were edited");
});

test("a rewrite that loses a value to a purge is a hint, and says so", () => {
  const { box, id } = drafted(migration("TENANT=acme-holdings"), "rewrite");
  box.json("purge", "acme-holdings", "--yes");
  expect(run(box, "./migrate.sh").ran).toBe("./migrate.sh");
  expect(box.json("memory", "show", id)).toMatchObject({ delivery: "hint", note: expect.stringContaining("erased") });
});

test("narrowing a rewrite reaches what runs", () => {
  const { box, id } = drafted([absent("python a.py"), "python3 a.py"], "rewrite");
  expect(run(box, "python a.py").ran).toBe("python3 a.py");
  box.json("memory", "edit", id, "--program", "node", "--reason", "narrower");
  expect(run(box, "python a.py").ran).toBe("python a.py");
});

test("a wide rewrite shows the other commands that it changes, and which of them passed as typed", () => {
  const { box } = drafted(["git push --tags"]);
  const wide = { before: { command: "git push ..." }, do: "rewrite", becomes: "git push -u origin HEAD ..." };
  const added = box.run(["lessons", "add", fileOf([{ id: "upstream", say: "Use `-u origin HEAD`.", ...wide }])]);
  for (const { stdout } of [added, box.run(["memory", "show", "upstream"])]) {
    expect(stdout).toContain("rewrites `git push` with any arguments");
    expect(stdout).toMatch(/git push --tags +\(PASSED as typed\)\s+→ git push -u origin HEAD --tags/);
  }
});

test("a lesson that overlaps another says which of them wins, and that one acts", () => {
  const box = sandbox();
  const { id } = box.json("teach", "--replace", "npm install", "--with", "pnpm install");
  const { stdout } = box.run(["teach", "--replace", "npm", "--with", "yarn"]);
  expect(stdout).toContain(`both claim \`npm install\`. ${id} wins there, because it is the narrower.`);
  expect([run(box, "npm install").ran, run(box, "npm test").ran]).toEqual(["pnpm install", "yarn test"]);
});

test("a failure with a very long command still makes a lesson that can be read again", () => {
  const command = `./migrate.sh ${Array.from({ length: 400 }, (_, at) => `table${at}`).join(" ")}`;
  const { box, id } = drafted([fails(command, "Error: STAGE is not set"), `STAGE=prod ${command}`]);
  expect(box.json("status").damaged).toEqual([]);
  expect(box.json("memory", "show", id).content).toContain("STAGE=prod");
});

test("merging lessons with many examples loses neither", () => {
  const examples = Array.from({ length: 30 }, (_, at) => ({ run: `./a ${at}`, prints: REFUSED }));
  const box = withLessons({ ...DATABASE, examples }, { id: "b", say: "Wait.", after: { output: "connect" }, examples });
  box.json("memory", "merge", "database", "b", "--content", "Start it, and wait.", "--reason", "one wall");
  expect(check(box, "./a", "--prints", REFUSED).say).toBe("Start it, and wait.");
  expect(box.json("status").damaged).toEqual([]);
});

test("check says what would happen in this directory, and records nothing", () => {
  const box = withLessons({ ...PNPM, before: { ...PNPM.before, dir: "web" }, examples: undefined }, DATABASE);
  const logs = () => Object.entries(filesIn(box.home)).filter(([name]) => !name.includes(".sqlite"));
  const [before, cwd] = [logs(), join(writeFiles(box.project, { "web/a": "" }), "web")];
  expect(check(box, "npm install")).toEqual({ how: "none" });
  const inWeb = JSON.parse(box.run(["lessons", "check", "npm install a", "--json"], { cwd }).stdout);
  expect(inWeb).toMatchObject({ how: "rewrite", lesson: "pnpm", say: PNPM.say, to: "pnpm install a" });
  expect(check(box, "pnpm test", "--prints", REFUSED)).toMatchObject({ how: "hint", lesson: "database" });
  expect(check(box, "pnpm test", "--prints", "Error: something else")).toEqual({ how: "none" });
  expect(logs()).toEqual(before);
});

test.each([
  ["an unknown key", { ...PNPM, befor: {} }, /mine\.yaml:\d+.*befor/],
  ["a failing example", { ...PNPM, examples: [{ run: "npm ci" }] }, /mine\.yaml:\d+.*does not act/],
  ["a risky rewrite", { ...PNPM, becomes: "sudo npm install ...", examples: undefined }, /runs as root/],
  ["an id twice", { ...PNPM, id: DATABASE.id }, /database/],
])("a file with %s adds nothing", (_, bad, message) => {
  const box = sandbox();
  const { status, stderr } = box.run(["lessons", "add", fileOf([DATABASE, bad])]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(active(box)).toEqual([]);
});

test("an agent cannot add lessons", () => {
  const box = sandbox();
  expect(box.run(["lessons", "add", fileOf([PNPM])], { env: { HARDWON_AGENT: "1" } }).stderr).toContain(
    "agent's shell",
  );
  expect(active(box)).toEqual([]);
});

test("the same id supersedes, and undo brings the earlier lesson back with its delivery", () => {
  const box = withLessons(PNPM);
  const bun = { ...PNPM, say: "Use bun.", becomes: "bun install ...", examples: undefined };
  const { op, ids } = box.json("lessons", "add", fileOf([bun]));
  expect([ids, active(box), check(box, "npm install").to]).toEqual([["pnpm"], [bun.say], "bun install"]);
  box.json("memory", "undo", op);
  expect([active(box), check(box, "npm install").to]).toEqual([[PNPM.say], "pnpm install"]);
});

test("a file can be added again as it is", () => {
  const box = withLessons(PNPM, DATABASE);
  box.json("lessons", "add", fileOf([PNPM, DATABASE]));
  expect(active(box).sort()).toEqual([DATABASE.say, PNPM.say]);
});

test("a global lesson acts in another project", () => {
  const box = sandbox();
  box.json("lessons", "add", fileOf([PNPM]), "--global");
  expect(run(sandbox({ home: box.home }), "npm install").ran).toBe("pnpm install");
});

test("an entry that answers no call is a note, and its id supersedes it too", () => {
  const box = withLessons({ id: "cents", say: "Prices are in cents." });
  box.json("lessons", "add", fileOf([{ id: "cents", say: "Prices are in whole cents." }]));
  expect(active(box)).toEqual(["Prices are in whole cents."]);
  expect(box.json("memory", "show", "cents").lesson).toBeUndefined();
});

test("a hint before a command comes with its result", () => {
  const box = withLessons({ id: "deploy", say: "Tell the team.", before: { command: "./deploy.sh ..." } });
  expect(run(box, "./deploy.sh now")).toEqual({
    ran: "./deploy.sh now",
    text: expect.stringContaining("Tell the team."),
  });
});

test("a stop holds a command back once", () => {
  const box = withLessons({ id: "force", say: "Ask first.", before: { command: "git push ... -f ..." }, do: "stop" });
  expect(run(box, "git push -f", shell, "same").stop).toContain("Ask first.");
  expect(run(box, "git push -f", shell, "same").ran).toBe("git push -f");
});

test("memory commands take a lesson's own id, through its versions", () => {
  const box = withLessons(PNPM);
  box.json("memory", "edit", "pnpm", "--words", "zod", "--reason", "narrower");
  expect([check(box, "npm install").how, check(box, "npm install zod").how]).toEqual(["none", "rewrite"]);
  expect(box.json("memory", "history", "pnpm")).toHaveLength(2);
  box.json("memory", "delete", "pnpm", "--reason", "done");
  expect(active(box)).toEqual([]);
});

function editYaml(box, script) {
  const editor = writeFiles(tempFolder(), { edit: `#!/bin/sh\nsed '${script}' "$1" >"$1.new" && mv "$1.new" "$1"` });
  return box.run(["memory", "edit", "pnpm", "--reason", "moved"], { env: { EDITOR: join(editor, "edit") } });
}

test("a person edits the YAML, sees its examples rerun, and that is what runs", () => {
  const box = withLessons(PNPM);
  expect(editYaml(box, "").stderr).toContain("Nothing was changed.");
  expect(editYaml(box, "s/pnpm install \\.\\.\\./bun install .../").stderr).toContain("it becomes `bun install zod`");
  expect(run(box, "npm install").ran).toBe("pnpm install");
  expect(editYaml(box, "s/pnpm install/bun install/").stdout).toContain("1 example passed.");
  expect(run(box, "npm install").ran).toBe("bun install");
  editYaml(box, "s/do: rewrite/do: stop/");
  expect(check(box, "npm install").how).toBe("stop");
});

test.skipIf(lacks("tmux"))("in a terminal, approving as a rewrite shows what will happen and asks first", async () => {
  const { box, id } = drafted(migration("STAGE=prod"));
  const state = () => box.json("memory", "show", id).state;
  for (const [answer, end, then] of [
    ["n", "Exit 1", "proposed"],
    ["y", "Exit 0", "active"],
  ]) {
    using term = terminal(
      [process.execPath, quickCli(), "memory", "approve", id, "--as", "rewrite"],
      box.project,
      box.env,
    );
    expect(await term.shows("Make it a rewrite? [y/N]")).toContain("→ STAGE=prod ./migrate.sh");
    expect(state()).toBe("proposed");
    term.keys(answer, "Enter");
    await term.shows(end);
    expect(state()).toBe(then);
  }
});

test("a journal line with a lesson is of format 2, after a purge too", () => {
  const box = withLessons(PNPM);
  box.json("lessons", "add", fileOf([{ id: "cents", say: "Prices are in cents." }]));
  const versions = () => journalOf(box).match(/^v=\d/gm);
  expect(versions()).toEqual(["v=2", "v=1"]);
  box.json("purge", "project", "--yes");
  expect(journalOf(box)).toContain("This ******* uses");
  expect(versions()).toEqual(["v=2", "v=1"]);
});

test("whichever word of a lesson is purged, no line is damaged and nothing throws", () => {
  const facts = { os: ["linux", "macos"], shell: "bash", not: { port: 5432 } };
  const where = {
    command: "make <target>",
    where: { target: "/^(?:build|check)$/" },
    test: "sandboxed",
    dir: "apps/*",
  };
  const { box } = drafted(migration("STAGE=prod"), "rewrite", withLessons(PNPM, { ...DATABASE, if: facts }));
  box.json("lessons", "add", fileOf([{ id: "making", say: "Wait.", before: where, do: "stop" }]));
  const words = ["rewrite", "stop", "draft", "person", "linux", "bash", "5432", "sandboxed", "target", "command"];
  for (const word of [...words, "install ...", "ECONNREFUSED", "(?:build", "apps", "making", "STAGE", "becomes"]) {
    const copy = sandbox({ project: box.project });
    cpSync(box.home, copy.home, { recursive: true });
    purge(copy.home, word, { apply: true });
    expect(copy.json("status").damaged, word).toEqual([]);
    expect(run(copy, "npm install; ./migrate.sh; make a", (line) => fails(line, REFUSED)).ran).not.toContain("*");
    using store = copy.open();
    const lessons = store.memories.project.index.list().filter(answersCalls);
    expect(lessons, word).toHaveLength(4);
    for (const one of lessons) showLesson(store, one, undefined);
  }
});

test("a passing call loads neither the YAML parser nor the pattern engine", () => {
  const box = withLessons(PNPM, DATABASE);
  const script = `
    import { Bridge } from ${JSON.stringify(join(CHECKOUT, "src/hosts/bridge.ts"))};
    const [cwd, action] = [process.cwd(), { kind: "shell", command: "npm install", exit: 0 }];
    const bridge = new Bridge({ host: "pi", directory: cwd, notify: console.error });
    const [call, session] = [{ call: "c1", tool: "bash", action, cwd }, { id: "s" }];
    const { rewrite } = bridge.handle(session, { type: "start", ...call });
    bridge.handle(session, { type: "result", result: { ...call, status: "done", output: "", started: 1, ended: 2 } });
    console.log(rewrite, Object.keys(require.cache).join("\\n"));`;
  const { stdout, stderr } = spawnSync(process.execPath, ["-e", script], {
    cwd: box.project,
    env: box.env,
    encoding: "utf8",
  });
  expect(stdout, stderr).toStartWith("pnpm install");
  expect(stdout).toContain("node_modules/zod/");
  expect(stdout.match(/node_modules\/(?:yaml|re2js)\//)).toBeNull();
});

test("a bundle holds the packs, and reads no file of theirs", () => {
  const bundle = readFileSync(quickCli(), "utf8");
  expect([bundle.includes("no matches found"), bundle.includes("../../packs")]).toEqual([true, false]);
});
