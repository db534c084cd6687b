import { describe, expect, test } from "bun:test";
import { readShell } from "../../src/read/index.ts";
import { LABELLED, RECORDED } from "./cases.ts";

/** Pairs of cases that show one error, and are known to get two fingerprints. Any other miss fails, and so does one that is mended. */
const KNOWN_SPLITS = [
  "a-bun-test-012 and a-bun-test-013",
  "a-bun-test-013 and a-bun-test-014",
  "a-bun-test-013 and a-bun-test-015",
  "a-bun-test-013 and a-bun-test-016",
  "a-node-test-019 and a-node-test-022",
  "a-node-test-022 and a-node-test-023",
];

describe("the labelled cases", () => {
  const all = LABELLED.map((one) => ({ ...one, reading: readShell(one) }));
  const gates = all.filter(({ gate }) => gate);
  const faults = all.filter(({ fault }) => fault);
  const pairs = faults.flatMap((a, index) =>
    faults
      .slice(0, index)
      .filter((b) => a.tool === b.tool)
      .map((b) => ({
        id: `${b.id} and ${a.id}`,
        same: a.fault === b.fault,
        merged: a.reading.failure !== undefined && a.reading.failure.fingerprint === b.reading.failure?.fingerprint,
      })),
  );

  test.each([
    ["a gate and its kind are found", gates, ({ gate, reading }) => reading.gates[0]?.kind === gate, []],
    ["a look-alike is left alone", all.filter(({ gate }) => !gate), ({ reading }) => reading.gates.length === 0, []],
    [
      "a verdict that shows is read",
      gates.filter(({ decidable, truth }) => decidable && truth !== "EMPTY"),
      ({ truth, reading }) => reading.verdict === truth,
      [],
    ],
    [
      "what did not pass is no PASS",
      gates.filter(({ truth }) => truth !== "PASS"),
      ({ reading }) => reading.verdict !== "PASS",
      [],
    ],
    [
      "what passed is no FAIL",
      gates.filter(({ truth }) => truth === "PASS"),
      ({ reading }) => reading.verdict !== "FAIL",
      [],
    ],
    ["the same error has the same fingerprint", pairs.filter(({ same }) => same), ({ merged }) => merged, KNOWN_SPLITS],
    ["another error has another fingerprint", pairs.filter(({ same }) => !same), ({ merged }) => !merged, []],
  ])("%s", (_, cases, isRight, known) => {
    expect(cases.length).toBeGreaterThan(40);
    expect(cases.filter((one) => !isRight(one)).map(({ id }) => id)).toEqual(known);
  });
});

describe("the recorded runs", () => {
  test.each(RECORDED.map((one) => [one.id, one] as const))(
    "%s reads the same with and without its exit code",
    (_, one) => {
      const plain = readShell(one);
      const masked = readShell({ ...one, command: `${one.command} 2>&1 | tail -200`, exit: 0 });
      const verdict = one.truth === "PASS" || one.truth === "FAIL" ? one.truth : "UNKNOWN";
      expect(plain.gates.map(({ kind }) => kind)).toEqual([one.gate as never]);
      expect([plain.verdict, masked.verdict]).toEqual([verdict, verdict]);
      expect(masked.failure?.fingerprint).toBe(plain.failure?.fingerprint);
      expect(plain.failure?.cause).not.toBe("unknown");
    },
  );

  test("the different errors of one tool have different fingerprints", () => {
    const prints = RECORDED.filter(({ truth }) => truth === "FAIL").map(
      (one) => `${one.tool} ${readShell(one).failure?.fingerprint}`,
    );
    expect(new Set(prints).size).toBe(prints.length);
  });
});

describe("every failing case", () => {
  const failing = [...LABELLED, ...RECORDED].flatMap((one) => {
    const { failure } = readShell(one);
    return failure ? [{ one, failure }] : [];
  });
  const changedBy = (alter: (entry: (typeof failing)[number]) => object): string[] =>
    failing
      .filter(
        (entry) => readShell({ ...entry.one, ...alter(entry) }).failure?.fingerprint !== entry.failure.fingerprint,
      )
      .map(({ one }) => one.id);

  test("has a bounded message and excerpt", () => {
    expect(failing.length).toBeGreaterThan(300);
    expect(failing.filter(({ failure }) => failure.message.length > 200 || failure.excerpt.length > 1000)).toEqual([]);
  });

  test("gives its fingerprint again from its excerpt", () => {
    expect(changedBy(({ failure }) => ({ output: failure.excerpt, exit: 1, cwd: "/elsewhere" }))).toEqual([]);
  });

  test("keeps its fingerprint in colour and with CRLF", () => {
    expect(changedBy(({ one }) => ({ output: one.output.replaceAll("\n", "\x1b[0m\r\n\x1b[31m") }))).toEqual([]);
  });

  test.each(["/srv/my projects/商店", "C:\\Users\\Zoë\\shop"])("keeps its fingerprint in %s", (cwd) => {
    const move = (text: string): string =>
      text.replace(
        /\/home\/user\/app(?![\w-])([\w./-]*)/g,
        (_, rest: string) => cwd + (cwd.startsWith("C:") ? rest.replaceAll("/", "\\") : rest),
      );
    const command = (text: string): string => text.replace(/\/home\/user\/app\b/, () => `'${cwd}'`);
    expect(changedBy(({ one }) => ({ cwd, command: command(one.command), output: move(one.output) }))).toEqual([]);
  });
});
