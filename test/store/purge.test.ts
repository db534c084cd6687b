import { expect, test } from "bun:test";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { shorten } from "../../src/prompt/words.ts";
import { Engine } from "../../src/runtime/engine.ts";
import { JsonFolder } from "../../src/store/json-folder.ts";
import { purge } from "../../src/store/purge.ts";
import { add, contents, journalPath, journalText, plainSandbox, shell } from "../memory/support.ts";
import { filesIn, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

/** No pattern knows it, which is how it got in. */
const SECRET = ["zebra", "quartz", "lantern"].join("");
const holding = (home, text) =>
  Object.entries(filesIn(home)).flatMap(([name, bytes]) => (bytes.includes(text) ? name : []));

/** An engine with the secret in a draft, a thread, evidence, a spill file, a checkpoint and the digest. */
function leakyEngine(machine) {
  const store = machine.open({ hosted: true });
  const engine = new Engine(store, "live");
  const info = { id: "s1", root: machine.project };
  add(store, `Log in with ${SECRET}`, { tags: [SECRET] });
  engine.handle({ ...shell(store, `./migrate.sh ${SECRET}`, "Error: STAGE is not set", 1), session: info });
  engine.handle({ ...shell(store, `STAGE=dev ./migrate.sh ${SECRET}`, "migrated", 0), session: info });
  engine.handle({
    ...shell(store, `make test WHO=${SECRET}`, `${"noise\n".repeat(900)}Error: ${SECRET} refused`, 2),
    session: info,
  });
  engine.handle({ type: "idle", at: store.clock.now(), session: info });
  const digest = () => engine.handle({ type: "digest", session: info, at: store.clock.now() }).text;
  expect(digest()).toContain(SECRET);
  engine.flush();
  store.evidenceIndex.cache.sync();
  return { store, engine, info, digest };
}

test("a purge reaches every file of every project, and the store still opens whole", () => {
  const machine = plainSandbox();
  const { store, engine } = leakyEngine(machine);
  using other = sandbox({ home: machine.home, project: tempFolder() }).open();
  add(other, `also ${SECRET}`, {}, { reason: SECRET });
  add(other, `global ${SECRET}`, {}, { global: true });
  engine.close();
  const size = journalText(store).length;
  const evidence = machine.json("evidence").length;
  for (const kind of ["journal", "tally", "evidence/", "spill/", "sessions/", "global/", ".sqlite"]) {
    expect(holding(machine.home, SECRET).join()).toContain(kind);
  }

  expect(machine.json("purge", SECRET, "--yes").occurrences).toBeGreaterThan(10);
  expect(holding(machine.home, SECRET.slice(0, 8))).toEqual([]);
  expect(journalText(store)).toHaveLength(size);
  expect(machine.json("memory", "list", "--state", "all")).toHaveLength(3);
  expect(machine.json("evidence")).toHaveLength(evidence);
  expect([...store.memories.project.cache.damage(), ...store.evidenceIndex.cache.damage()]).toEqual([]);
  store.close();
});

test("a running engine neither serves a purged secret nor writes it back with its next result", () => {
  const machine = plainSandbox();
  const { store, engine, info, digest } = leakyEngine(machine);
  machine.json("purge", SECRET, "--yes");
  expect(
    digest() +
      engine.handle({ type: "tool", name: "memory_recall", input: {}, session: info, at: store.clock.now() }).text,
  ).not.toContain(SECRET);
  engine.handle({ ...shell(store, "make lint", "Error: no", 2), session: info });
  engine.handle({ type: "compaction", at: store.clock.now(), session: info });
  engine.close();
  expect(holding(machine.home, SECRET)).toEqual([]);
});

test("an engine that only closes after a purge does not write the secret back", () => {
  const machine = plainSandbox();
  const { engine } = leakyEngine(machine);
  machine.json("purge", SECRET, "--yes");
  engine.close();
  expect(holding(machine.home, SECRET)).toEqual([]);
});

test.each([
  ["with quotes and backslashes", `a"b\\c ${SECRET}`, (secret) => secret],
  ["escaped in JSON", `a"b\\c ${SECRET}`, (secret) => JSON.stringify({ secret: 1, pin: [secret] })],
  ["as a key of JSON", SECRET, (secret) => JSON.stringify({ [secret]: 1 })],
  ["in JSON under one of our own names", SECRET, (secret) => JSON.stringify({ state: secret })],
  ["put on one line", `first\n  ${SECRET}`, (secret) => secret.replace(/\s+/, " ")],
  ["encoded in a URL", `a/b&${SECRET}`, encodeURIComponent],
  ["shortened", SECRET, (secret) => shorten(`see ${secret}`, 16)],
  ["in wide characters", `密码${SECRET}`, (secret) => secret],
])("a secret %s is erased", (_, secret, written) => {
  const machine = plainSandbox();
  using store = machine.open();
  add(store, written(secret), { extra: { status: written(secret), [written(secret)]: "x" } });
  purge(machine.home, secret, { apply: true });
  expect(holding(machine.home, SECRET.slice(0, 8))).toEqual([]);
  expect(contents(store)).toEqual([expect.stringContaining("******")]);
});

test("a torn line that ends inside the secret is erased too", () => {
  const machine = plainSandbox();
  using store = machine.open();
  add(store, "kept");
  appendFileSync(journalPath(store), `v=1 content=${SECRET.slice(0, 12)}`);
  purge(machine.home, SECRET, { apply: true });
  expect(journalText(store)).toEndWith("content=************");
});

test.each(["active", "value", "2026", "gates"])("purging %j, which hardwon also writes, breaks no record", (word) => {
  const machine = plainSandbox();
  using store = machine.open();
  add(store, `it is ${word}`);
  const checkpoints = new JsonFolder(join(store.project.folder, "sessions"));
  checkpoints.write("s", { gates: [word], at: 2026 });
  purge(machine.home, word, { apply: true });
  const stars = "*".repeat(word.length);
  expect([contents(store), checkpoints.read("s")]).toEqual([[`it is ${stars}`], { gates: [stars], at: 2026 }]);
});

test("files that only stand beside the store are left alone", () => {
  const machine = plainSandbox();
  const theirs = { "notes.txt": SECRET, "projects/shop/.env": SECRET, "projects/shop/data.sqlite": SECRET };
  writeFiles(machine.home, theirs);
  purge(machine.home, SECRET, { apply: true });
  for (const name of Object.keys(theirs)) expect(readFileSync(join(machine.home, name), "utf8")).toBe(SECRET);
});

test("without --yes it only counts, a short text is refused, and - reads stdin", () => {
  const machine = plainSandbox();
  using store = machine.open();
  add(store, SECRET);
  expect(machine.run(["purge", SECRET])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("1 occurrence in 1 file"),
  });
  expect(machine.run(["purge", "zeb", "--yes"]).status).toBe(1);
  expect(contents(store)).toEqual([SECRET]);
  expect(machine.run(["purge", "-", "--yes"], { input: `${SECRET}\n` }).status).toBe(0);
  expect(contents(store)).toEqual(["*".repeat(SECRET.length)]);
});

test("a secret that only a long output held leaves the index of searches, where it stands in lower case", () => {
  const machine = plainSandbox();
  const store = machine.open({ hosted: true });
  const engine = new Engine(store, "live");
  const noise = "noise\n".repeat(200);
  const output = `${noise}${SECRET.toUpperCase()}\n${noise}Error: refused`;
  engine.handle({ ...shell(store, "make test", output, 2), session: { id: "s1", root: machine.project } });
  engine.flush();
  expect(store.evidenceIndex.search("sid", [SECRET])).toEqual(["s1"]);
  engine.close();
  purge(machine.home, SECRET.toUpperCase(), { apply: true });
  expect(holding(machine.home, SECRET)).toEqual([]);
});
