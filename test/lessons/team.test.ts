import { expect, test } from "bun:test";
import { appendFileSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { bodyOfLesson } from "../../src/lessons/queue/decisions.ts";
import { entryFor } from "../../src/lessons/team/file.ts";
import { receiveShared } from "../../src/lessons/team/receive.ts";
import { packLessons } from "../../src/match/packs/index.ts";
import { lessonYaml, parseLessons } from "../../src/match/yaml.ts";
import { play, repair } from "../support/play.ts";
import { CHECKOUT, commit, filesIn, git, repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const DEPLOY = '#!/bin/sh\necho "Error: STAGE is not set" >&2; exit 1\n';

const OLD = ".hardwon/lessons.logfmt";
const RELEASE = join(CHECKOUT, "test/fixtures/release-0.1");
const oldLine = (id, content) => `v=1 id=${id} ts=2026-01-01T00:00:00.000Z type=context scope=api content="${content}"`;
const waitingIn = (box) => box.json("memory", "list", "--state", "proposed");
const added = (box, text) =>
  box.json("lessons", "add", join(writeFiles(tempFolder(), { "a.yaml": text }), "a.yaml")).ids;

/** Two clones of one repository, each with a store of its own. */
function team() {
  const origin = repository({ "deploy.sh": DEPLOY });
  const [ann, bob] = [0, 1].map(() => {
    const project = tempFolder();
    git(project, "clone", origin, ".");
    const box = sandbox({ project });
    const add = (content) => box.json("memory", "add", "--type", "decision", "--scope", "api", content).id;
    const waiting = () => box.json("memory", "list", "--state", "proposed");
    return { ...box, add, waiting, folder: join(project, ".hardwon/lessons") };
  });
  const send = (from, to) => {
    commit(from.project);
    git(to.project, "pull", "--no-rebase", "--no-edit", from.project, "main");
  };
  return { ann, bob, send };
}

function shareLesson(box) {
  const [failure, fix] = repair("STAGE");
  play(box, [{ ...failure, output: `raw evidence of the upload\n${failure.output}` }, fix]);
  const [{ id }] = box.waiting();
  expect(box.run(["memory", "share", id])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("only an active memory"),
  });
  box.json("memory", "approve", id);
  return box.json("memory", "share", id).file;
}

test("one clone shares, and the other pulls, approves and gets the hint", () => {
  const { ann, bob, send } = team();
  expect(readFileSync(shareLesson(ann), "utf8")).not.toMatch(/raw evidence|from:/);
  send(ann, bob);
  bob.configure({ autoApprove: "all" });
  const [proposal, ...others] = bob.waiting();
  expect([others, ann.waiting(), play(bob, [repair("STAGE")[0]])]).toEqual([[], [], []]);
  bob.json("memory", "approve", proposal.id);
  expect(play(bob, [repair("STAGE")[0]])).toEqual([expect.stringContaining("prefix it with `STAGE=1`")]);
});

test("a memory arrives once whatever becomes of it, and a changed one as a proposed edit, in both directions", () => {
  const { ann, bob, send } = team();
  const [kept, dropped] = [ann.add("Routes use Express"), ann.add("Orders live in MySQL")];
  ann.json("memory", "share", kept, dropped);
  expect(ann.json("memory", "share", kept)).toMatchObject({ shared: [], unchanged: [kept] });
  send(ann, bob);
  const idOf = (word) => bob.waiting().find(({ content }) => content.includes(word)).id;
  const his = idOf("Express");
  bob.json("memory", "approve", his);
  bob.json("memory", "reject", idOf("MySQL"));

  ann.json("memory", "share", ann.json("memory", "edit", kept, "--content", "Routes use Hono", "--reason", "moved").id);
  send(ann, bob);
  expect(bob.waiting()).toMatchObject([{ content: "Routes use Hono", replaces: his }]);
  const hono = idOf("Hono");
  bob.json("memory", "approve", hono);
  expect(bob.json("memory", "list").map(({ content }) => content)).toEqual(["Routes use Hono"]);

  bob.json(
    "memory",
    "share",
    bob.json("memory", "edit", hono, "--content", "Routes use Hono 5", "--reason", "newer").id,
  );
  send(bob, ann);
  expect(ann.waiting()).toMatchObject([{ content: "Routes use Hono 5", target: { content: "Routes use Hono" } }]);
  ann.json("memory", "undo");
  appendFileSync(join(ann.folder, `${kept}.yaml`), "\n");
  expect(ann.waiting()).toEqual([]);
});

test("what two people share at once merges without a conflict", () => {
  const { ann, bob, send } = team();
  ann.json("memory", "share", ann.add("Routes use Express"));
  bob.json("memory", "share", bob.add("Orders live in Postgres"));
  commit(bob.project);
  send(ann, bob);
  expect(bob.waiting()).toMatchObject([{ content: "Routes use Express" }]);
});

test("a private detail in any of them stops all from being shared", () => {
  const { ann } = team();
  const { status, stdout } = ann.run([
    "memory",
    "share",
    ann.add("Routes use Express"),
    ann.add("Ask kim@acme.io, or look at db.acme.internal"),
  ]);
  expect([status, existsSync(ann.folder)]).toEqual([1, false]);
  expect(stdout).toMatch(/e-mail address[\s\S]*private host/);
});

test("a bad line is named, and the rest of a file with a byte order mark and CRLF arrives", () => {
  const { ann, bob, send } = team();
  writeFiles(ann.project, {
    [OLD]: `\ufeff<<<<<<< HEAD\r\n${oldLine("a1", "Routes use Express")}\r\n\r\nv=2 id=a\r\n`,
  });
  send(ann, bob);
  const { stdout, stderr } = bob.run(["memory", "list", "--state", "proposed", "--json"]);
  expect([JSON.parse(stdout).length, stderr.match(/line \d/g)]).toEqual([1, ["line 1", "line 4"]]);
});

test("any content makes one entry, and comes back exactly", () => {
  const property = fc.property(fc.string({ unit: "binary" }), (text) => {
    const memory = { type: "context", scope: "a", content: `x${text}\n- id: forged`, tags: ["a, b"] };
    const read = parseLessons(lessonYaml([entryFor("id1", memory, undefined)]), "a file");
    expect(read.map(({ lesson }) => [lesson.id, bodyOfLesson(lesson)])).toMatchObject([["id1", memory]]);
  });
  fc.assert(property, { seed: 9, numRuns: 300 });
});

test("a narrowed rewrite arrives whole and only asks, and a change of conditions alone is an edit", () => {
  const { ann, bob, send } = team();
  const taught = ann.json("teach", "--replace", "npm install", "--with", "pnpm install").id;
  const narrow = (id, word) => ann.json("memory", "edit", id, "--words", word, "--reason", "narrower").id;
  const narrowed = narrow(taught, "zod");
  expect(ann.json("memory", "share", narrowed).file).toBe(join(ann.folder, `${taught}.yaml`));
  send(ann, bob);
  const [{ id, lesson }] = bob.waiting();
  bob.json("memory", "approve", id);
  expect([lesson.form.do, bob.json("memory", "show", id).delivery]).toEqual(["rewrite", "hint"]);
  bob.json("memory", "approve", id, "--as", "rewrite");
  const acts = (box) => ["zod", "ky"].map((name) => box.json("lessons", "check", `npm install ${name}`).how);
  expect([...acts(ann), ...acts(bob)]).toEqual(["rewrite", "none", "rewrite", "none"]);
  expect(bob.json("memory", "share", id).shared).toEqual([]);

  const next = narrow(narrowed, "ky");
  ann.json("memory", "share", next);
  send(ann, bob);
  expect([ann.waiting(), bob.waiting()]).toMatchObject([[], [{ replaces: id }]]);
  bob.json("memory", "reject", bob.waiting()[0].id);
  ann.json("memory", "share", narrow(next, "got"));
  send(ann, bob);
  expect(bob.waiting()).toMatchObject([{ replaces: id, lesson: { form: { before: { words: ["got"] } } } }]);
});

test("every built-in lesson can be shared, passes its examples, and arrives as it is", () => {
  const ann = sandbox();
  const lessons = packLessons().map(({ lesson: { do: _, ...lesson } }) => lesson);
  const report = ann.run(["memory", "share", ...added(ann, lessonYaml(lessons)), "--json"]).stdout;
  expect(JSON.parse(report)).toMatchObject({ findings: [], file: join(ann.project, ".hardwon/lessons") });
  expect([ann.json("lessons", "test").failed, waitingIn(ann)]).toEqual([0, []]);
  const theirs = waitingIn(sandbox({ project: ann.project }));
  for (const { say, type, scope, tags, ...form } of lessons)
    expect(theirs.find(({ lesson }) => lesson.form.id === form.id).lesson.form).toEqual(form);
});

test.each([
  "why: Ask kim@acme.io",
  'examples: [{ run: make, prints: "Error: no route\\tkim@acme.io" }]',
  "before: { command: make, line: '/db\\.acme\\.internal/' }",
])("the scan reads %s", (part) => {
  const box = sandbox();
  const { status, stdout } = box.run([
    "memory",
    "share",
    ...added(box, `id: a\nsay: Wait.\nafter: { output: no route }\n${part}`),
  ]);
  expect([status, existsSync(join(box.project, ".hardwon"))]).toEqual([1, false]);
  expect(stdout).toMatch(/e-mail address|private host/);
});

test.each([
  ["# ours\n- id: a\n  say: One.\n\n# why\n- ", "id: b\n  say: >\n    Old.", "\n  # after\n- {id: c,   say: Three.}\n"],
  ["\ufeff  - ", "{ id: b, say: Old. }", " # kept\r\n  - id: c\r\n    say: Three.\r\n"],
  ["[{ id: a, say: One. }, ", "{ id: b, say: Old. }", "]"],
  ["id: a\nsay: One.\n---\n", "say: Old.\nid: b", "\n"],
])("an entry of a hand-written file is replaced in place, after %j", (head, entry, tail) => {
  const box = sandbox();
  writeFiles(box.project, { ".hardwon/lessons/ours.yaml": head + entry + tail });
  const { id } = waitingIn(box).find(({ content }) => content.startsWith("Old."));
  box.json("memory", "approve", id);
  const { file } = box.json(
    "memory",
    "share",
    box.json("memory", "edit", id, "--content", "New,\n\nand more.", "--reason", "r").id,
  );
  const text = readFileSync(file, "utf8");
  expect([text.slice(0, head.length), text.slice(-tail.length)]).toEqual([head, tail]);
  expect(parseLessons(text, file).map(({ lesson }) => lesson)).toContainEqual({ id: "b", say: "New,\n\nand more." });
  expect(Object.keys(filesIn(join(box.project, ".hardwon")))).toEqual(["lessons/ours.yaml"]);
});

test("sharing overwrites no other lesson and no bad file, and follows no link", () => {
  const box = sandbox();
  const [a, b, c] = added(box, "[{ id: a, say: One. }, { id: b, say: Two. }, { id: c, say: Three. }]");
  const [folder, outside] = [
    join(box.project, ".hardwon/lessons"),
    writeFiles(tempFolder(), { x: "id: x\nsay: Out." }),
  ];
  const files = { "a.yaml": "id: other\nsay: Other.", "b.yaml": "<<<<<<< HEAD\n" };
  symlinkSync(join(outside, "x"), join(writeFiles(folder, files), "c.yaml"));
  expect([b, c].map((id) => box.run(["memory", "share", a, id]).status)).toEqual([1, 1]);
  expect(filesIn(folder)).toEqual(files);
  expect(box.json("memory", "share", a).file).toBe(join(folder, "a.2.yaml"));
  expect(waitingIn(box)).toMatchObject([{ content: "Other." }]);

  const linked = sandbox();
  mkdirSync(join(linked.project, ".hardwon"));
  symlinkSync(outside, join(linked.project, ".hardwon/lessons"));
  expect(linked.run(["memory", "share", ...added(linked, "id: a\nsay: One.")]).status).toBe(1);
  expect(filesIn(outside)).toEqual({ x: "id: x\nsay: Out." });
});

test("a bad file and a failing lesson cost only themselves, and a command names them once, even after a turn", () => {
  const box = sandbox();
  writeFiles(join(box.project, ".hardwon/lessons"), {
    "a.yaml": "- id: a\n  says: One.\n",
    "b.yaml":
      "- id: b\n  say: Two.\n  before: { command: make }\n  examples:\n    - run: ls\n- { id: c, say: Three. }\n",
    "c.yaml": "id: c\nsay: Again.",
  });
  using store = box.open({ hosted: true });
  expect(receiveShared(store, true).arrived).toBe(1);
  expect(receiveShared(store, true)).toEqual({ arrived: 0, problems: [] });
  const { stderr } = box.run(["memory", "list"]);
  expect(stderr).toMatch(/line 2 of .hardwon\/lessons\/a.yaml.*no such key/);
  expect(stderr).toMatch(/line 5 of .hardwon\/lessons\/b.yaml.*does not act on it/);
  expect(stderr).toMatch(/line 1 of .hardwon\/lessons\/c.yaml.*b.yaml also has a lesson called c/);
  expect(box.run(["memory", "list"]).stderr).not.toMatch(/line [25]/);
  expect(waitingIn(box)).toMatchObject([{ content: "Three." }]);
});

test("every kind of lesson in the release's file arrives and acts", () => {
  const box = sandbox();
  cpSync(join(RELEASE, "shared"), join(box.project, ".hardwon"), { recursive: true });
  const waiting = waitingIn(box);
  const of = (word) => waiting.find(({ content }) => content.includes(word));
  expect([waiting.length, of("errcheck").lesson]).toEqual([10, undefined]);
  box.json("memory", "approve", ...waiting.map(({ id }) => id));
  for (const [command, prints, word] of [
    ["./seed.sh", "Error: SEED_SIZE is not set", "SEED_SIZE=small"],
    ["./migrate.sh", "Error: STAGE is not set", "STAGE=prod"],
    ["./feed.sh", "Error: FEED_FORMAT is not set", "product feed"],
    ["npm run build", "Error: Cannot find module './generated'", "make codegen"],
    ["date -d yesterday", "date: illegal option -- d", "BSD date"],
    ["sed -i 's/a/b/' notes.txt", 'sed: 1: "notes.txt": invalid command code n', "BSD sed"],
  ])
    expect(box.json("lessons", "check", command, "--prints", prints).say).toContain(word);
  box.json("memory", "approve", of("pnpm add").id, "--as", "rewrite");
  expect(box.json("lessons", "check", "yarn add zod").to).toBe("pnpm add zod");
  box.json("memory", "share", ...waiting.map(({ id }) => id));
  expect([box.json("lessons", "test").failed, waitingIn(box)]).toEqual([0, []]);
  expect(existsSync(join(box.project, ".hardwon/lessons/id80.yaml"))).toBe(true);
});

test("what the release noted as arrived does not arrive again, and the folder counts before its file", () => {
  const box = sandbox();
  using store = box.open();
  const [stored] = readdirSync(join(RELEASE, "store/projects"));
  cpSync(join(RELEASE, "store/projects", stored, "team"), join(store.project.folder, "team"), { recursive: true });
  const released = readFileSync(join(RELEASE, "shared/lessons.logfmt"), "utf8").split("\n").slice(0, 9);
  writeFiles(box.project, {
    [OLD]: [...released, oldLine("a1", "Routes use Express")].join("\n"),
    ".hardwon/lessons/a1.yaml": "id: a1\nsay: Routes use Hono",
  });
  expect(waitingIn(box)).toMatchObject([{ content: "Routes use Hono" }]);
});

test("a file that is saved in place arrives at the next turn, however many stand beside it", () => {
  const box = sandbox();
  const note = (n, say) => ({ [`.hardwon/lessons/n${n}.yaml`]: `- { id: n${n}, say: ${say} }\n` });
  for (let n = 0; n < 40; n++) writeFiles(box.project, note(n, `Note number ${n}.`));
  using store = box.open();
  receiveShared(store, true);
  expect(receiveShared(store, true).arrived).toBe(0);
  writeFiles(box.project, note(7, "Deploy on Mondays only."));
  expect(receiveShared(store, true).arrived).toBe(1);
});
