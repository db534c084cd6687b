import { describe, expect, test } from "bun:test";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  chmodSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { listScopes } from "../../src/memory/recall.ts";
import { Engine } from "../../src/runtime/engine.ts";
import { DAY_MS } from "../../src/store/clock.ts";
import { readSpill } from "../../src/store/evidence.ts";
import { JsonFolder } from "../../src/store/json-folder.ts";
import { journalLock, withLock } from "../../src/store/lock.ts";
import { seal } from "../../src/store/log.ts";
import {
  add,
  body,
  contents,
  dropIndex,
  handClock,
  journalPath,
  journalText,
  PERSON,
  plainSandbox,
  shell,
} from "../memory/support.ts";
import { lacks } from "../support/programs.ts";
import { quick, quickCli } from "../support/quick-cli.ts";
import { filesIn, tempFolder } from "../support/sandbox.ts";

const WRITER = join(import.meta.dir, "writer.ts");
const ADD = ["memory", "add", "--type", "context", "--scope", "s"];
const everyPath = (folder) => [folder, ...readdirSync(folder, { recursive: true }).map((name) => join(folder, name))];

/** Gives what a writer reported as stored. `onReport` gets its process after each report. */
async function write({ home, project }, name, times, size, onReport = () => {}) {
  const child = spawn(process.execPath, [quick(WRITER), home, project, name, `${times}`, `${size}`], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  let printed = "";
  child.stdout.on("data", (chunk) => {
    printed += chunk;
    onReport(child);
  });
  const [code, signal] = await once(child, "close");
  return { ended: signal ?? code, stored: printed.split("\n").slice(0, -1) };
}

describe("many processes", () => {
  test("of 8 writers, 4 killed over and over, every reported write is there and none is there in part", async () => {
    const machine = plainSandbox();
    const survivors = [0, 1, 2, 3].map((n) => write(machine, `kept${n}`, 25, 10));
    const victims = [0, 1, 2, 3].map(async (n) => {
      const runs = [];
      for (const delay of [0, 2, 5, 9]) {
        const kill = (child) => setTimeout(() => child.kill("SIGKILL"), delay + n);
        runs.push(await write(machine, `killed${n}.${delay}`, 10_000, 10, kill));
      }
      return runs;
    });
    const runs = (await Promise.all([...survivors, ...victims])).flat();
    expect(runs.map(({ ended }) => ended)).toEqual([0, 0, 0, 0, ...Array(16).fill("SIGKILL")]);

    using store = machine.open();
    const live = listScopes(store.memories);
    expect(live.map(({ scope }) => scope)).toEqual(expect.arrayContaining(runs.flatMap(({ stored }) => stored)));
    expect(live.filter(({ count }) => count !== 10)).toEqual([]);
    dropIndex(store);
    expect(listScopes(store.memories)).toEqual(live);
  }, 180_000);

  test("fifty memories that are saved at once are fifty", async () => {
    const machine = plainSandbox();
    await Promise.all([0, 1, 2, 3, 4].map((n) => write(machine, `w${n}`, 10, 1)));
    expect(machine.json("memory", "list")).toHaveLength(50);
  });

  test("inside a host, a trigger does not wait for the lock", () => {
    using store = plainSandbox().open({ hosted: true });
    const draft = () => store.memories.apply({ action: "propose", body: body("x") }, { actor: "trigger" });
    const start = performance.now();
    withLock(journalLock(store.project.folder), 0, () => expect(draft).toThrow("Another hardwon process"));
    expect(performance.now() - start).toBeLessThan(2000);
  });
});

describe("a write that fails", () => {
  const runBehind = (wrapper, { env, project }, args) =>
    spawnSync(wrapper[0], [...wrapper.slice(1), process.execPath, quickCli(), ...args], {
      env,
      cwd: project,
      encoding: "utf8",
    });
  /** No file can grow beyond this many KiB, as on a disk that fills up in mid-write. */
  const limitedTo = (kib) => ["bash", "-c", `trap '' XFSZ; ulimit -f ${kib}; exec "$@"`, "bash"];
  /** Root ignores permissions unless it gives that right up. */
  const isRoot = process.getuid() === 0;
  const unprivileged = isRoot ? ["setpriv", "--bounding-set=-dac_override"] : ["env"];

  test("on a full disk it says so, leaves the journal as it was, and the store can still be read", () => {
    const machine = plainSandbox();
    using store = machine.open();
    add(store, "kept");
    store.close();
    const before = journalText(store);
    const { status, stderr } = runBehind(limitedTo(1), machine, [...ADD, "word ".repeat(700)]);
    expect([status, journalText(store)]).toEqual([1, before]);
    expect(stderr).toContain("nothing was changed");
    expect(runBehind(limitedTo(1), machine, ["memory", "recall", "kept"]).stdout).toContain("kept");
  });

  test("in the global journal, it leaves the project's part of the operation unwritten", () => {
    const machine = plainSandbox();
    using store = machine.open();
    const bulk = Array.from({ length: 10 }, () => body("word ".repeat(700)));
    const global = store.memories.apply({ action: "import", bodies: bulk, approve: true }, { ...PERSON, global: true });
    const { id } = add(store, "kept");
    store.close();
    const before = journalText(store);
    const { status, stderr } = runBehind(limitedTo(16), machine, ["memory", "delete", id, global.id, "--reason", "r"]);
    expect(stderr).toContain(join("global", "journal.logfmt"));
    expect([status, journalText(store)]).toEqual([1, before]);
    expect(contents(store)).toContain("kept");
  });

  test("in the project's journal, it takes back the global part of the operation", () => {
    const machine = plainSandbox();
    using store = machine.open();
    const bulk = Array.from({ length: 10 }, () => body("word ".repeat(700)));
    const own = store.memories.apply({ action: "import", bodies: bulk, approve: true }, PERSON);
    const { id } = add(store, "kept", {}, { global: true });
    store.close();
    const { status, stderr } = runBehind(limitedTo(16), machine, ["memory", "delete", id, own.id, "--reason", "r"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining(journalPath(store))]);
    expect(machine.json("memory", "list", "--state", "deleted")).toEqual([]);
  });

  test.skipIf(isRoot && lacks("setpriv"))("in a read-only store it says so, changes nothing, and reading works", () => {
    const machine = plainSandbox();
    machine.json(...ADD, "kept");
    const before = filesIn(machine.home);
    const setMode = (bit) => {
      for (const path of everyPath(machine.home)) chmodSync(path, (statSync(path).mode & 0o500) | bit);
    };
    setMode(0);
    const written = runBehind(unprivileged, machine, [...ADD, "lost"]);
    const read = runBehind(unprivileged, machine, ["memory", "recall", "kept"]);
    setMode(0o200);
    expect([written.status, read.status]).toEqual([1, 0]);
    expect(written.stderr).toContain("nothing was changed");
    expect(read.stdout).toContain("kept");
    expect(filesIn(machine.home)).toEqual(before);
  });
});

function anotherIndex() {
  using store = plainSandbox().open();
  add(store, "a stranger");
  return join(store.project.folder, "index.sqlite");
}

const DAMAGE = {
  deleted: (path) => rmSync(path),
  "deleted with its log": (path) => ["", "-wal", "-shm"].map((suffix) => rmSync(path + suffix, { force: true })),
  emptied: (path) => writeFileSync(path, ""),
  overwritten: (path) => writeFileSync(path, "garbage ".repeat(20_000)),
  "damaged behind its first page": (path) =>
    writeFileSync(path, Buffer.from(filesIn(join(path, ".."))["index.sqlite"], "latin1").fill(7, 4096)),
  "replaced by another project's": (path) => copyFileSync(anotherIndex(), path),
  "replaced by a folder": (path) => [rmSync(path), mkdirSync(path)],
};

describe.each([false, true])("the index (open in another process: %p)", (isOpen) => {
  test.each(Object.keys(DAMAGE))("loses nothing when it is %s", (name) => {
    const machine = plainSandbox();
    machine.json(...ADD, "one");
    using store = machine.open({ hosted: true });
    add(store, "two");
    if (!isOpen) store.close();
    DAMAGE[name](join(store.project.folder, "index.sqlite"));
    machine.json(...ADD, "three");
    expect(contents(store)).toEqual(["one", "three", "two"]);
    add(store, "four");
    store.close();
    expect(machine.json("memory", "list").map(({ content }) => content)).toEqual(["four", "three", "two", "one"]);
  });
});

describe("the store's files", () => {
  test("a journal that is put back from a backup is believed over the index", () => {
    using store = plainSandbox().open();
    add(store, "one");
    const backup = journalText(store);
    add(store, "two");
    writeFileSync(journalPath(store), backup);
    expect(contents(store)).toEqual(["one"]);
  });

  test("a damaged line costs only itself, and is counted", () => {
    using store = plainSandbox().open();
    for (const content of ["one", "two", "three"]) add(store, content);
    writeFileSync(journalPath(store), journalText(store).replace("content=two", "content=twoo"));
    expect(contents(store)).toEqual(["one", "three"]);
    expect(store.memories.project.cache.damage()).toEqual([{ name: "journal.logfmt", damaged: 1 }]);
  });

  test("a journal or a checkpoint of a newer version is refused by name, and not written to", () => {
    const machine = plainSandbox();
    using store = machine.open();
    add(store, "one");
    appendFileSync(journalPath(store), `${seal("v=3 op=later")}\n`);
    const before = journalText(store);
    for (const args of [
      ["memory", "list"],
      [...ADD, "two"],
    ]) {
      expect(machine.run(args)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining("journal.logfmt has format version 3"),
      });
    }
    expect(journalText(store)).toBe(before);

    const folder = tempFolder();
    new JsonFolder(folder).write("key", 1);
    writeFileSync(join(folder, readdirSync(folder)[0]), '{"v":2}');
    expect(() => new JsonFolder(folder).read("key")).toThrow(".json has format version 2");
  });

  test("all are for their owner only", () => {
    const machine = plainSandbox();
    using store = machine.open();
    const engine = new Engine(store, "live");
    engine.handle({
      ...shell(store, "make test", "noise\n".repeat(900), 2),
      session: { id: "s", root: machine.project },
    });
    engine.flush();
    add(store, "everywhere", {}, { global: true });
    store.evidenceIndex.cache.sync();
    const paths = everyPath(machine.home);
    expect(paths.join()).toMatch(/spill.*\.txt/);
    expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  });

  test("evidence and its spill files expire by the day written, and memories never", () => {
    const clock = handClock();
    using store = plainSandbox().open({ clock });
    add(store, "kept");
    const spill = store.evidence.spill("old output");
    store.evidence.flush();
    clock.time += 90 * DAY_MS;
    store.evidence.add(0, { ev: "learned_late", sid: "s" });
    store.evidence.flush();
    const left = () => {
      new Engine(store, "live").sweep();
      store.evidenceIndex.cache.sync();
      return [[...store.evidenceIndex.lines()].map(({ ev }) => ev), readSpill(store.project.folder, spill)];
    };
    expect(left()).toEqual([["learned_late", "memory_change"], "old output"]);
    clock.time += DAY_MS;
    expect(left()).toEqual([["learned_late"], undefined]);
    expect(contents(store)).toEqual(["kept"]);
  });
});
