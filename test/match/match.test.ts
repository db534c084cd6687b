import { expect, test } from "bun:test";
import fc from "fast-check";
import { lookUpFor } from "../../src/lessons/deliver/deliver.ts";
import { addLessons } from "../../src/lessons/queue/decisions.ts";
import { callOf, tryExamples } from "../../src/match/examples.ts";
import { stated } from "../../src/match/facts.ts";
import { match, matchOne, whyFirst } from "../../src/match/match.ts";
import { packLessons } from "../../src/match/packs/index.ts";
import { sentenceOf } from "../../src/match/sentence.ts";
import { sandbox } from "../support/sandbox.ts";

const lesson = (form) => ({ id: "one", say: "Do.", ...form });
const acts = (form, example) => Boolean(matchOne(lesson(form), "stop", callOf(example), stated()));
const words = (count, word = "a") => Array(count).fill(word).join(" ");

// A `before`, the lines that it matches, and the lines that it must not.
const COMMANDS = [
  ["npm test", ["npm test", "a && npm  test 2>&1 | tail", "(npm test)"], ["npm test a", "npm", "npm tests"]],
  ["npm test ...", ["npm test", "npm test a 'b c'"], ["npm run test", "pnpm test"]],
  ["git push ... -f ...", ["git push -f", "git push a -f b"], ["git push -fu", "git push; rm -f a"]],
  ["npm run <script>", ["npm run a", "npm run 'a b'"], ["npm run", "npm run a b"]],
  ["cp <file> <file>", ["cp a a"], ["cp a b"]],
  ["jest --pool=<pool>", ["jest --pool=forks"], ["jest --pool forks"]],
  [["npm ci", "yarn ..."], ["npm ci", "yarn add a"], ["npm add a"]],
  ["git commit ... -n ...", ["git commit -n"], ["git commit -m 'a -n b'", 'git commit -m "-n"', "git commit # -n"]],
  ["npm ci", ["cat <<E\na\nE\nnpm ci"], ["cat <<E\nnpm ci\nE", "echo 'a; npm ci'", "echo npm ci", "man npm ci"]],
  ["npm ci", ["A=1 B='c d' npm ci", "env A=1 npm ci", "timeout -k 1 9 npm ci", "ls | xargs -n 1 npm ci"], []],
  ["npm ci", ["nice timeout 9 npm ci"], ["sudo npm ci", "poetry run npm ci", "docker exec web npm ci", "ssh a npm ci"]],
  ["sudo npm ...", ["sudo npm ci"], ["npm ci"]],
  ["CI=1 npm ci", ["CI=1 npm ci", "A=1 CI=1 npm ci"], ["npm ci", "CI=0 npm ci"]],
  [{ command: "npm i ...", unless: "npm ... -g ..." }, ["npm i a", "npm i -g a; npm i"], ["npm i -g", "npm i '-g'"]],
  [{ program: "pytest", words: ["-x"] }, ["pytest a -x", "uv run pytest -x"], ["pytest", "echo pytest -x"]],
  [{ command: "make", dir: "." }, ["make", "cd a && cd .. && make"], ["cd a && make"]],
  [{ command: "make", dir: "apps/*" }, ["cd apps/web && make"], ["make", "cd apps/web/src && make"]],
  [{ command: "make", dir: "web/**" }, ["cd web && make", "cd web/a/b; make"], ["cd website && make"]],
  [{ command: "make", dir: ["**", "!vendor/**"] }, ["make"], ["cd vendor/a && make", "cd /etc && make"]],
].map(([before, hits, misses]) => ({
  before: before.command || before.program ? before : { command: before },
  hits,
  misses,
}));

test.each(COMMANDS)("$before matches $hits and not $misses", ({ before, hits, misses }) => {
  expect([...hits, ...misses].filter((run) => acts({ before }, { run }))).toEqual(hits);
});

const OUTPUTS = [
  ["Connection  Refused", ["Error: connection\n refused"], ["Error: refused connection"]],
  ["a.c (1)", ["Error: a.c (1)"], ["Error: abc 1"]],
  ["/port \\d+ is taken$/", ["Error: port 80 is taken\nBye"], ["Error: port x is taken", "Error: Port 80 is taken"]],
  ["/port \\d+/i", ["Error: PORT 80"], []],
  [["one thing", "/other\\b/"], ["Error: one thing", "Error: other"], ["Error: others"]],
].map(([output, hits, misses]) => ({ output, hits, misses }));

test.each(OUTPUTS)("the output $output is in $hits and not in $misses", ({ output, hits, misses }) => {
  expect([...hits, ...misses].filter((prints) => acts({ after: { output } }, { run: "./a", prints }))).toEqual(hits);
});

test("a pattern that would stall a backtracking engine is answered", () => {
  expect(acts({ after: { output: "/(a+)+b$/" } }, { run: "./a", prints: `Error: ${"a".repeat(5000)}!b` })).toBe(false);
});

test("many `...` on a long line neither stall nor change the answer", () => {
  const [command, run] = ["tool ... a ... a ... a ... a ... b c ...", `tool ${words(500)}`];
  expect(acts({ before: { command } }, { run })).toBe(false);
  expect(acts({ before: { command } }, { run: `${run} b c` })).toBe(true);
  const unless = "tool ... <word> ... <word> -g";
  expect(acts({ before: { command: "tool ...", unless } }, { run: `tool ${words(300, "x")} a b a -g` })).toBe(false);
});

