import { RUNNERS } from "../runners/index.ts";
import type { Clue, ErrorShape, Runner } from "../runners/runner.ts";
import { sieve } from "../sieve.ts";

/** An error as a runner laid it out. */
export interface Diagnostic {
  message?: string;
  file?: string;
  line?: string;
  test?: string;
  code?: string;
  rule?: string;
  check?: string;
  detail?: string;
  formatter?: string | undefined;
  shape?: ErrorShape;
  /** The lines that it was read from, its first line first. */
  at: [number, ...number[]];
}

/** Past this many, further errors change nothing about the root. */
const ENOUGH = 60;

const errorStarts = sieve(RUNNERS.flatMap(({ errors }) => errors.map(({ line }) => line)));

/** The errors that these runners would have printed, in the order of the output. */
export function findDiagnostics(lines: string[], runners: readonly Runner[]): Diagnostic[] {
  let shapes: ErrorShape[] | undefined;
  const found: Diagnostic[] = [];
  for (let index = 0; index < lines.length && found.length < ENOUGH; index++) {
    const starts = errorStarts(lines[index] ?? "");
    if (starts.length === 0) continue;
    shapes ??= runners.flatMap((runner) => runner.errors).filter(({ when }) => when?.(lines) ?? true);
    for (const shape of shapes) {
      const diagnostic = starts.includes(shape.line) && readShape(shape, lines, index);
      if (!diagnostic) continue;
      found.push(diagnostic);
      break;
    }
  }
  return found;
}

/** The error that starts at this line, if it has this shape. */
export function readShape(shape: ErrorShape, lines: string[], index: number): Diagnostic | undefined {
  const first = shape.line.exec(lines[index] ?? "");
  if (!first) return undefined;
  let diagnostic: Diagnostic = { ...matchedGroups(first), formatter: shape.formatter, shape, at: [index] };
  for (const clue of shape.clues ?? []) {
    const near = findClue(clue, lines, index);
    if (!near && clue.required) return undefined;
    if (near) diagnostic = { ...diagnostic, ...matchedGroups(near.match), at: [...diagnostic.at, near.index] };
  }
  return diagnostic.rule ? { code: diagnostic.rule, ...diagnostic } : diagnostic;
}

function findClue(
  { pattern, within, until }: Clue,
  lines: string[],
  from: number,
): { match: RegExpExecArray; index: number } | undefined {
  for (let distance = 1; distance <= Math.abs(within); distance++) {
    const index = from + distance * Math.sign(within);
    const line = lines[index];
    if (line === undefined) break;
    const match = pattern.exec(line);
    if (match) return { match, index };
    if (until?.test(line)) break;
  }
  return undefined;
}

const matchedGroups = (match: RegExpExecArray): Record<string, string> =>
  Object.fromEntries(Object.entries(match.groups ?? {}).filter(([, value]) => value !== undefined));
