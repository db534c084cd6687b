import { writeSync } from "node:fs";
import { styleText } from "node:util";
import { diffWordsWithSpace } from "diff";
import { hasCode } from "../store/refusal.ts";

const hasColour = (): boolean => Boolean(process.stdout.isTTY) && !process.env.NO_COLOR && process.env.TERM !== "dumb";

const paint =
  (style: Parameters<typeof styleText>[0]) =>
  (text: string): string =>
    hasColour() ? styleText(style, text, { validateStream: false }) : text;

export const bold = paint("bold");
export const dim = paint("dim");
export const red = paint("red");
export const green = paint("green");
export const yellow = paint("yellow");

/** Stored text comes from programs and models, and must not be able to steer the terminal or hide a part of itself. */
export const harmless = (text: string): string =>
  text.replace(
    /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** Writes all of a text before it returns, however slow the reader. A reader that has gone ends the program quietly. */
export function write(text: string): void {
  const bytes = Buffer.from(text);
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

export function warn(message: string): void {
  process.stderr.write(`hardwon: ${harmless(message)}\n`);
}

/** Lines of aligned columns. The last column is not padded. */
export function table(rows: string[][]): string[] {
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

export const indent = (text: string, by = "  "): string => text.replace(/^(?=.)/gm, by);

/** The changed words, marked as git marks them. */
export function wordDiff(before: string, after: string): string {
  return diffWordsWithSpace(harmless(before), harmless(after))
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
    process.stderr.write(`\r\x1b[K${done < total ? bar : ""}`);
  };
}
