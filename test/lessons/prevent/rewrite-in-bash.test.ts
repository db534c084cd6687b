import { afterAll, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { rewritten } from "../../../src/lessons/prevent/rewrite.ts";

const folder = mkdtempSync(join(tmpdir(), "rewrite-"));
afterAll(() => rmSync(folder, { recursive: true }));

// A stand-in reads all of its input before it writes its record, so that a pipe's records are in order.
const RECORDS = `IFS= read -rd '' input
printf '%s\\037' "\${0##*/}" "$OWN" "$ADDED" "$WRAPPED" "$input" "$@" $'\\036' >> "$LOG"
echo printed
[[ " $* " != *" fail "* ]]`;
const PROGRAMS = {
  tool: RECORDS,
  better: RECORDS,
  other: RECORDS,
  wrap: 'WRAPPED=wrap$WRAPPED exec "$@"',
  timeout: 'shift; WRAPPED=timeout$WRAPPED exec "$@"',
  prepare: `printf 'prepare\\037\\036\\037' >> "$LOG"; echo prepared`,
};
mkdirSync(join(folder, "bin"));
for (const [name, script] of Object.entries(PROGRAMS))
  writeFileSync(join(folder, "bin", name), `#!${Bun.which("bash")}\n${script}\n`, { mode: 0o755 });

function run(line) {
  const LOG = join(folder, "log");
  writeFileSync(LOG, "");
  const env = { PATH: `${join(folder, "bin")}:${process.env.PATH}`, LOG };
  const { status, stdout, stderr } = spawnSync("bash", ["-c", line], {
    cwd: folder,
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
  });
  const records = readFileSync(LOG, "utf8").split("\x1f\x1e\x1f").slice(0, -1);
  const calls = records.map((record) => {
    const [program, own, added, wrapped, input, ...args] = record.split("\x1f");
    return { program, own, added, wrapped, input, args };
  });
  return { status, stdout, stderr, calls };
}

const each = (args, old, fresh) => args.flatMap((word) => (old.test(word) ? fresh : word));

/** A change, and what it should do to the record of a call. */
const CHANGES = [
  [{ kind: "prefix", text: "ADDED='a b'" }, () => ({ added: "a b" })],
  [{ kind: "prefix", text: "wrap" }, ({ wrapped }) => ({ wrapped: `wrap${wrapped}` })],
  [{ kind: "prefix", text: "prepare &&" }, () => ({})],
  [{ kind: "drop", text: "timeout 30", wrapper: true }, () => ({ wrapped: "" })],
  [{ kind: "drop", text: "--pool=forks" }, ({ args }) => ({ args: each(args, /^--pool=/, []) })],
  [{ kind: "flag", text: "--new 'x y'" }, ({ args }) => ({ args: ["build", "--new", "x y", ...args.slice(1)] })],
  [{ kind: "replace", instead: "tool", text: "better" }, () => ({ program: "better" })],
  [{ kind: "replace", instead: "-A", text: "-v ''" }, ({ args }) => ({ args: each(args, /^-A$/, ["-v", ""]) })],
  [
    { kind: "quote", instead: "{a,b}", text: "'{a,b}'" },
    ({ args }) => ({ args: each(each(args, /^a$/, "{a,b}"), /^b$/, []) }),
  ],
];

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
  const applied = new Map(CHANGES.map(([change]) => [change, 0]));
  const property = fc.property(fc.oneof(compound, joined(compound)), pick(...CHANGES), (line, [change, effect]) => {
    const changesFor = ({ argv }) => (argv[0] === "tool" && argv[1] === "build" ? [change] : undefined);
    const place = { cwd: folder, root: folder };
    const result = rewritten(line, place, changesFor);
    if (result === undefined) return;
    applied.set(change, applied.get(change) + 1);
    const [before, after] = [run(line), run(result)];
    const isMatched = ({ args }) => args[1] === "seen";
    expect(before.stderr).toBe("");
    expect({
      ...after,
      stdout: after.stdout.replaceAll("prepared\n", ""),
      calls: after.calls.filter(({ program }) => program !== "prepare"),
    }).toEqual({
      ...before,
      calls: before.calls.map((call) => (isMatched(call) ? { ...call, ...effect(call) } : call)),
    });
    if (change.text === "prepare &&" && after.calls.some(isMatched))
      expect(after.calls.slice(0, after.calls.findIndex(isMatched)).map(({ program }) => program)).toContain("prepare");
    expect(rewritten(result, place, changesFor)).toBeUndefined();
  });
  fc.assert(property, { seed: Number(process.env.SEED ?? 16), numRuns: Number(process.env.RUNS ?? 300) });
  // Refusing every line would pass the property too.
  expect(Math.min(...applied.values())).toBeGreaterThan(5);
}, 120_000);
