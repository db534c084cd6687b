import { wholeTokens } from "../output.ts";
import type { Failure } from "../types.ts";
import { explain } from "./explain.ts";
import { familyOf, familyOfRule, fingerprintFrom, fingerprintOf, isEnvironment, stable } from "./fingerprint.ts";
import { findRoots, type Root } from "./root.ts";

const MESSAGE_LIMIT = 200;
const EXCERPT_LIMIT = 1000;
const MAX_BESIDE = 8;
const CONTEXT = { above: 2, below: 10 };

/** One line within the limit. Text without spaces, such as Chinese, has no better place to be cut than the limit. */
export const headline = (text: string): string => wholeTokens(text, MESSAGE_LIMIT) || text.slice(0, MESSAGE_LIMIT);

/**
 * Describes the error in a failed command's output.
 * @param who What ran, which is all that tells apart two failures that do not say what went wrong.
 */
export function describeFailure(lines: string[], who: string): Failure {
  const found = explain(lines);
  const shown = found ? excerptAround(found, lines) : lastLines(lines);
  const excerpt = shown.join("\n");
  // Only the excerpt is stored, so the fingerprint is taken from it alone.
  const root = explain(shown);
  if (!root || root.vague) {
    const fingerprint = fingerprintFrom("unknown", who, stable(root?.message ?? "").replace(/\d+/g, "N"));
    return {
      message: headline(root?.message ?? `${who} failed`),
      fault: "code",
      cause: "unknown",
      excerpt,
      fingerprint,
    };
  }
  const formatter = found?.formatting?.formatter;
  return {
    message: headline(root.message),
    fault: isEnvironment(root.cause) ? "environment" : "code",
    cause: root.cause,
    ...(root.subject && { subject: root.subject }),
    ...(root.file && { file: root.file.replace(/^\.\//, "") }),
    ...(root.line && { line: Number(root.line) }),
    ...(root.test && { test: root.test }),
    ...errorCode(root),
    ...ruleOf(root),
    excerpt,
    fingerprint: fingerprintOf(root),
    ...besideOf(lines, root),
    ...(formatter && { family: familyOf(formatter) }),
  };
}

function besideOf(lines: string[], root: Root): Pick<Failure, "beside"> {
  const faults = root.test ? findRoots(lines).filter(({ cause }) => isEnvironment(cause)) : [];
  const beside = [...new Set(faults.map(fingerprintOf))]
    .filter((one) => one !== fingerprintOf(root))
    .slice(0, MAX_BESIDE);
  return beside.length > 0 ? { beside } : {};
}

function ruleOf({ rule, check }: Root): Pick<Failure, "rule"> {
  const name = rule && check ? `${rule}/${check}` : rule;
  return name ? { rule: { name, family: familyOfRule(name) } } : {};
}

function errorCode(root: Root): Pick<Failure, "code"> {
  const code =
    root.code ?? /\b(?:ERR_[A-Z_]+|E(?:NOENT|ACCES|PERM|ADDRINUSE|CONNREFUSED|NOTFOUND))\b/.exec(root.message)?.[0];
  return code ? { code } : {};
}

const size = (lines: string[]): number => lines.reduce((sum, line) => sum + line.length + 1, -1);

/** The lines that the root was read from, with as much around them as fits and leaves it the root. */
function excerptAround(root: Root, lines: string[]): string[] {
  if (size(lines) <= EXCERPT_LIMIT) return lines;
  const pick = (indices: number[]): string[] =>
    [...new Set(indices)].sort((a, b) => a - b).map((index) => lines[index] ?? "");
  const fits = (indices: number[]): boolean => size(pick(indices)) <= EXCERPT_LIMIT;

  const needed = fits([...root.at, ...(root.formatting?.at ?? [])])
    ? [...root.at, ...(root.formatting?.at ?? [])]
    : root.at;
  const [first] = root.at;
  const wanted = [...needed];
  const grow = (direction: number, reach: number): void => {
    for (let index = first + direction; Math.abs(index - first) <= reach; index += direction) {
      if (lines[index] === undefined || !fits([...wanted, index])) return;
      wanted.push(index);
    }
  };
  grow(1, CONTEXT.below);
  grow(-1, CONTEXT.above);

  const again = explain(pick(wanted));
  if (fits(wanted) && again && fingerprintOf(again) === fingerprintOf(root) && !again.vague === !root.vague)
    return pick(wanted);
  const share = Math.floor(EXCERPT_LIMIT / needed.length) - 1;
  return fits(needed) ? pick(needed) : pick(needed).map((line) => wholeTokens(line, share));
}

function lastLines(lines: string[]): string[] {
  let start = lines.length;
  while (start > 0 && size(lines.slice(start - 1)) <= EXCERPT_LIMIT) start--;
  return lines.slice(start);
}
