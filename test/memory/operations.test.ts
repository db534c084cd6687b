import { expect, test } from "bun:test";
import { appendFileSync, writeFileSync } from "node:fs";
import { recall } from "../../src/memory/recall.ts";
import { operationLog, versionsOf } from "../../src/memory/versions.ts";
import { encodeLine } from "../../src/store/log.ts";
import { sandbox, tempFolder } from "../support/sandbox.ts";
import { add, body, contents, dropIndex, journalPath, journalText, PERSON, plainSandbox, propose } from "./support.ts";

const act = (store, action, ...ids) => store.memories.apply({ action, ids }, PERSON);
const edit = (store, id, content) => store.memories.apply({ action: "edit", id, wording: { content } }, PERSON);
const undo = (store, { op }) => store.memories.apply({ action: "undo", target: op }, PERSON);

test("an edit supersedes, keeps the old version in the history, and cannot be made twice", () => {
  using store = plainSandbox().open();
  const first = add(store, "Use npm");
  const second = edit(store, first.id, "Use pnpm");
  expect(versionsOf(store.memories, first.id)).toMatchObject([
    { memory: { content: "Use npm", state: "superseded", supersededBy: second.id } },
    { memory: { content: "Use pnpm", state: "active" }, before: "Use npm" },
  ]);
  expect(() => edit(store, first.id, "Use yarn")).toThrow(`it is superseded by ${second.id}`);
});

test("an undo that a later operation depends on names it", () => {
  using store = plainSandbox().open();
  const added = add(store, "Use npm");
  const deleted = act(store, "delete", added.id);
  expect(() => undo(store, added)).toThrow(`${deleted.op} (delete)`);
});

test.each(["delete", "block", "unblock"])("%s needs a reason", (action) => {
  using store = plainSandbox().open();
  const { id } = add(store, "Use npm");
  expect(() => store.memories.apply({ action, ids: [id] }, { actor: "person", reason: " " })).toThrow("Give a reason");
});

test("unblock gives a memory back the state that it had", () => {
  using store = plainSandbox().open();
  const ids = [add(store, "one").id, propose(store, "two").id];
  act(store, "block", ...ids);
  act(store, "unblock", ...ids);
  expect([contents(store), contents(store, "proposed")]).toEqual([["one"], ["two"]]);
});

test("a bulk approval is all or nothing, and undoes as one", () => {
  using store = plainSandbox().open();
  const ids = ["one", "two", "three"].map((content) => propose(store, content).id);
  act(store, "delete", ids[2]);
  expect(() => act(store, "approve", ...ids)).toThrow("Conflict");
  expect(contents(store)).toEqual([]);
  undo(store, act(store, "approve", ids[0], ids[1]));
  expect(contents(store, "proposed")).toEqual(["one", "two"]);
});

test.each([false, true])(
  "a reworded proposal replaces what the first one would have (first rejected: %p)",
  (rejected) => {
    using store = plainSandbox().open();
    const first = propose(store, "Use pnpm 9", { replaces: add(store, "Use npm").id });
    const second = propose(store, "Use pnpm 10", { replaces: first.id });
    if (rejected) act(store, "reject", first.id);
    act(store, "approve", second.id);
    expect(contents(store, "active", "proposed")).toEqual(["Use pnpm 10"]);
  },
);

test("a global memory is seen from another project, and one operation can span both journals", () => {
  const machine = plainSandbox();
  using store = machine.open();
  using other = sandbox({ home: machine.home, project: tempFolder() }).open();
  const ids = [add(store, "everywhere", {}, { global: true }).id, add(store, "here").id];
  expect(contents(other)).toEqual(["everywhere"]);
  const deleted = act(store, "delete", ...ids);
  expect(operationLog(store.memories)[0]).toMatchObject({ op: deleted.op, changed: 2 });
  expect(contents(other)).toEqual([]);
  undo(store, deleted);
  expect(contents(store)).toEqual(["everywhere", "here"]);
});

test.each([
  'say "hi" \\',
  "a\nb\r\n\tc\0",
  "\nv=1 ts=2026 op=x action=add content=forged crc=00000000\n",
  "true",
  " 界\ud800 ",
])("%j comes back exactly, as one memory", (content) => {
  using store = plainSandbox().open();
  add(store, content);
  dropIndex(store);
  expect(contents(store)).toEqual([content]);
});

test("the limit of 4,000 characters also holds for a text that redaction lengthens", () => {
  using store = plainSandbox().open();
  add(store, "x".repeat(4000));
  expect(() => add(store, "x".repeat(4001))).toThrow("4,000 characters");
  expect(() => add(store, "token=a ".repeat(500))).toThrow("4,000 characters");
});

test("a bulk operation that was cut at any byte counts whole or not at all, and the next write lands", () => {
  using store = plainSandbox().open();
  store.memories.apply({ action: "import", bodies: [body("one"), body("two")], approve: true }, PERSON);
  const whole = journalText(store);
  const firstLine = whole.indexOf("\n");
  for (const cut of [1, 30, firstLine, firstLine + 1, firstLine + 30, whole.length - 2, whole.length - 1]) {
    writeFileSync(journalPath(store), whole.slice(0, cut));
    expect(contents(store)).toEqual([]);
    add(store, "next");
    expect(contents(store)).toEqual(cut === whole.length - 1 ? ["next", "one", "two"] : ["next"]);
  }
});

test("keys of a later release are kept, through an edit too", () => {
  using store = plainSandbox().open();
  add(store, "first");
  const head = { ts: "2026-01-01T00:00:00.000Z", op: "o1", action: "add", actor: "person", memory: "m1" };
  appendFileSync(
    journalPath(store),
    encodeLine({ ...head, state: "active", type: "context", scope: "s", content: "c", colour: "red" }),
  );
  expect(store.memories.get(edit(store, "m1", "d").id).extra).toEqual({ colour: "red" });
});

test.each([
  ["中文", "提交信息用中文写"],
  ["parse config", "Call parseConfig once"],
  ["parseConfig", "Call parseConfig once"],
  ["c++", "The core is C++"],
  ["C#", "The client is C#"],
  ["migrating", "Migrate before the tests"],
  ["cafe", "Meet at the café"],
  ["billing", "Amounts are in cents"],
  ["money", "Amounts are in cents"],
  ['cents" OR NEAR(* ^-', "Amounts are in cents"],
])("the query %j finds just %j", (query, content) => {
  using store = plainSandbox().open();
  const plain = ["提交信息用中文写", "Call parseConfig once", "The core is C++", "The client is C#", "The driver is C"];
  const bodies = [...plain, "Migrate before the tests", "Meet at the café"].map((one) => body(one));
  bodies.push(body("Amounts are in cents", { scope: "billing", tags: ["money"] }));
  store.memories.apply({ action: "import", bodies, approve: true }, PERSON);
  expect(recall(store.memories, query, {}).map((memory) => memory.content)).toEqual([content]);
});

test("a match is found behind many better ones that the filter hides", () => {
  using store = plainSandbox().open();
  const hidden = Array.from({ length: 60 }, (_, index) => body(`deploy ${index}`, { scope: "web" }));
  const content = "Before you deploy the billing service, drain its queue";
  const bodies = [body(content, { scope: "billing" }), ...hidden];
  store.memories.apply({ action: "import", bodies, approve: true }, PERSON);
  expect(recall(store.memories, "deploy", { limit: 2 }).map(({ content }) => content)).toEqual([
    "deploy 59",
    "deploy 58",
  ]);
  expect(recall(store.memories, "deploy", { scope: "billing" })).toMatchObject([{ content }]);
});
