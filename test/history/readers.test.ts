import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { History } from "../../src/history/files.ts";
import { readResult } from "../../src/read/reading.ts";
import { CHECKOUT, tempFolder, writeFiles } from "../support/sandbox.ts";
import { claudeCode, codex, FORMATS, opencode1, pi, REPAIR, session } from "./sessions.ts";

setDefaultTimeout(60_000);

const folder = tempFolder();
const recorded = (name) => readFileSync(join(CHECKOUT, "test/fixtures/hosts", name), "utf8");
const SAMPLES = {
  "opencode-1.json": recorded("opencode-1.json"),
  "opencode-2.json": recorded("opencode-2.json"),
  "pi.jsonl": recorded("pi.jsonl"),
  "codex.jsonl": codex(session("s", REPAIR)),
  "claude-code.jsonl": claudeCode(session("s", [...REPAIR, { command: "echo ünï 字", output: "ünï 字" }])),
};

function readPath(path) {
  using history = new History([path]);
  const events = history.sessions.flatMap((one) => one.events());
  return { events, results: events.flatMap(({ result }) => result ?? []), problems: history.problems };
}

function read(name, content) {
  writeFileSync(join(folder, name), content);
  return readPath(join(folder, name));
}

test.each(Object.keys(FORMATS))("%s gives each call's command, exit code and own output", (name) => {
  const { results, problems } = read(name, FORMATS[name](session("s", REPAIR)));
  expect(results.map(({ action, output }) => [action.command, action.exit, output.trim()])).toEqual([
    ["./migrate.sh", 1, "Error: STAGE is not set"],
    ["STAGE=dev ./migrate.sh", 0, "migrated"],
  ]);
  expect(problems).toEqual([]);
});

const pretty = (text) => JSON.stringify(JSON.parse(text), null, 2);
const SAVED_AS = {
  "a byte order mark": (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "blank lines": (text) => `\n${text.replaceAll("\n", "\n\n  \n")}`,
  "no last newline": (text) => text.trimEnd(),
  "UTF-16LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};

for (const [name, text] of Object.entries(SAMPLES)) {
  describe(name, () => {
    const whole = read(name, text);
    const isLines = name.endsWith(".jsonl");

    test("is read without a problem, with a failure among its calls", () => {
      expect(whole.problems).toEqual([]);
      expect(whole.results.filter(({ action }) => action.exit > 0).length).toBeGreaterThan(0);
    });

    test.each(Object.keys(SAVED_AS))("reads the same with %s", (form) => {
      expect(read(name, SAVED_AS[form](isLines ? text : pretty(text)))).toEqual(whole);
    });

    test("reads the same under the other extension", () => {
      expect(read(isLines ? "other.json" : "other.jsonl", isLines ? text : pretty(text))).toEqual(whole);
    });

    test("cut anywhere, it gives only calls that it held, and says so if a line is torn", () => {
      const cutAt = (length) => {
        const kept = text.slice(0, length);
        const { results, problems } = read(name, kept);
        expect(results).toEqual(whole.results.slice(0, results.length));
        const isTorn = !kept.endsWith("\n") && text[length] !== "\n";
        if (isTorn) expect(problems).not.toEqual([]);
      };
      fc.assert(fc.property(fc.integer({ min: 1, max: text.length - 2 }), cutAt), { seed: 7, numRuns: 100 });
    });

    test("with any one value replaced, nothing throws and no other call changes", () => {
      const documents = isLines ? text.trim().split("\n") : [text];
      const placesIn = (value) =>
        typeof value === "object" && value !== null
          ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
          : [];
      const junk = fc.constantFrom(undefined, null, -1, 1e308, true, "", [], {}, [null]);
      const spoil = (pick, value) => {
        const parsed = documents.map((one) => JSON.parse(one));
        const places = parsed.flatMap(placesIn);
        const [holder, key] = places[pick % places.length];
        holder[key] = value;
        const { results } = read(name, parsed.map((one) => JSON.stringify(one)).join("\n"));
        for (const result of results) readResult(result, "/project", []);
        const gist = ({ action, status, output }) => JSON.stringify([action, status, output]);
        const known = whole.results.map(gist);
        expect(results.filter((one) => !known.includes(gist(one))).length).toBeLessThanOrEqual(1);
      };
      fc.assert(fc.property(fc.noBias(fc.nat(100_000)), junk, spoil), { seed: 7, numRuns: 200 });
    });
  });
}

test.each([pi, claudeCode, codex])("a cut-off last line costs only that line, and is named", (format) => {
  const text = format(session("s", [...REPAIR, { command: "ls" }]));
  const { results, problems } = read("cut.jsonl", text.slice(0, -20));
  expect(results.map(({ action }) => action.command)).toEqual(REPAIR.map(({ command }) => command));
  expect(problems).toMatchObject([{ skipped: false, reason: expect.stringMatching(/^1 line could not be read/) }]);
});

test("an export that caught opencode's banner is read", () => {
  const text = SAMPLES["opencode-1.json"];
  expect(read("a.json", `Exporting session: ses_1\n${text}`)).toEqual(read("a.json", text));
});

test("in a folder, damaged and oversized files are named and skipped, and other JSON is passed over", () => {
  const good = opencode1(session("ses_1", REPAIR));
  const files = writeFiles(tempFolder(), {
    "binary.db": "SQLite format 3\0 and then nothing of the kind",
    "cut.json": good.slice(0, 200),
    "good.json": good,
    "headless.jsonl": pi(session("p", REPAIR)).replace(/.*\n/, ""),
    "huge.jsonl": "",
    "nowhere.json": good.replace('"directory"', '"folder"'),
    "settings.json": '{"theme": "dark"}',
  });
  truncateSync(join(files, "huge.jsonl"), 257 * 1024 * 1024);
  const { results, problems } = readPath(files);
  expect(results).toHaveLength(2);
  expect(problems.map(({ path, skipped }) => [path.slice(files.length + 1), skipped])).toEqual(
    ["binary.db", "cut.json", "headless.jsonl", "huge.jsonl", "nowhere.json"].map((name) => [name, true]),
  );
  expect(problems[3].reason).toBe("it is 257 MiB, over the limit of 256 MiB");
});

test("a call at an impossible time is left out, and counted", () => {
  const { results, problems } = read("a.json", opencode1(session("s", [{ command: "ls", at: 1e18 }, ...REPAIR])));
  expect([results.length, problems[0].reason]).toEqual([2, "1 record of s could not be read"]);
});

test.each([pi, claudeCode, codex])("a call that has lost its tool's name is counted as damage", (format) => {
  const { results, problems } = read("a.jsonl", format(session("s", REPAIR)).replace('"name":', '"nom":'));
  expect([results.length, problems[0].reason]).toEqual([1, "1 record of s could not be read"]);
});
