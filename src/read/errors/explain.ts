import { environmentFault } from "./environment.ts";
import { refusedWord } from "./refused.ts";
import { COPES, findRoot, isAftermath, type Root } from "./root.ts";
import { mostTelling, SAYS, weigh } from "./telling.ts";

/** An exception of the program's own code, which may refuse anything without the command being at fault. */
const EXCEPTION = /^[\w.$]+(?:Error|Exception)\b/;

/** The error of an output that is known to be a failure's. Unlike `findRoot`, it settles for the line that says most. */
export function explain(lines: string[]): Root | undefined {
  const found = findRoot(lines);
  if (found && (found.cause !== "code" || found.test || found.file || found.code)) return found;
  const root =
    (found && deepestCause(found, lines)) ?? (found && weigh(found.message) !== SAYS.verdict ? found : telling(lines));
  if (!root || root.vague || EXCEPTION.test(root.message)) return root ?? found;
  const { cause = root.cause, subject } = environmentFault(root.message) ?? refusedWord(root.message) ?? {};
  return { ...root, cause, subject };
}

function telling(lines: string[]): Root | undefined {
  const best = mostTelling(lines, (line) => isAftermath(line) || COPES.test(line));
  if (!best) return undefined;
  const { index, says } = best;
  // A line without a word of trouble is the error only where the program said little else.
  const vague = says === SAYS.verdict || (says === SAYS.something && lines.length > 3);
  return { message: (lines[index] ?? "").trim(), cause: "unknown", at: [index], vague };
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
  const weights = causes.map(weigh);
  const last = weights.lastIndexOf(Math.max(...weights, SAYS.trouble));
  const message = causes[last];
  return message ? { message, cause: "code", at: [root.at[0], link, link + 1 + last] } : undefined;
}
