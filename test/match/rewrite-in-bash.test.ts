import { afterAll, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { pendingCall } from "../../src/match/call.ts";
import { stated } from "../../src/match/facts.ts";
import { matchOne } from "../../src/match/match.ts";

const folder = mkdtempSync(join(tmpdir(), "rewrite-"));
afterAll(() => rmSync(folder, { recursive: true }));

// A stand-in reads all of its input before it writes its record, so that a pipe's records are in order.
// They are functions, since starting a program for each would take most of the test's time.
const STAND_INS = `record() {
  local input; IFS= read -rd '' input
  printf '%s\\037' "\${FUNCNAME[1]}" "$OWN" "$ADDED" "$WRAPPED" "$input" "$@" $'\\036' >> "$LOG"
  echo printed
  [[ " $* " != *" fail "* ]]
}
tool() { record "$@"; }
better() { record "$@"; }
other() { record "$@"; }
wrap() { WRAPPED=wrap$WRAPPED "$@"; }
timeout() { shift; WRAPPED=timeout$WRAPPED "$@"; }
prepare() { printf 'prepare\\037\\036\\037' >> "$LOG"; echo prepared; }
export -f record tool`;

/** Runs each line in a subshell of one Bash. */
function runAll(lines) {
  const quoted = lines.map((line) => `'${line.replaceAll("'", "'\\''")}'`);
  const runs = quoted.map(
    (line, at) => `(export LOG=${at}.log; : >$LOG; eval ${line}) >${at}.out 2>${at}.err; echo $?`,
  );
  writeFileSync(join(folder, "all.sh"), [STAND_INS, ...runs].join("\n"));
  const options = { cwd: folder, env: { PATH: process.env.PATH }, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] };
  const statuses = spawnSync("bash", ["all.sh"], options).stdout.trim().split("\n");
  expect(statuses).toHaveLength(lines.length);
  return statuses.map((status, at) => {
    const [log, stdout, stderr] = ["log", "out", "err"].map((end) =>
      readFileSync(join(folder, `${at}.${end}`), "utf8"),
    );
    const records = log.split("\x1f\x1e\x1f").slice(0, -1);
    const calls = records.map((record) => {
      const [program, own, added, wrapped, input, ...args] = record.split("\x1f");
      return { program, own, added, wrapped, input, args };
    });
    return { status, stdout, stderr, calls };
  });
}

const each = (args, old, fresh) => args.flatMap((word) => (old.test(word) ? fresh : word));

/** A `command` and its `becomes`, and what they should do to the record of a call. */
const CHANGES = [
  ["tool build ...", "ADDED='a b' tool build ...", () => ({ added: "a b" })],
  ["tool build ...", "wrap tool build ...", ({ wrapped }) => ({ wrapped: `wrap${wrapped}` })],
  ["tool build ...", "prepare && tool build ...", () => ({})],
  ["timeout <limit> tool build ...", "tool build ...", () => ({ wrapped: "" })],
  ["tool build ... --pool=<pool> ...", "tool build ... ...", ({ args }) => ({ args: each(args, /^--pool=/, []) })],
  ["tool build ...", "tool build --new 'x y' ...", ({ args }) => ({ args: args.toSpliced(1, 0, "--new", "x y") })],
  ["tool build ...", "better build ...", () => ({ program: "better" })],
  ["tool build ... -A ...", "tool build ... -v '' ...", ({ args }) => ({ args: each(args, /^-A$/, ["-v", ""]) })],
  [
    "tool build ... {a,b} ...",
    "tool build ... '{a,b}' ...",
    ({ args }) => ({ args: each(each(args, /^a$/, "{a,b}"), /^b$/, []) }),
  ],
];

function rewritten(line, [command, becomes]) {
  const call = pendingCall(line, { cwd: folder, root: folder });
  return matchOne({ id: "one", say: "Do.", before: { command }, becomes }, "rewrite", call, stated())?.to;
}

const pick = fc.constantFrom;
const gap = pick(" ", " ", "  ", "\t", " \\\n ");
const spaced = (words) =>
  fc.tuple(...words.flatMap((word) => [gap, fc.constant(word)])).map((parts) => parts.slice(1).join(""));
