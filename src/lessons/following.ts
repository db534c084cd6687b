import type { Change } from "../memory/lesson.ts";
import { oneLine } from "../prompt/words.ts";
import { mentions } from "../read/errors/about.ts";
import { isFormatter, isInspection, type Step } from "../read/index.ts";
import type { Reading } from "../read/reading.ts";

/** Without quotes, and with a space at each end, so that `includes` finds whole words however they were quoted. */
const bare = (text: string): string => ` ${oneLine(text.replace(/["']/g, ""))} `;
const lineOf = ({ env, wrapper, argv }: Step): string => bare([...env, ...wrapper, ...argv].join(" "));

/** The call holds each command of a change's text. Where it runs them, and on which files, may differ. */
function holds(result: Reading, text: string): boolean {
  const lines = result.steps.length > 0 ? result.steps.map(lineOf) : [bare(result.subject)];
  const commands = text.split("&&").filter((command) => command.trim() && !/^\s*cd /.test(command));
  return commands.every((command) => lines.some((line) => line.includes(bare(command.replace("<files>", "")))));
}

/** A step of its own, as opposed to a change to the failing command. */
export const isSeparate = ({ kind }: Change): boolean => kind === "first" || kind === "edit";

/** Whether a call does what a change says. A change to a command counts only in a call that retries that command. */
export function follows(result: Reading, change: Change, isRetry: boolean): boolean {
  switch (change.kind) {
    case "first":
      return holds(result, change.text) || (Boolean(change.formats) && result.steps.some(isFormatter));
    case "edit":
      return Boolean(result.edit?.files.includes(change.text));
    case "replace":
      return (
        holds(result, change.text) ||
        (change.text.endsWith("/") && !result.failure && result.subject.startsWith(change.text))
      );
    case "shell":
      return holds(result, change.text);
    case "quote":
      return isRetry && !result.failure && result.steps.some(({ quoted }) => quoted);
    case "option":
      return (
        isRetry &&
        (change.name === "timeout"
          ? (result.options?.timeoutMs ?? 0) >= Number(change.text) * 1000
          : Boolean(result.options?.unsandboxed))
      );
    case "prefix":
    case "flag":
      return isRetry && holds(result, change.text);
    case "drop":
      return isRetry && !holds(result, change.text);
    case "directory":
      return isRetry && result.steps.at(-1)?.dir === change.text;
  }
}

/** The failing call already does what the lesson says, so repeating the lesson would not help. */
export const alreadyFollows = (result: Reading, changes: Change[]): boolean =>
  changes.length > 0 &&
  changes.every((change) => !isSeparate(change) && change.kind !== "drop" && follows(result, change, true));

/** A command that has not run yet holds a change that the lesson asks for. */
export const stepFollows = (step: Step, changes: Change[]): boolean =>
  changes.some(({ kind, text }) => (kind === "prefix" || kind === "flag") && lineOf(step).includes(bare(text)));

export const wordsIn = ({ env, wrapper, argv }: Step): string[] => [...env, ...wrapper, ...argv];

/** A call does what someone's own words advise: it edits a file that they name, or all that is new in one of its commands stands in them. */
export function heeds({ steps, edit }: Reading, advice: string, typed: string[]): boolean {
  const isAdvised = (step: Step): boolean => {
    const fresh = wordsIn(step).filter((word) => !typed.includes(word));
    return fresh.length > 0 && fresh.every((word) => mentions(advice, word));
  };
  return (
    steps.some((step) => !isInspection(step) && isAdvised(step)) ||
    Boolean(edit?.files.some((file) => mentions(advice, file)))
  );
}
