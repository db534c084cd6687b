import { codeIn, oneLine } from "../../prompt/words.ts";
import { mentions } from "../../read/errors/about.ts";
import { isFormatter, isInspection, type Step } from "../../read/index.ts";
import type { Reading } from "../../read/reading.ts";
import { wordsOf } from "../../shell/steps.ts";

/** A lesson's advice, and as much of the call that it answered as shows what is new in a later one. */
export interface Advised {
  advice: string;
  typed: string[];
  options?: Reading["options"];
}

/** Without quotes, and with a space at each end, so that `includes` finds whole words however they were quoted. */
const bare = (text: string): string => ` ${oneLine(text.replace(/["']/g, ""))} `;

const wordsIn = (step: Step): string[] => [...step.env, ...wordsOf(step)];

export const typedIn = ({ steps, subject }: Reading): string[] =>
  steps.length > 0 ? steps.flatMap(wordsIn) : [subject];

/** The words hold each command of a piece of code. Where they run them, and on which files, may differ. */
function holds(words: string[], piece: string): boolean {
  const commands = piece.split("&&").filter((command) => command.trim() && !/^\s*cd /.test(command));
  const line = bare(words.join(" "));
  return commands.every((command) => line.includes(bare(command.replace("<files>", ""))));
}

/** Whether a call does what a lesson says. Taking a word away, moving and quoting count only in a retry. */
export function follows(result: Reading, { advice, typed, options }: Advised, isRetry: boolean): boolean {
  const { steps, edit, subject, failure } = result;
  const [pieces, words] = [codeIn(advice), typedIn(result)];
  const isAdvised = (step: Step): boolean => {
    const fresh = wordsIn(step).filter((word) => !typed.includes(word));
    return !isInspection(step) && fresh.length > 0 && fresh.every((word) => mentions(advice, word));
  };
  if (steps.some(isAdvised) || edit?.files.some((file) => mentions(advice, file))) return true;
  if (pieces.some((piece) => !holds(typed, piece) && holds(words, piece))) return true;
  if (/\bformatter\b/.test(advice) && steps.some(isFormatter)) return true;
  if (!isRetry) return false;
  const dir = steps.at(-1)?.dir;
  const isThere = (piece: string): boolean =>
    piece.endsWith("/") && (piece === `${dir}/` || (!failure && subject.startsWith(piece)));
  return (
    pieces.some((piece) => isThere(piece) || (holds(typed, piece) && !holds(words, piece))) ||
    (/project's root/.test(advice) && dir === ".") ||
    (/\bquote\b/i.test(advice) && !failure && steps.some(({ quoted }) => quoted)) ||
    (/\btimeout\b/.test(advice) && (result.options?.timeoutMs ?? 0) > (options?.timeoutMs ?? 0)) ||
    (/\bsandbox\b/.test(advice) && Boolean(result.options?.unsandboxed))
  );
}
