import { bunTest } from "../runners/bun.ts";

/** Bun prints a thrown error under its source. One that was caught and logged has the logger's words in front of that. */
const OPENS = /^\s*[^\s\d].*: +\d+ \|(?: |$)/;
const SOURCE = /^ *(?:\d+ \|(?: |$)|\^$)/;
const THROWN = /^(?:error|\w*Error): /;
/** The error's own properties, and its stack. */
const TRAILS = /^ +(?:at |\w+: )/;

/**
 * A test run's output without the errors that its tests caught and logged. Passing runs print those too, so none of
 * them is the reason that this one failed.
 */
export function withoutLogged(lines: string[]): string[] {
  if (!lines.some((line) => bunTest.totals?.test(line))) return lines;
  const kept: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    let end = at + 1;
    if (OPENS.test(line)) while (SOURCE.test(lines[end] ?? "")) end++;
    if (end > at + 1 && THROWN.test(lines[end] ?? "")) {
      at = end;
      while (TRAILS.test(lines[at + 1] ?? "")) at++;
    } else kept.push(line);
  }
  return kept;
}