test.each([
  [{ file: "a.lock" }, undefined, true],
  [{ file: "a.lock" }, false, false],
  [{ file: "a.lock" }, { not: { file: "a.lock" } }, false],
  [{ not: { port: 5432 } }, undefined, true],
  [{ not: { port: 5432 } }, { port: 5432 }, false],
  [{ not: { port: 5432 } }, false, false],
  [{ os: ["linux", "darwin"] }, { os: "macos" }, true],
  [{ os: "macos" }, { os: "linux" }, false],
  [{ program: ["a", "b"] }, { not: { program: "b" } }, false],
])("a lesson that needs %j, in an example with %j, acts: %p", (needs, given, expected) => {
  const examples = [expected, !expected].map((acts) => ({ run: "make", if: given, acts }));
  const tried = tryExamples({ before: { command: "make" }, if: needs, examples });
  expect(tried.map(({ problem }) => Boolean(problem))).toEqual([false, true]);
});

const candidate = ({ command = "npm ...", ...rest }) => ({
  ...{ lesson: lesson({ before: { command } }), granted: "hint", source: "draft", global: false, trust: 0 },
  ...rest,
});

// The loser of each pair is better in all that counts for less.
test.each([
  ["it acts before the command runs", { granted: "stop", source: "pack", global: true }, { source: "person" }],
  ["its advice is the more exact", { global: true }, { source: "pointer", trust: 9 }],
  ["its advice is the more exact", { source: "pointer", global: true }, { source: "pack", trust: 9 }],
  ["it is the project's own", {}, { global: true, source: "person" }],
  ["a person wrote it", { source: "person" }, { trust: 9 }],
  ["its fix has done better", { trust: 1 }, { command: "npm ci" }],
  ["it is the narrower", { command: "npm ci" }, {}],
])("a lesson wins because %s", (because, ...pair) => {
  const [winner, loser] = pair.map(candidate);
  const [first, second] = match([loser, winner], callOf({ run: "npm ci" }), stated());
  expect(first.candidate).toBe(winner);
  expect(whyFirst(first, second)).toBe(because);
});

test.each([
  ["hint", {}, "It is a note for the digest, and acts on no call."],
  ["stop", { before: { command: "make", dir: "." } }, "It stops exactly `make`, in the project's root, once."],
  ["hint", { before: { command: "a <b>" } }, "It gives its hint with the result of any command like `a <b>`."],
  ["hint", { after: { output: "refused" } }, 'It gives its hint when any call fails with "refused".'],
  [
    "rewrite",
    { before: { command: "npm i ...", unless: "... -g ..." }, becomes: "pnpm i ...", if: { not: { file: "a" } } },
    "While `a` is not there, it rewrites `npm i` with any arguments, but not `... -g ...`, to `pnpm i ...`.",
  ],
  [
    "hint",
    { after: { command: "make", output: "/a+/" }, before: { command: "make" }, becomes: "just" },
    "It gives its hint when exactly `make` fails with text like `/a+/`.",
  ],
])("as a %s, %j reads: %s", (how, form, sentence) => expect(sentenceOf(lesson(form), how)).toBe(sentence));

test("the cues hide no lesson that matches", () => {
  const conditions = [
    ...COMMANDS.map(({ before }) => before),
    ...["... -f ...", "<any> ci", "timeout ...", "./bin/a ...", "a ... b", "python -m pytest ..."]
      .concat("bash -c <text>", "bash -c 'npm ci'", "A='c d' ...", "env ... npm ...", "... 'b c'", "npx jest@1 ...")
      .map((command) => ({ command })),
    { program: "a", words: ["b"] },
    { program: "npm", words: ["A=1"] },
  ];
  const forms = [
    ...conditions.flatMap((one) => [{ before: one }, { after: one }]),
    ...OUTPUTS.map(({ output }) => ({ after: { output } })),
  ];
  const lessons = [
    ...forms.map((form, at) => ({ id: `l${at}`, say: `Do ${at}.`, ...form })),
    ...packLessons().map((one) => one.lesson),
  ];
  using store = sandbox().open();
  const asHints = lessons.map((one) => ({ ...one, do: undefined }));
  addLessons(store, asHints, {});

  const known = [...COMMANDS.flatMap(({ hits }) => hits), "./bin/a", "python -m pytest", "bash -c 'npm ci'"];
  const run = fc
    .tuple(
      fc.constantFrom("", "", "A=1 ", "A='c d' ", "env A=1 ", "timeout 9 ", "sudo ", "ls | ", "cd web && "),
      fc.constantFrom(...known, "a", "npx jest@1", "/usr/bin/npm ci"),
      fc.constantFrom("", "", " b", " 'b c'", " -f", ` ${words(60)} b`),
    )
    .map((parts) => parts.join(""));
  const prints = fc.constantFrom(undefined, undefined, undefined, ...OUTPUTS.flatMap(({ hits }) => hits));
  const examples = [...fc.sample(fc.record({ run, prints }), { seed: 23, numRuns: 600 })];
  const found = new Set();
  for (const example of [...examples, ...lessons.flatMap((one) => one.examples ?? [])]) {
    const call = callOf(example);
    if (!call) continue;
    const filed = lookUpFor(store.memories, call).map((memory) => memory.lesson.form.id);
    const ids = lessons.filter((one) => matchOne(one, "stop", call, stated(one.if))).map(({ id }) => id);
    expect(filed, example.run).toEqual(expect.arrayContaining(ids));
    for (const id of ids) found.add(id);
  }
  expect(found.size).toBeGreaterThan(lessons.length * 0.8);
});
