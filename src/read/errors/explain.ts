import { RUNNERS } from "../runners/index.ts";
import { environmentFault } from "./environment.ts";
import { refusedWord } from "./refused.ts";
import { findRoot, isAftermath, namedTest, type Root } from "./root.ts";
import { mostTelling, SAYS, weigh } from "./telling.ts";

/** An exception of the program's own code, which may refuse anything without the command being at fault. */
const EXCEPTION = /^[\w.$]+(?:Error|Exception)\b/;
const FAILED_PACKAGE = /^FAIL\s+\S+\s+[\d.]+s$/;
const FAILED_COUNT = /\b[1-9]\d* (?:fail(?:ed|ing|ures?)?|broken)\b/;
const isTotals = (line: string): boolean => RUNNERS.some(({ totals }) => totals?.test(line));
/** A program that said no more than this has said why it failed, in whatever words. */
const TERSE = 3;

/** The error of an output that is known to be a failure's. Unlike `findRoot`, it settles for the line that says most. */
export function explain(lines: string[]): Root | undefined {
  const found = findRoot(lines);
  if (
    found &&
    (found.cause !== "code" ||
      found.test ||
      found.code ||
      RUNNERS.some(({ errors }) => errors.some((shape) => shape === found.shape)))
  )
    return found;
  // A known runner lays out the errors of its failed tests. Any other error in its output was only logged.
  const isLogged = lines.some((line) => FAILED_PACKAGE.test(line) || (FAILED_COUNT.test(line) && isTotals(line)));
  const own = found && !isLogged ? (deepestCause(found, lines) ?? found) : undefined;
  const root = own && weigh(own.message) !== SAYS.verdict ? own : (namedTest(lines) ?? telling(lines) ?? own);
  if (!root || root.vague || root.test || EXCEPTION.test(root.message)) return root;
  const { cause = root.cause, subject } = environmentFault(root.message) ?? refusedWord(root.message) ?? {};
  return { ...root, cause, subject };
}

function telling(lines: string[]): Root | undefined {
  const ranTests = lines.some((line) => FAILED_PACKAGE.test(line) || FAILED_COUNT.test(line));
  const best = mostTelling(
    lines.map((line) => (isAftermath(line) && !FAILED_PACKAGE.test(line) ? "" : line)),
    ranTests,
  );
  if (!best) return undefined;
  const { index, text, says } = best;
  const vague = says === SAYS.verdict || (says === SAYS.something && lines.length > TERSE);
  return { message: text.trim(), cause: "unknown", at: [index], vague };
}

const CAUSED_BY = /^\s*(?:Caused by|\[cause\]|[╰├]─▶):? ?(?<said>.*)/;

/** Follows a chain of "Caused by" to its end. A heading of its own stands above an indented list of causes. */
function deepestCause(root: Root, lines: string[]): Root | undefined {
  const link = lines.findLastIndex((line, index) => index > root.at[0] && CAUSED_BY.test(line));
  if (link === -1) return undefined;
  const said = CAUSED_BY.exec(lines[link] ?? "")?.groups?.said;
  if (said) return { message: said, cause: "code", at: [root.at[0], link] };
  const end = lines.findIndex((line, index) => index > link && /^\S/.test(line));
  const causes = lines.slice(link + 1, end === -1 ? undefined : end).map((line) => line.trim().replace(/^\d+: /, ""));
  const last = causes.findLastIndex((cause) => weigh(cause) > SAYS.verdict);
  const message = causes[last];
  return message ? { message, cause: "code", at: [root.at[0], link, link + 1 + last] } : undefined;
}
