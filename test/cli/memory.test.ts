import { expect, test } from "bun:test";
import { lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { add, contents, journalText, plainSandbox, propose } from "../memory/support.ts";
import { writeFiles } from "../support/sandbox.ts";

const TEXT = expect.any(String);
const WHY = ["--reason", "why"];

test("every command gives the JSON of its contract", () => {
  const machine = plainSandbox();
  using store = machine.open();
  const memory = (...args) => machine.json("memory", ...args);
  const added = memory("add", "--type", "preference", "--scope", "tooling", "Use npm");
  const shape = { id: added.id, type: "preference", scope: "tooling", content: "Use npm", state: "active" };
  expect([memory("show", added.id), ...memory("list"), ...memory("recall", "npm")]).toMatchObject([
    shape,
    shape,
    shape,
  ]);

  const [good, bad] = [propose(store, "good").id, propose(store, "bad").id];
  const done = [added, memory("snapshot", "before"), memory("edit", added.id, "--content", "Use pnpm", ...WHY)];
  const edited = done[2].id;
  expect(memory("history", added.id)[1].diff).toContain("-Use npm\n+Use pnpm");
  done.push(memory("approve", good), memory("reject", bad));
  done.push(
    memory("block", edited, ...WHY),
    memory("unblock", edited, ...WHY),
    memory("delete", good, ...WHY),
    memory("undo"),
  );
  expect(contents(store)).toEqual(["Use pnpm", "good"]);
  done.push(memory("merge", edited, good), memory("restore", "before"));
  expect(contents(store)).toEqual(["Use npm"]);
  expect(memory("list", "--state", "all")).toHaveLength(3);

  const log = memory("log").filter(({ actor }) => actor === "person");
  expect(log.map(({ op }) => op)).toEqual(done.map(({ op }) => op).reverse());
  expect(log.find(({ action }) => action === "edit")).toMatchObject({ reason: "why", ts: TEXT });
  expect(machine.json("digest").text).toBe(machine.run(["digest"]).stdout.slice(0, -1));
  expect(machine.json("digest").text).toContain("- Use npm");
});

test("a project's restore says that it left out a global memory that was deleted since", () => {
  const machine = plainSandbox();
  const { id } = machine.json("memory", "add", "--global", "Use tabs");
  machine.json("memory", "snapshot", "before");
  expect(machine.run(["memory", "restore", "before"]).stdout).not.toContain("global");
  machine.json("memory", "delete", id, ...WHY);
  expect(machine.run(["memory", "restore", "before"]).stdout).toContain("left out 1 global memory");
});

test.each([
  ["memory show none", 1],
  ["memory undo", 1],
  ["memory restore none", 1],
  ["memory import none", 1],
  ["memory list --project none", 1],
  ["memory delete none", 2],
  ["memory edit none --reason why", 2],
  ["memory add --type rumour --scope s text", 2],
  ["memory list --state none", 2],
  ["evidence --since yesterday", 2],
])("`%s` exits with %d, and prints one JSON value", (command, code) => {
  const { status, stdout, stderr } = plainSandbox().run([...command.split(" "), "--json"]);
  expect([status, JSON.parse(stdout)]).toEqual([code, { error: TEXT }]);
  expect(stderr).not.toMatch(/^$|\n\s+at /);
});

test("in an agent's shell, all that changes memories is refused, and reading is not", () => {
  const machine = plainSandbox();
  using store = machine.open();
  const { id } = propose(store, "Mine");
  const before = journalText(store);
  const run = (command) => machine.run(command.split(" "), { env: { HARDWON_AGENT: "1" } });
  const changes = [
    ...["approve", "reject", "delete", "block", "unblock", "merge"].map((verb) => `${verb} ${id} --reason r`),
    ...[
      `edit ${id} --content c --reason r`,
      "add --type context --scope s c",
      "undo",
      "snapshot s",
      "restore s",
      "import .",
    ],
  ];
  for (const command of [...changes.map((words) => `memory ${words}`), "purge Mine --yes"]) {
    expect(run(command)).toMatchObject({ status: 1, stderr: expect.stringContaining("agent's shell") });
  }
  expect(journalText(store)).toBe(before);
  expect(run("memory list").status).toBe(0);
});

test("an export goes through a link, holds nothing hidden, and imports elsewhere", () => {
  const [source, target] = [plainSandbox(), plainSandbox()];
  using store = source.open();
  add(store, "Kept");
  source.json("memory", "delete", add(store, "Hidden").id, ...WHY);
  const [file, link] = ["memories.json", "link.json"].map((name) => join(source.project, name));
  symlinkSync(file, link);
  expect(source.json("memory", "export", link).exported).toBe(1);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual(source.json("memory", "export"));
  expect(target.json("memory", "import", file, "--approve")).toMatchObject({ imported: 1, unreadable: 0 });
  expect(target.json("memory", "list")).toMatchObject([{ content: "Kept" }]);
});

test("an import of which nothing can be read fails, and names the line", () => {
  const { project, run } = plainSandbox();
  writeFiles(project, { "notes.md": "# My notes\n" });
  expect(run(["memory", "import", "notes.md"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("notes.md:1"),
  });
});

test("stored text cannot steer the terminal", () => {
  const machine = plainSandbox();
  using store = machine.open();
  const text = "a\x1b[2Kb";
  const { id } = add(store, text, { scope: text, tags: [text] }, { reason: text });
  const printed = [["list"], ["show", id], ["history", id], ["log"], ["recall"]].map(
    (args) => machine.run(["memory", ...args]).stdout,
  );
  for (const output of printed) expect(output).toContain("a\\u001b[2Kb");
  expect(printed.join()).not.toContain("\x1b");
});
