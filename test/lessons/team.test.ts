import { expect, test } from "bun:test";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parseTeamFile, sharedFields } from "../../src/lessons/team/file.ts";
import { formatRecord } from "../../src/store/logfmt.ts";
import { play, repair } from "../support/play.ts";
import { commit, git, repository, sandbox, tempFolder } from "../support/sandbox.ts";

const DEPLOY = '#!/bin/sh\necho "Error: STAGE is not set" >&2; exit 1\n';

/** Two clones of one repository, each with a store of its own. */
function team() {
  const origin = repository({ "deploy.sh": DEPLOY });
  const [ann, bob] = [0, 1].map(() => {
    const project = tempFolder();
    git(project, "clone", origin, ".");
    const box = sandbox({ project });
    const add = (content) => box.json("memory", "add", "--type", "decision", "--scope", "api", content).id;
    const waiting = () => box.json("memory", "list", "--state", "proposed");
    return { ...box, add, waiting, file: join(project, ".hardwon/lessons.logfmt") };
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
  box.json("memory", "share", id);
}

test("one clone shares, and the other pulls, approves and gets the hint", () => {
  const { ann, bob, send } = team();
  shareLesson(ann);
  expect(readFileSync(ann.file, "utf8")).not.toContain("raw evidence");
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
  appendFileSync(ann.file, "\n");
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
  expect([status, existsSync(ann.file)]).toEqual([1, false]);
  expect(stdout).toMatch(/e-mail address[\s\S]*private host/);
});

test("a bad line is named, and the rest of a file with a byte order mark and CRLF arrives", () => {
  const { ann, bob, send } = team();
  ann.json("memory", "share", ann.add("Routes use Express"));
  writeFileSync(ann.file, `\ufeff<<<<<<< HEAD\r\n${readFileSync(ann.file, "utf8").trim()}\r\n\r\nv=2 id=a\r\n`);
  send(ann, bob);
  const { stdout, stderr } = bob.run(["memory", "list", "--state", "proposed", "--json"]);
  expect([JSON.parse(stdout).length, stderr.match(/line \d/g)]).toEqual([1, ["line 1", "line 4"]]);
});

test("any content makes one line, and comes back exactly", () => {
  const property = fc.property(fc.string({ unit: "binary" }), (text) => {
    const memory = { type: "context", scope: "a", content: `x${text}\nv=1 id=forged`, tags: ["a, b"] };
    const { shared, problems } = parseTeamFile(formatRecord(sharedFields("id1", "2026-01-01T00:00:00.000Z", memory)));
    expect([problems, [...shared.values()]]).toMatchObject([[], [{ id: "id1", body: memory }]]);
  });
  fc.assert(property, { seed: 9, numRuns: 300 });
});