const NOISE = [
  "fail",
  "tool",
  "'tool build -A'",
  '"é 😀 $OWN"',
  "x\\ y",
  "''",
  "5",
  "2>&1",
  "$'\\t;'",
  '"$(tool build hidden -A)"',
];

/** The calls that are to be changed say `build seen`. */
const simple = fc
  .tuple(
    pick([], ["OWN=1"], ["OWN='tool build'"]),
    pick([], [], ["timeout", "9"]),
    pick(["tool", "build", "seen"], ["tool", "build", "seen"], ["tool", "check"], ["other", "tool", "build"]),
    fc.shuffledSubarray(NOISE, { maxLength: 3 }).chain((noise) => {
      const words = [...noise, "-A", "--pool=threads", "{a,b}"];
      return fc.shuffledSubarray(words, { minLength: words.length });
    }),
    pick([], [], ["2>/dev/null"], ["<<<'tool build'"]),
  )
  .chain((parts) => spaced(parts.flat()));

const hidden = pick(
  "bash -c 'tool build hidden -A {a,b}'",
  "{ other <<EOF\ntool build seen -A\nEOF\n}",
  "{ other # tool build seen -A\n}",
);
// A later command of a pipe must read its input, or it would not wait for the earlier one.
const pipeline = fc
  .tuple(
    pick("", "", "! "),
    fc.oneof({ arbitrary: simple, weight: 4 }, hidden),
    fc.array(
      simple.filter((text) => !/<<<|\$\(/.test(text)),
      { maxLength: 1 },
    ),
  )
  .map(([not, first, rest]) => not + [first, ...rest].join(" | "));
const joined = (part) =>
  fc.tuple(part, pick(" && ", "&&", " || ", "; ", "\n", " &&\n"), part).map((parts) => parts.join(""));
const list = fc.oneof(pipeline, joined(pipeline));
const compound = fc
  .tuple(list, pipeline, fc.nat(6))
  .map(
    ([a, b, shape]) =>
      [
        a,
        `(${a})`,
        `{ ${a}; } | other`,
        `if ${a}; then ${b}; else other; fi`,
        `for n in 1 2; do ${a}; done`,
        `{ ${a} & wait; }`,
        `{ tool build seen -A {a,b} <<EOF\ntool build seen\nEOF\n}`,
      ][shape],
  );

test("in a real Bash, a rewrite changes the matched words and nothing else", () => {
  const drawn = fc.sample(fc.tuple(fc.oneof(compound, joined(compound)), pick(...CHANGES)), {
    seed: Number(process.env.SEED ?? 16),
    numRuns: Number(process.env.RUNS ?? 300),
  });
  const cases = drawn.map(([line, change]) => ({ line, change, result: rewritten(line, change) }));
  const applied = cases.filter(({ result }) => result !== undefined);
  const runs = runAll(applied.flatMap(({ line, result }) => [line, result]));
  const isMatched = ({ args }) => args[1] === "seen";
  for (const [at, { line, change, result }] of applied.entries()) {
    const [[before, after], [, becomes, effect]] = [runs.slice(2 * at), change];
    const about = `${line}\nbecame\n${result}`;
    expect(before.stderr, about).toBe("");
    const stdout = after.stdout.replaceAll("prepared\n", "");
    expect({ ...after, stdout, calls: after.calls.filter(({ program }) => program !== "prepare") }, about).toEqual({
      ...before,
      calls: before.calls.map((call) => (isMatched(call) ? { ...call, ...effect(call) } : call)),
    });
    if (becomes.startsWith("prepare") && after.calls.some(isMatched)) {
      const earlier = after.calls.slice(0, after.calls.findIndex(isMatched)).map(({ program }) => program);
      expect(earlier, about).toContain("prepare");
    }
    expect(rewritten(result, change), about).toBeUndefined();
  }
  // Refusing every line would pass the property too.
  for (const one of CHANGES) expect(applied.filter(({ change }) => change === one).length).toBeGreaterThan(5);
}, 120_000);
