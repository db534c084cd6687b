import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { readLessonFile } from "../../src/lessons/write/files.ts";
import { callOf } from "../../src/match/examples.ts";
import { formSchemas } from "../../src/match/form.ts";
import { matchOne } from "../../src/match/match.ts";
import { problemsOf } from "../../src/match/problems.ts";
import { lessonYaml, parseLessons } from "../../src/match/yaml.ts";
import { repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

const read = (text) => parseLessons(text, "a.yaml").map(({ lesson }) => lesson);
const HEAD = "- id: a\n  say: Hi.\n";
const times = (amount, make) => Array.from({ length: amount }, (_, at) => make(at)).join("");

const SAMPLE = `- id: database-down
  say: Start the café with \`pnpm db:up\`.
  after: { output: ECONNREFUSED 127.0.0.1:5432 }
  examples:
    - { run: pnpm test, prints: "Error: connect ECONNREFUSED 127.0.0.1:5432", acts: true }

- id: pnpm-not-npm
  say: This project uses pnpm.
  before: { command: npm install ..., unless: npm ... -g ... }
  if: { not: { port: 5432 } }
  do: rewrite
  becomes: pnpm install ...
  examples:
    - { run: cd web && npm install zod | tail, becomes: cd web && pnpm install zod | tail }
    - { run: npm install -g typescript, acts: false }
`;

test("lessons are printed as people write them, in the form's order and with no anchors", () => {
  const reversed = read(SAMPLE).map((one) => ({
    why: undefined,
    ...Object.fromEntries(Object.entries(one).reverse()),
  }));
  expect(lessonYaml(reversed)).toBe(SAMPLE);
  const long = { output: "word ".repeat(30).trim() };
  expect(lessonYaml([{ id: "a", say: "Hi.", after: [long, long] }])).toBe(
    `${HEAD}  after:\n${times(2, () => `    - output: ${long.output}\n`)}`,
  );
});

test.each([
  ["", []],
  ["# Nothing yet.\n", []],
  [lessonYaml([]), []],
  ["id: a\nsay: Hi.", ["a"]],
  [`---\n${HEAD}---\nid: b\nsay: Hi.\n---\n`, ["a", "b"]],
])("%j holds %j", (text, ids) => expect(read(text).map(({ id }) => id)).toEqual(ids));

test.each(["404", "true", "no", "null", "1.10", "0x10", "123456789012", "12e456789012", "007"])(
  "an unquoted %s is that text",
  (text) => {
    const after = { output: text, error: [text], command: text };
    expect(
      read(`{ id: ${text}, say: ${text}, after: { output: ${text}, error: [${text}], command: ${text} } }`),
    ).toEqual([{ id: text, say: text, after }]);
  },
);

test("numbers, yes and no, capitals, comments and aliases are read as they are meant", () => {
  const [one, two] = read(`${HEAD}  after: &down
    output: refused # by the database
  if: { port: ["5432", 80], os: macOS }
  examples: [{ run: x, acts: no, if: Yes, exit: "2" }]
- { id: b, say: "issue #12", after: *down }`);
  expect(one).toMatchObject({ if: { port: [5432, 80], os: "macos" }, examples: [{ acts: false, if: true, exit: 2 }] });
  expect(two).toEqual({ id: "b", say: "issue #12", after: { output: "refused" } });
});

test("a key has its line, and one that is not written has that of the nearest", () => {
  const [, { lineOf }] = parseLessons(SAMPLE, "a.yaml");
  expect([lineOf(), lineOf(["examples", 1]), lineOf(["before", "dir"])]).toEqual([7, 15, 9]);
});

test.each([
  ["befor: { command: x }", /3: `befor`: there is no such key.* before,/],
  ["after:\n    - output: x\n    - outpt: y", /5: `after.outpt`: there is no such key/],
  ["constructor: x", /3: `constructor`: there is no such key/],
  ["say: Again.", /3: `say`: it is given twice/],
  ["after: oops", /3: `after`: give keys with values/],
  ["after: { output: [] }", /3: `after.output`: it is empty/],
  ["after: { output: /(/ }", /3: `after.output`: the pattern cannot be used/],
  ["if: { port: [80, http] }", /3: `if.port`: give a whole number/],
  ["if: { port: 70000 }", /3: `if.port`: it is over the limit of 65535/],
  ["if: { os: [linux, mac] }", /3: `if.os`: give one of: linux, macos/],
  ["examples: [{ run: x, acts: maybe }]", /3: `examples.acts`: give true or false/],
  ["examples: { run: x }", /3: `examples`: give a list/],
  ["do: rewrite", /3: `do`: a rewrite needs `before`/],
  ["\n- id: b", /4: `say`: it is missing/],
  ["\n- { id: a, say: Twin. }", /4: `id`: the lesson on line 1 is also called a/],
  ["\n<<<<<<< HEAD", /4: this is a merge conflict marker/],
  ["after:\n\toutput: x", /4: .*indented with a tab/],
  ["why: Error: no such file", /3: `why`: .*single quotes/],
  ["why:\n    - Error: no such file", /4: `why`: .*single quotes/],
  ["after: { output: Error: no }", /3: .*single quotes/],
  ["after: { output: no, not this }", /3: `after.not this`: .*quote a text with a comma/],
  ["after: { output: issue #12 }", /3: .*single quotes/],
  ["after:\n    output: issue #12", /4: `after.output`: ` #` starts a comment.*single quotes/],
  ["why: #12 says so", /3: `why`: ` #` starts a comment/],
  ["why: `npm` is slow", /3: `why`: .*single quotes/],
  ["why: *.ts", /3: `why`: .*single quotes/],
  ["why: **Never** do it", /3: `why`: .*single quotes/],
  ["why: {name}", /3: `why`: .*single quotes/],
  ["why: {name} is missing", /3: `why`: .*quote/],
  ["why: !important thing", /3: `why`: .*single quotes/],
  ["why: &str is wanted", /3: .*single quotes/],
  ['why: "/\\d+/"', /3: `why`: .*backslash.*single quotes/],
  ["why:\u00a0Pasted.", /3: it has a no-break space/],
  ["before: { command: npm\u00a0test }", /3: `before.command`: it has a no-break space/],
  ["\n```", /4: this is a Markdown fence/],
])("%j is refused with its line and its cause", (rest, message) => {
  expect(() => read(`${HEAD}  ${rest}\n`)).toThrow(new RegExp(`^a\\.yaml:(?:${message.source})`));
});

const note = (at) => `- { id: a${at}, say: Hi. }\n`;
const BOMB = `${HEAD}  after: &c [&b { output: [&a x${", *a".repeat(49)}] }${", *b".repeat(49)}]\n`;

test.each([
  ["1 MiB", "#".repeat(2 ** 20 + 1)],
  ["1,000 lessons", times(1001, note)],
  ["10 levels", "[".repeat(500_000)],
  ["10 levels", "- ".repeat(500_000)],
  ["YAML tokens", `[${"a,".repeat(500_000)}]`],
  ["aliases repeat", BOMB + times(999, (at) => `- { id: b${at}, say: Hi., after: *c }\n`)],
  ["/patterns/", times(600, (at) => `- { id: a${at}, say: Hi., after: { output: [/a${at}/, /b${at}/] } }\n`)],
])("a file over the limit is refused, which names it: %s", (limit, text) => expect(() => read(text)).toThrow(limit));

test("a file at the limit of lessons is read, and an alias of itself is not followed for ever", () => {
  const [, lesson] = read(SAMPLE);
  expect(read(lessonYaml(Array.from({ length: 1000 }, (_, at) => ({ ...lesson, id: `a${at}` }))))).toHaveLength(1000);
  expect(() => read(`${HEAD}  after: &a [*a]`)).toThrow("give keys with values");
});

test.each([
  ["a byte order mark", `\ufeff${SAMPLE}`],
  ["CRLF", SAMPLE.replaceAll("\n", "\r\n")],
  ["UTF-16", Buffer.from(`\ufeff${SAMPLE}`, "utf16le")],
  ["UTF-16, big end first", Buffer.from(`\ufeff${SAMPLE}`, "utf16le").swap16()],
])("a file that is saved with %s is the same", (_, bytes) => {
  const written = readLessonFile(join(writeFiles(tempFolder(), { "a.yaml": bytes }), "a.yaml"));
  expect(written.map(({ lesson }) => lesson)).toEqual(read(SAMPLE));
  expect(written[1].lineOf()).toBe(7);
});

test("a lesson that is printed and read again is equal, and acts the same", () => {
  const pieces = [
    ..."'\":#\n\n  \t\r,[]{}*&!|>%@`\\-?é日😀\u00a0\u2028\ufeff\u0085",
    ": ",
    " #",
    "...",
    "---",
    "<name>",
  ];
  const words = ["1.10", "0x10", "true", "no", "null", "=======", "error", "/a.*b/"];
  const text = fc
    .array(fc.constantFrom(...pieces, ...words), { minLength: 1, maxLength: 8 })
    .map((all) => all.join(""));
  const several = (one) => fc.oneof(one, fc.array(one, { minLength: 1, maxLength: 3 }));
  const word = fc.constantFrom("...", "<name>", "404", "'a: b'", '"#1"', "-g", "é");
  const command = fc.array(word, { maxLength: 2 }).map((all) => ["npm", ...all].join(" "));
  const lessons = fc
    .record(
      {
        id: fc.constantFrom("a", "1.10", "true"),
        say: text,
        after: several(fc.record({ output: several(text) })),
        before: fc.record({ command: several(command) }),
        if: fc.record({ not: fc.record({ port: several(fc.integer({ min: 1, max: 65_535 })), file: text }) }),
        examples: fc.array(fc.record({ run: text, prints: text, acts: fc.boolean() }), { maxLength: 2 }),
        why: several(text),
      },
      { requiredKeys: ["id", "say"] },
    )
    .filter((one) => formSchemas().lesson.safeParse(one).success && problemsOf(one).next().done);
  let acted = 0;
  const property = fc.property(
    lessons,
    command,
    fc.option(text, { nil: undefined, freq: 2 }),
    (lesson, run, prints) => {
      const all = [lesson, { ...lesson, id: "next" }];
      const again = read(lessonYaml(all));
      expect(again).toEqual(all);
      const call = callOf({ run, prints });
      const [was, is] = [lesson, again[0]].map((one) => call && matchOne(one, "stop", call, () => false));
      expect(is).toEqual(was);
      if (was) acted++;
    },
  );
  fc.assert(property, { seed: Number(process.env.SEED ?? 3), numRuns: Number(process.env.RUNS ?? 300) });
  expect(acted).toBeGreaterThan(5);
});

test("`lessons test` names each failure, goes on after a bad file, and makes no store", () => {
  const project = repository({
    ".hardwon/lessons/a.yaml": "- id: a\n",
    ".hardwon/lessons/b.yml": SAMPLE.replace("acts: false", "acts: true"),
    ".hardwon/lessons/notes.md": "Not YAML: [",
    "web/good.yaml": SAMPLE,
  });
  const box = sandbox({ project });
  expect(box.run(["lessons", "test"])).toMatchObject({
    status: 1,
    stdout: `.hardwon/lessons/a.yaml:1: \`say\`: it is missing.
.hardwon/lessons/b.yml:15: pnpm-not-npm: the lesson does not act on it
2 passed, 2 failed\n`,
  });
  expect(JSON.parse(box.run(["lessons", "test", "--json"], { cwd: join(project, "web") }).stdout)).toMatchObject({
    failed: 2,
    failures: [{ id: null }, { file: "../.hardwon/lessons/b.yml", line: 15, id: "pnpm-not-npm" }],
  });
  expect(box.json("lessons", "test", "web")).toEqual({ passed: 3, failed: 0, failures: [] });
  expect(existsSync(box.home)).toBe(false);
});

test("`lessons test` fails for want of files only if they were named", () => {
  const { run } = sandbox();
  expect(run(["lessons", "test"])).toMatchObject({ status: 0, stdout: expect.stringContaining("no lesson files") });
  expect(run(["lessons", "test", ".", "gone.yaml"])).toMatchObject({
    status: 1,
    stdout: ". holds no .yaml files.\nThere is no file at gone.yaml.\n0 passed, 2 failed\n",
  });
});
