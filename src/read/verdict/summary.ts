import { RUNNERS } from "../runners/index.ts";
import type { Runner } from "../runners/runner.ts";
import { sieve } from "../sieve.ts";
import type { Counts } from "../types.ts";

/** What runners say about their own run. */
export interface Summary {
  failed: boolean;
  /** The index of the last line that reports success, or -1. */
  passedAt: number;
  /** No test ran. */
  empty: boolean;
  /** The success comes from a line that sums up the whole run. */
  conclusive: boolean;
  counts: Counts | undefined;
}

const PHRASES: Record<keyof Counts, string> = {
  passed: "pass(?:ed|ing)?|succeeded",
  failed: "fail(?:ed|ing)?|errors?|cancelled",
  skipped: "skip(?:ped)?|pending|ignored|todo",
};
const PHRASE = new RegExp(
  Object.entries(PHRASES)
    .map(
      ([count, phrase]) =>
        String.raw`\b(?<${count}>\d+) (?:${phrase})\b(?!:)|\b(?:${phrase}):? +(?<${count}After>\d+)\b(?! [a-z])`,
    )
    .join("|"),
  "gi",
);

const sumUps = sieve(
  RUNNERS.flatMap(({ totals, fail, empty, pass }) => [totals, fail, empty, pass]).filter(
    (pattern) => pattern !== undefined,
  ),
);

export function summarise(lines: string[], runners: readonly Runner[]): Summary {
  const summary: Summary = { failed: false, passedAt: -1, empty: false, conclusive: false, counts: undefined };
  let saidEmpty = false;
  const areKnown = runners.every((runner) => RUNNERS.includes(runner));
  for (const [index, line] of lines.entries()) {
    if (areKnown && sumUps(line).length === 0) continue;
    let counted = false;
    for (const runner of runners) {
      const totals = counted ? null : runner.totals?.exec(line);
      const counts = totals ? countsIn(totals, line) : undefined;
      if (counts) {
        counted = true;
        summary.counts = sum(summary.counts, counts);
      }
      if (runner.fail?.test(line) || (counts?.failed ?? 0) > 0) summary.failed = true;
      if (runner.empty?.test(line)) saidEmpty = true;
      if (runner.pass?.test(line) || (counts?.passed ?? 0) > 0) {
        summary.passedAt = index;
        summary.conclusive = runner.conclusive ?? false;
      }
    }
  }
  const { counts } = summary;
  const noneRan = counts
    ? counts.passed + counts.failed === 0 && !onlyZeroFailures(lines)
    : saidEmpty && !hasTestPass(lines, runners);
  summary.empty = noneRan && !summary.failed;
  return summary;
}

/** A `tail` that cut off the count of passes leaves "0 fail", which says nothing about how many ran. */
const onlyZeroFailures = (lines: string[]): boolean => /^ +0 fail$/.test(lines[0] ?? "");

/** Go says "no test files" of some packages while others pass. A build tool's "success" is no such pass. */
const hasTestPass = (lines: string[], runners: readonly Runner[]): boolean =>
  runners.some(({ pass, ran = pass, totals, empty }) => empty && !totals && lines.some((line) => ran?.test(line)));

function countsIn(totals: RegExpExecArray, line: string): Counts {
  const number = (text: string | undefined): number => Number(text ?? 0);
  if (totals.groups) {
    const failed = number(totals.groups.failed) + number(totals.groups.errors);
    const skipped = number(totals.groups.skipped);
    // Negative where the total stood on an earlier line, which the sum puts right.
    return { passed: number(totals.groups.total) - failed - skipped, failed, skipped };
  }
  const counts: Counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { groups = {} } of line.matchAll(PHRASE)) {
    for (const count of ["passed", "failed", "skipped"] as const)
      counts[count] += number(groups[count] ?? groups[`${count}After`]);
  }
  return counts;
}

const sum = (a: Counts | undefined, b: Counts): Counts => ({
  passed: Math.max(0, (a?.passed ?? 0) + b.passed),
  failed: (a?.failed ?? 0) + b.failed,
  skipped: (a?.skipped ?? 0) + b.skipped,
});
