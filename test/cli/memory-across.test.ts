import { expect, setDefaultTimeout, test } from "bun:test";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { encodeEntry } from "../../src/memory/journal-format.ts";
import { plugin } from "../claude-code/support.ts";
import { fails } from "../lessons/calls.ts";
import { liveEngine } from "../lessons/live.ts";
import { body, journalPath, plainSandbox } from "../memory/support.ts";
import { sandbox } from "../support/sandbox.ts";

setDefaultTimeout(60_000);

const WHY = ["--reason", "why"];
const all = (box) => box.json("memory", "list", "--state", "all");

function twoProjects() {
  const here = sandbox();
  return [here, sandbox({ home: here.home })];
}

function draftIn(box) {
  using live = liveEngine({ box });
  live.feed("s", fails("./deploy.sh", "Error: STAGE is not set"), "STAGE=1 ./deploy.sh");
  return live.memories("proposed")[0];
}

function deleteBoth(box) {
  const ids = [box.json("memory", "add", "Ours").id, box.json("memory", "add", "Everybody's", "--global").id];
  return box.json("memory", "delete", ...ids, ...WHY).op;
}

test("an operation with a part in another project is not undone by half, and the refusal names the command that works", () => {
  const [here, there] = twoProjects();
  const op = deleteBoth(here);
  const command = ["memory", "undo", op, "--project", here.project];
  for (const words of [[op], []]) {
    const { status, stderr } = there.run(["memory", "undo", ...words]);
    expect([status, stderr]).toEqual([1, expect.stringContaining(command.join(" "))]);
  }
  expect(all(here)).toMatchObject([{ state: "deleted" }, { state: "deleted" }]);
  const undo = there.json(...command);
  expect(there.run(["memory", "undo", undo.op]).status).toBe(1);
  expect(all(here)).toMatchObject([{ state: "active" }, { state: "active" }]);
  there.json("memory", "undo", here.json("memory", "add", "Only global", "--global").op);
  expect(all(there)).toHaveLength(1);
});

test("an operation of which only the global part was undone can be undone in its project", () => {
  const box = sandbox();
  using store = box.open();
  const op = deleteBoth(box);
  const before = readFileSync(journalPath(store));
  box.json("memory", "undo", op);
  writeFileSync(journalPath(store), before);
  box.json("memory", "undo", op);
  expect(all(box)).toMatchObject([{ state: "active" }, { state: "active" }]);
});

test.each(["before", "after"])(
  "restore says that a draft from %s the snapshot stays global, and takes it back",
  (when) => {
    const [here, there] = twoProjects();
    if (when === "after") here.json("memory", "snapshot", "clean");
    const { id } = draftIn(here);
    if (when === "before") here.json("memory", "snapshot", "clean");
    there.json("memory", "snapshot", "clean");
    here.json("memory", "approve", id, "--global");
    expect(there.json("memory", "restore", "clean", "--take-back").stillGlobal).toEqual([]);
    const { stdout } = here.run(["memory", "restore", "clean"]);
    expect(stdout).toContain(`${id} was made global since, and stays active for every project`);
    expect(stdout).toContain("memory restore clean --take-back");
    expect(here.json("memory", "restore", "clean", "--take-back")).toMatchObject({ changed: 1, stillGlobal: [] });
    expect([all(here), all(there)]).toMatchObject([[{ id, state: "proposed", global: false }], []]);
    here.json("memory", "undo");
    for (const box of [here, there]) expect(all(box)).toMatchObject([{ id, state: "active", global: true }]);
  },
);

test("a draft that is made global is still hardwon's, and names its project wherever it is shown", () => {
  const [here, there] = twoProjects();
  const { id, created } = draftIn(here);
  here.json("memory", "approve", id, "--global");
  for (const box of [here, there]) {
    expect(box.json("memory", "show", id)).toMatchObject({ author: "trigger", created });
    expect(box.run(["memory", "show", id]).stdout).toMatch(
      new RegExp(`Drafted by hardwon.*\\n.*It struck in the project ${basename(here.project)}`),
    );
  }
  const edited = there.json("memory", "edit", id, "--content", "Set `STAGE=1`.", ...WHY);
  expect(there.json("memory", "show", edited.id)).toMatchObject({ author: "person", origin: { root: here.project } });
});

test("a person is told of a twin, and cannot add, edit or merge to a blocked text", () => {
  const box = plainSandbox();
  const first = box.json("memory", "add", "Deploy from the main branch on Fridays", "--global");
  const other = box.json("memory", "add", "Use pnpm");
  expect(other.twins).toEqual([]);
  expect(box.run(["memory", "add", "use  pnpm."]).stdout).toContain(`the same as ${other.id}, which is active`);
  box.json("memory", "block", first.id, ...WHY);
  const [before, text] = [all(box), "deploy from the main branch on fridays."];
  const ids = box.json("memory", "list").map(({ id }) => id);
  for (const words of [
    ["add", text],
    ["edit", other.id, "--content", text, ...WHY],
    ["merge", ...ids, "--content", text],
  ]) {
    const { status, stderr } = box.run(["memory", ...words]);
    expect([status, stderr]).toEqual([1, expect.stringContaining(`memory unblock ${first.id}`)]);
  }
  expect(all(box)).toEqual(before);
  expect(box.json("memory", "add", "Deploy from the main branch on Mondays").twins).toEqual([
    `It is close to ${first.id}, which is blocked for every project.`,
  ]);
  box.json("memory", "unblock", first.id, ...WHY);
  expect(box.run(["memory", "add", text]).status).toBe(0);
});

test.each([false, true])(
  "a session is told once that hardwon is catching up, and how to end it (global: %p)",
  async (global) => {
    const box = plainSandbox();
    box.json("memory", "add", "Use pnpm", ...(global ? ["--global"] : []));
    const folder = (() => {
      using store = box.open();
      return global ? join(box.home, "global") : store.project.folder;
    })();
    const effects = Array.from({ length: 4000 }, (_, n) => ({
      id: `m${n}`,
      standing: { state: "deleted" },
      body: body(`fact ${n}`),
    }));
    const entry = { op: "many", ts: new Date().toISOString(), action: "import", actor: "import", effects };
    appendFileSync(join(folder, "journal.logfmt"), encodeEntry(entry));
    for (const end of ["", "-wal", "-shm"]) rmSync(join(folder, `index.sqlite${end}`), { force: true });

    /** Each hook has a process of its own, so only the store can know what was said. */
    async function session(session_id) {
      const outputs = [];
      for (const hook_event_name of ["SessionStart", "UserPromptSubmit", "Stop", "UserPromptSubmit"]) {
        using send = plugin(box, { oneShot: true });
        outputs.push(await send({ session_id, hook_event_name, source: "startup", prompt: "Go" }));
      }
      return outputs;
    }
    const behind = await session("behind");
    const said = behind.flatMap(({ systemMessage }) => systemMessage ?? []);
    expect(said).toEqual([expect.stringMatching(/^hardwon: catching up.*hardwon status$/)]);
    expect(JSON.stringify(behind)).not.toContain("Use pnpm");
    box.run(["status"]);
    const fine = JSON.stringify(await session("fine"));
    expect(fine).toContain("Use pnpm");
    expect(fine).not.toContain("catching up");
  },
);
