import { launcherFaults } from "../errors/root.ts";
import { findDiagnostics } from "../errors/shapes.ts";
import { bunTest } from "../runners/bun.ts";
import { RUNNERS } from "../runners/index.ts";
import { summarise } from "./summary.ts";

/** Bun prints a thrown error under its source. One that was caught and logged has the logger's words in front of that. */
const OPENS = /^\s*[^\s\d].*: +\d+ \|(?: |$)/;
const SOURCE = /^ *(?:\d+ \|(?: |$)|\^$)/;
const THROWN = /^(?:error|\w*Error): /;
/** The error's own properties, and its stack. */
const TRAILS = /^ +(?:at |\w+: )/;
/** What the code under test logs, as in `[Queue] full` or `[12:43:50.441] retrying`. */
const TAGGED = /^\[[\w :.-]{1,40}\] /;

/**
 * A test run's output without what its tests logged. Passing runs print those too, so none of
 * them is the reason that this one failed.
 */
export function withoutLogged(lines: string[]): string[] {
  if (!lines.some((line) => line.startsWith("bun test v") || bunTest.totals?.test(line))) return lines;
  const kept: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    let end = at + 1;
    if (OPENS.test(line)) while (SOURCE.test(lines[end] ?? "")) end++;
    if (end > at + 1 && THROWN.test(lines[end] ?? "")) {
      at = end;
      while (TRAILS.test(lines[at + 1] ?? "")) at++;
    } else if (!TAGGED.test(line)) kept.push(line);
  }
  return kept;
}

/** What one command printed after its tests passed, as when a commit fails after its hook. Otherwise, all of it. */
export function afterPassedTests(lines: string[]): string[] {
  const { failed, passedAt, counts } = summarise(lines, RUNNERS);
  if (failed || !counts?.passed) return lines;
  const [run, rest] = [lines.slice(0, passedAt + 1), lines.slice(passedAt + 1)];
  // A script can go on to its tests after a stage has failed.
  const hasFault = findDiagnostics(run, RUNNERS).length > 0 || launcherFaults(run).length > 0;
  return hasFault || rest.length === 0 ? lines : rest;
}
