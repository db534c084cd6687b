import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { History } from "../../src/history/files.ts";
import { Library } from "../../src/improve/library.ts";
import { loadSettings } from "../../src/runtime/settings.ts";
import { readSkills } from "../../src/skills/front-matter.ts";
import { readText } from "../../src/store/files.ts";
import { appendShared, parseSharedLines, readShared } from "../../src/store/shared-files.ts";
import { refused, skill, staged, TOKEN } from "../skills/support.ts";
import { tempFolder, writeFiles } from "../support/sandbox.ts";

const saved = (bytes) => join(writeFiles(tempFolder(), { file: bytes }), "file");
const wide = (text) => Buffer.from(text, "utf16le");
const latin1 = (text) => Buffer.from(text, "latin1");
const TEXT = "one\nRené 提交 😀 \ufffd\n";

test.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a byte order mark", Buffer.from(`\ufeff${TEXT}`)],
  ["UTF-16LE", wide(`\ufeff${TEXT}`)],
  ["UTF-16BE", wide(`\ufeff${TEXT}`).swap16()],
])("%s is read, with a replacement character of its own", (_, bytes) => {
  expect(readText(saved(bytes))).toBe(TEXT);
});

test.each([
  ["Windows-1252", latin1("one\r\nRené\r\n"), 2],
  ["UTF-8 that is cut inside a character", Buffer.from("one\n\n提").subarray(0, -1), 3],
  ["UTF-16 that is cut inside a character", wide("\ufeffone\ntwo").subarray(0, -1), 2],
  ["UTF-16 with no byte order mark", wide("one\n"), 1],
  ["UTF-32", Buffer.of(0xff, 0xfe, 0, 0, 97, 0, 0, 0), 1],
])("%s is refused, with the file and the line", (_, bytes, line) => {
  const path = saved(bytes);
  expect(() => readText(path)).toThrow(`${path} is not valid UTF-8, nor UTF-16 with a byte order mark (line ${line})`);
});

test("settings that are not valid text are named, and the defaults apply", () => {
  const HOME = writeFiles(tempFolder(), { ".config/hardwon/config.json": latin1('{"privateTerms": ["René"]}') });
  expect(loadSettings({ HOME })).toMatchObject({
    settings: { privateTerms: [] },
    problems: [expect.stringContaining("config.json: it is not valid UTF-8")],
  });
});

test("in a shared file an invalid line costs only itself, and the file is not written to", () => {
  const bytes = latin1("one\nRené\nthree\n");
  const root = writeFiles(tempFolder(), { ".hardwon/notes": bytes });
  expect(parseSharedLines(readShared(root, "notes"), (text) => ({ text }))).toEqual({
    items: [{ text: "one" }, { text: "three" }],
    problems: [{ line: 2, reason: expect.stringContaining("not valid UTF-8") }],
  });
  expect(() => appendShared(root, "notes", ["four"])).toThrow("not valid UTF-8");
  expect(readFileSync(join(root, ".hardwon/notes"))).toEqual(bytes);
});

test("a history that is cut inside a character keeps its session, and names the cause", () => {
  const head = { type: "session", version: 3, id: "s", timestamp: "2026-01-01T00:00:00Z", cwd: "/shop" };
  using history = new History([saved(Buffer.from(`${JSON.stringify(head)}\n{"text": "提`).subarray(0, -1))]);
  expect(history.sessions).toHaveLength(1);
  expect(history.problems).toMatchObject([
    { skipped: false, reason: expect.stringMatching(/line 2.*not valid UTF-8/) },
  ]);
});

test("a skill that is not valid text does not keep the others from a host", () => {
  const root = writeFiles(tempFolder(), { "a/SKILL.md": latin1(skill("a", "René")), "b/SKILL.md": skill("b") });
  expect(readSkills([join(root, "a"), join(root, "b")])).toMatchObject([{ name: "b" }]);
});

test("invalid text in a skill can be neither waived nor approved", () => {
  const { skills } = staged({ "ship/SKILL.md": skill("ship"), "ship/notes.md": latin1("René") });
  const { findings } = JSON.parse(skills("scan", "ship", "--json").stdout);
  expect(findings).toMatchObject([{ file: "notes.md", kind: "invalid text" }]);
  expect(skills("waive", "ship", findings[0].id, "--reason", "fine")).toMatchObject(refused("cannot be waived"));
  expect(skills("approve", "ship")).toMatchObject(refused("1 finding"));
});

test("a token in UTF-16 with no byte order mark is found", () => {
  const { skills } = staged({ "ship/SKILL.md": skill("ship"), "ship/notes.md": wide(`Use ${TOKEN}\n`) });
  const { findings } = JSON.parse(skills("scan", "ship", "--json").stdout);
  expect(findings.map(({ kind }) => kind)).toEqual(["embedded secret", "binary file"]);
});

test.each([
  ['{"run": "r",}', "it is not valid JSON"],
  ['{"run": 1}', "run: Invalid input"],
])("the library entry %s is refused with its cause", (text, cause) => {
  const root = writeFiles(tempFolder(), { ".hardwon/library/shop/one/entry.json": text });
  expect(() => new Library(root).list()).toThrow(cause);
});
