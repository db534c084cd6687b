import { randomInt } from "node:crypto";
import { writeSync } from "node:fs";
import { diffWordsWithSpace } from "diff";
import { wrapAnsi } from "fast-wrap-ansi";
import { spelledOut } from "../prompt/invisible.ts";
import { piecesOf, unbroken } from "../prompt/words.ts";
import { hasCode } from "../store/refusal.ts";

const hasColour = (): boolean => Boolean(process.stdout.isTTY) && !process.env.NO_COLOR && process.env.TERM !== "dumb";

/** Opens a colour code of our own. No stored text can know the number, so `terminalSafe` lets only these through. */
const OURS = `\x1b[${randomInt(2 ** 47)};`;

const paint =
  (on: number, off: number) =>
  (text: string): string =>
    hasColour() ? `${OURS}${on}m${text}${OURS}${off}m` : text;

export const bold = paint(1, 22);
export const dim = paint(2, 22);
export const red = paint(31, 39);
export const green = paint(32, 39);
export const yellow = paint(33, 39);

/** All that is printed passes here: text from programs and models must not steer the terminal or hide a part of itself. */
export const terminalSafe = (text: string): string => text.split(OURS).map(spelledOut).join("\x1b[");

/** Writes all of a text before it returns, however slow the reader. A reader that has gone ends the program quietly. */
export function write(text: string): void {
  const bytes = Buffer.from(terminalSafe(text));
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(1, bytes, done);
    } catch (error) {
      if (hasCode(error, "EPIPE")) process.exit(0);
      if (!hasCode(error, "EAGAIN")) throw error;
      Bun.sleepSync(1);
    }
  }
}

/** Has the terminal put marks around a paste, so that it cannot pass for a key. */
export const markPastes = (on: boolean): void => void writeSync(1, `\x1b[?2004${on ? "h" : "l"}`);

export function writeError(text: string): void {
  process.stderr.write(terminalSafe(text));
}

export const warn = (message: string): void => writeError(`hardwon: ${message}\n`);

/** Lines of aligned columns. The last column is not padded. */
export function table(cells: string[][]): string[] {
  // Measured as they will be printed.
  const rows = cells.map((row) => row.map((cell) => unbroken(cell).split(OURS).map(spelledOut).join(OURS)));
  const widths: number[] = [];
  for (const row of rows)
    for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, Bun.stringWidth(cell));
  const pad = (cell: string, at: number): string => cell + " ".repeat((widths[at] ?? 0) - Bun.stringWidth(cell));
  return rows.map((row) =>
    row
      .map((cell, at) => (at < row.length - 1 ? pad(cell, at) : cell))
      .join("  ")
      .trimEnd(),
  );
}

export const indent = (text: string): string => text.replace(/^(?=.)/gm, "  ");

/** A titled part of a result, or nothing if it has no lines. */
export function section(title: string, lines: (string | false | undefined)[] = []): string[] {
  const given = lines.flatMap((line) => (line ? indent(line) : []));
  return given.length > 0 ? ["", bold(title), ...given] : [];
}

const NO_BREAK = "\u00a0";

/**
 * Text that is not yet coloured, for a terminal that would break it in mid-word. `margin` columns are left for the caller
 * to fill. What is in backticks, a `command` at its end and a URL stay whole, so that they can be copied.
 */
export function prose(text: string, margin = 0, command?: string): string {
  const pieces = [...piecesOf(spelledOut(text)), ...(command ? [{ text: " " }, { text: command, code: command }] : [])];
  if (!process.stdout.isTTY) return pieces.map((piece) => piece.text).join("");
  const glued = pieces.map(({ text, code }) => (code === undefined ? text : text.replaceAll(" ", NO_BREAK)));
  return wrapAnsi(glued.join(""), (process.stdout.columns || 80) - margin).replaceAll(NO_BREAK, " ");
}

/** The changed words, marked as git marks them. */
export function wordDiff(before: string, after: string): string {
  return diffWordsWithSpace(spelledOut(before), spelledOut(after))
    .map(({ value, added, removed }) => (added ? green(`{+${value}+}`) : removed ? red(`[-${value}-]`) : value))
    .join("");
}

/** The one command to type next. */
export const next = (command: string): string => `\nNext: ${bold(command)}`;

const BAR_WIDTH = 30;

/** A progress bar on a terminal, and nothing elsewhere. It clears itself at the end. */
export function progressBar(label: string): ((done: number, total: number) => void) | undefined {
  if (!process.stderr.isTTY) return undefined;
  let drawn = 0;
  return (done, total) => {
    if (done < total && Date.now() - drawn < 50) return;
    drawn = Date.now();
    const filled = Math.round((BAR_WIDTH * done) / total);
    const bar = `${label} [${"#".repeat(filled)}${" ".repeat(BAR_WIDTH - filled)}] ${done}/${total}`;
    process.stderr.write(`\r\x1b[K${done < total ? terminalSafe(bar) : ""}`);
  };
}

/** Progress, which is no part of a command's result. */
export const tell = (text: string): void => writeError(`${text}\n`);
