import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { journalLock, withLock } from "../../src/store/lock.ts";
import { purge } from "../../src/store/purge.ts";
import { add, contents, journalPath, PERSON, plainSandbox, propose } from "../memory/support.ts";
import { quickCli } from "../support/quick-cli.ts";
import { filesIn, sandbox, tempFolder } from "../support/sandbox.ts";

const KILLER = join(import.meta.dir, "kill-at-sync.cjs");

const killedAt = (sync, { env, project }, ...args) =>
  spawnSync(process.execPath, ["--preload", KILLER, quickCli(), ...args], {
    env: { ...env, KILL_AT: String(sync) },
    cwd: project,
  }).signal === "SIGKILL";

const waiting = (store) => join(store.project.folder, "journal-next.logfmt");
const places = ({ memories }, ...ids) =>
  ids.map((id) => `${memories.find(id)?.state}${memories.find(id)?.global ? " global" : ""}`).join(", ");

/** A host's store, which stays open, with one memory of the project's and one global. */
function twoMemories() {
  const machine = plainSandbox();
  const store = machine.open({ hosted: true });
  return { machine, store, own: propose(store, "own").id, shared: add(store, "shared", {}, { global: true }).id };
}

/** Kills a delete of both at the first sync that leaves it with its global part only. */
function cutInTwo() {
  const all = twoMemories();
  const { machine, store, own, shared } = all;
  for (let sync = 1; store.memories.get(shared).state === "active"; sync++)
    expect(killedAt(sync, machine, "memory", "delete", own, shared, "--reason", "a hunter2 leak")).toBe(true);
  expect(places(store, own, shared)).toBe("proposed, deleted global");
  return all;
}

test.each([
  ["a delete", (own, shared) => ["delete", own, shared, "--reason", "r"], "deleted, deleted global"],
  ["a move", (own) => ["approve", own, "--global"], "active global, active global"],
])("%s that is killed at any sync is in both journals or in neither, once the store is opened", (_, command, after) => {
  const outcomes = new Set();
  for (let sync = 1, isKilled = true; isKilled; sync++) {
    const { machine, store, own, shared } = twoMemories();
    store.close();
    isKilled = killedAt(sync, machine, "memory", ...command(own, shared));
    using opened = machine.open();
    const [project, global] = opened.memories.journals().map(({ operations }) => operations.count());
    outcomes.add(
      `${isKilled ? "killed" : "ended"}: ${project} and ${global} operations, ${places(opened, own, shared)}`,
    );
    expect(existsSync(waiting(opened))).toBe(false);
  }
  expect([...outcomes]).toEqual([
    "killed: 1 and 1 operations, proposed, active global",
    `killed: 2 and 2 operations, ${after}`,
    `ended: 2 and 2 operations, ${after}`,
  ]);
});

test("a writer that was open all along finishes the operation before its own, and it undoes as one", () => {
  const { store, own, shared } = cutInTwo();
  expect(() => store.memories.apply({ action: "approve", ids: [own] }, PERSON)).toThrow("because it is deleted");
  store.memories.apply({ action: "undo", target: store.memories.project.operations.list()[0].op }, PERSON);
  expect(places(store, own, shared)).toBe("proposed, active global");
  store.close();
});

test("finishing leaves alone what another project has done to the global memory since", () => {
  const { machine, store, own, shared } = cutInTwo();
  sandbox({ home: machine.home, project: tempFolder() }).json("memory", "block", shared, "--reason", "r");
  add(store, "next");
  expect(places(store, own, shared)).toBe("deleted, blocked global");
  store.close();
});

test("a global part that is torn does not count, and the project's part is dropped", () => {
  const { machine, store, own, shared } = cutInTwo();
  const { path } = store.memories.journal(true);
  truncateSync(path, readFileSync(path).length - 5);
  store.close();
  using opened = machine.open();
  expect([places(opened, own, shared), existsSync(waiting(opened))]).toEqual(["proposed, active global", false]);
});

test("a purge reaches the part that waits, which is then still finished", () => {
  const { machine, store } = cutInTwo();
  store.close();
  purge(machine.home, "hunter2", { apply: true });
  using opened = machine.open();
  expect(contents(opened, "deleted")).toEqual(["own", "shared"]);
  expect(Object.values(filesIn(machine.home)).join()).not.toContain("hunter2");
});

test("a host that finds the lock taken leaves the part waiting", () => {
  const { store, own } = cutInTwo();
  const before = readFileSync(journalPath(store));
  withLock(journalLock(store.project.folder), 0, () => store.memories.finishInterrupted());
  expect(readFileSync(journalPath(store))).toEqual(before);
  store.memories.finishInterrupted();
  expect(places(store, own)).toBe("deleted");
  store.close();
});
