import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { exportDocument, readExport } from "../../src/memory/formats/export.ts";
import { parseLooseLogfmt } from "../../src/memory/formats/loose-logfmt.ts";
import { importMemories, readMemoryFiles } from "../../src/memory/importing.ts";
import { bodyOf } from "../../src/memory/memory.ts";
import { listMemories } from "../../src/memory/recall.ts";
import { openThreads } from "../../src/runtime/threads.ts";
import { Refusal } from "../../src/store/refusal.ts";
import { filesIn, git, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";
import { add, body, contents, PERSON, plainSandbox, propose } from "./support.ts";

const SIMPLE = join(import.meta.dir, "../fixtures/imports/simple-memory");
const SELF = join(import.meta.dir, "../fixtures/imports/self-improvement");
const SAMPLE = readFileSync(join(SIMPLE, "2026-12-25.logfmt"), "utf8");
const SEEDED = { seed: 20_260_103, numRuns: 2000 };

const importPath = (store, path, approve = false) =>
  importMemories(store.memories, readMemoryFiles(path, store.project.root), { approve, reason: "a test" });
const dayFolder = (text, others = {}) => writeFiles(tempFolder(), { "2026-01-01.logfmt": text, ...others });
const row = (content, rest = "") => `ts=2026-01-01T00:00:00Z type=context scope=s content="${content}"${rest}\n`;
const oldestFirst = (store) => listMemories(store.memories, {}).reverse();

describe("the sample stores", () => {
  test.each([
    ["as it is", SIMPLE],
    ["with CRLF and a BOM", dayFolder(`\ufeff${SAMPLE.replaceAll("\n", "\r\n")}`)],
    ["in UTF-16", dayFolder(Buffer.from(`\ufeff${SAMPLE}`, "utf16le"))],
  ])("simple-memory imports whole, %s", (_, path) => {
    using store = plainSandbox().open();
    expect(importPath(store, path)).toMatchObject({ imported: 5, skipped: [], unreadable: [] });
    expect(oldestFirst(store)).toMatchObject([
      { state: "proposed", author: "import", type: "decision", scope: "auth", tags: ["cookies", "security"] },
      { content: 'Run "pnpm codegen" before the type check', extra: { issue: "#41" } },
      { scope: "api routes", content: "Each handler does three things:\n1. parse\n2. authorise\n3. call one service" },
      { content: "The SDK is installed in C:\\new\\tools" },
      { content: "提交信息用中文写" },
    ]);
    expect(importPath(store, path)).toMatchObject({ op: undefined, imported: 0, duplicates: 5 });
  });

  test("self-improvement gives its four live rows, accounts for the others, and undoes as one", () => {
    const machine = sandbox();
    git(machine.project, "remote", "add", "origin", "git@example.com:acme/shop.git");
    using store = machine.open();
    const { op, skipped, unreadable } = importPath(store, SELF, true);
    expect(
      oldestFirst(store)
        .map(({ content, global }) => [content, global])
        .sort(),
    ).toEqual([
      ["Coupon rounding still fails for JPY", false],
      ["Tag first\nthen publish from C:\\out", false],
      ["The SDK is in C:\\new\\tools", false],
      ["pnpm", true],
    ]);
    expect(openThreads(store)).toMatchObject([{ text: "Coupon rounding still fails for JPY" }]);
    expect([...skipped, ...unreadable].map(({ line, reason }) => `${line} ${reason}`)).toEqual([
      "5 it is superseded",
      "6 it is blocked",
      "7 it is quarantined",
      "8 it belongs to another repository",
    ]);
    store.memories.apply({ action: "undo", target: op }, PERSON);
    expect([oldestFirst(store), openThreads(store)]).toEqual([[], []]);
  });
});

test.each([
  ["is no record", "just some words\n"],
  ["is cut", `${row("cut").slice(0, -3)}\n`],
  ["holds two records", "ts=1 type=context scope=a content=one ts=2 type=context scope=b content=two\n"],
  ["has an unknown type", row("x").replace("context", "rumour")],
  ["is too long", row("x".repeat(4001))],
  ["has a huge field", row("x", ` kw=${"k".repeat(70_000)}`)],
])("a line that %s is listed, and its neighbours are imported", (_, line) => {
  using store = plainSandbox().open();
  expect(importPath(store, dayFolder(row("one") + line + row("two"))).unreadable).toMatchObject([{ line: 2 }]);
  expect(contents(store, "proposed")).toEqual(["one", "two"]);
});

test("an import is redacted, and brings back nothing that was rejected or blocked", () => {
  const machine = plainSandbox();
  using store = machine.open();
  const secret = ["hunt", "er22"].join("");
  store.memories.apply({ action: "reject", ids: [propose(store, "Skip the tests").id] }, PERSON);
  const text =
    row("skip the tests.") + row(`DB_PASSWORD=${secret}`, ` token=${secret}`) + row("x").replace("00Z", "09Z");
  const folder = dayFolder(text, { "blocklist.logfmt": 'ts=2026-01-01T00:00:09Z reason="cut' });
  expect(importPath(store, folder)).toMatchObject({ imported: 1, skipped: [{ line: 3 }, { line: 1 }] });
  expect(JSON.stringify(filesIn(machine.home))).not.toContain(secret);
});

test("an export imports into another store as it was, with the fields of a later release", () => {
  using source = plainSandbox().open();
  using target = plainSandbox().open();
  add(source, 'a "b"\\\n界', { tags: ["t"], extra: { issue: "4" } });
  const document = exportDocument(oldestFirst(source));
  document.memories[0].weight = 3;
  const write = (value) => join(writeFiles(tempFolder(), { "m.json": JSON.stringify(value) }), "m.json");
  importPath(target, write(document));
  expect(oldestFirst(target).map(bodyOf)).toEqual([
    { ...bodyOf(oldestFirst(source)[0]), extra: { issue: "4", weight: "3" } },
  ]);
  expect(() => importPath(target, write({ ...document, version: 3 }))).toThrow("m.json has format version 3");
});

test("an item of an export with an unknown state is unreadable, not skipped", () => {
  const document = { ...exportDocument([]), memories: [body("c", { state: "Active" })] };
  expect(readExport("file", document)).toMatchObject({ skipped: [], unreadable: [{ line: 1 }] });
});

test("10,000 memories import and undo in seconds", () => {
  using store = plainSandbox().open();
  const rows = Array.from({ length: 10_000 }, (_, n) =>
    row(`Module ${n} in src/m${n}.ts needs a token before step ${n % 7}`),
  );
  const start = process.cpuUsage();
  const { op, imported } = importPath(store, dayFolder(rows.join("")), true);
  expect([imported, store.memories.project.index.total("active")]).toEqual([10_000, 10_000]);
  store.memories.apply({ action: "undo", target: op }, PERSON);
  expect(contents(store)).toEqual([]);
  expect(process.cpuUsage(start).user / 1e6).toBeLessThan(15);
});

describe("fuzzing", () => {
  const pieces = ['"', "\\", "\n", " ", "a", "=", " tags=x", "界", "\\n"];
  const content = fc.string({ unit: fc.constantFrom(...pieces), minLength: 1 });
  const read = (text) => parseLooseLogfmt(text).map(({ fields }) => fields?.content);

  test("what the other plugins write is read back exactly, in both of their escapings", () => {
    const plain = (text) => row(text.replaceAll('"', '\\"'));
    const escaped = (text) => row(JSON.stringify(text).slice(1, -1), " esc=1");
    const property = fc.property(
      fc.array(content, { maxLength: 4 }),
      fc.constantFrom(plain, escaped),
      (texts, write) => {
        expect(read(texts.map(write).join(""))).toEqual(texts);
      },
    );
    fc.assert(property, SEEDED);
  });

  test("damage to one record of a file changes no other", () => {
    const damage = fc.string({ unit: fc.constantFrom(...pieces, "\0", "ts=", 'content="'), maxLength: 4 });
    const middle = row("two words", " tags=a").trimEnd();
    const property = fc.property(fc.nat(middle.length), fc.nat(40), damage, (at, cut, put) => {
      const found = read(`${row("one")}${middle.slice(0, at)}${put}${middle.slice(at + cut)}\n${row("three")}`);
      expect([found[0], found.at(-1)]).toEqual(["one", "three"]);
    });
    fc.assert(property, SEEDED);
  });

  test("any JSON is refused, or every item of it is accounted for", () => {
    const item = fc.oneof(
      fc.jsonValue(),
      fc.dictionary(fc.constantFrom("tags", "state", "lesson", "x"), fc.jsonValue()).map((more) => body("c", more)),
    );
    const property = fc.property(fc.jsonValue(), fc.array(item, { maxLength: 4 }), (other, memories) => {
      expect(() => readExport("file", other)).toThrow(Refusal);
      expect(Object.values(readExport("file", { ...exportDocument([]), memories })).flat()).toHaveLength(
        memories.length,
      );
    });
    fc.assert(property, { ...SEEDED, numRuns: 500 });
  });

  test.each([" ", '\\" ', '\\" a=b', " a=b", "\\", 'ts=1 content="\n', 'a=b \\"\n', "\n", "a"])(
    "256 KiB of %j is read at once",
    (unit) => {
      const text = unit.repeat(262_144 / unit.length);
      const start = process.cpuUsage();
      parseLooseLogfmt(`a=b${text}x\ncontent="${text}`);
      expect(process.cpuUsage(start).user / 1e6).toBeLessThan(2);
    },
  );
});
