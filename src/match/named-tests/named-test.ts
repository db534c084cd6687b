import type { ParsedStep } from "../../shell/command.ts";
import type { TypedWord } from "../../shell/sites.ts";
import { type Call, type FailedCall, printedBy } from "../call.ts";
import type { Listing } from "../facts.ts";
import { several } from "../say.ts";
import type { Names } from "../text.ts";

export interface Tested {
  call: Call;
  /** The command that met the lesson's other conditions, if it has any about a command. */
  step: ParsedStep | undefined;
  /** The words of that command in front of where its pattern starts. */
  front: TypedWord[];
  names: Names;
}

/** A condition that would be a puzzle as data. A lesson names it as `test`. */
export interface NamedTest {
  /** Follows "where", in the lesson's sentence. */
  says: string;
  /** A rewrite that is made of its names, and how the sentence puts exactly that one. */
  rewrite?: { command: string; becomes: string; says: string };
  /** The names that it gives can be used in `say` and `becomes`. */
  run(tested: Tested): Names | boolean;
}

/** What a look at the machine lists for a call. Empty if that is not known. */
export function listed({ facts }: Call, kind: Listing, name: string, dir = "."): string[] {
  const found = facts?.({ kind, name, dir });
  return Array.isArray(found) ? found : [];
}

/** A test of a call that has failed, and of what it printed. No other call passes it. */
export const ofFailure =
  (test: (call: FailedCall, output: string) => boolean): NamedTest["run"] =>
  ({ call }) =>
    "failure" in call && test(call, printedBy(call));

/** With `|| other`, or an `if` round it, the agent has planned for a command's failure. */
export function hasFallback(call: Call, step: (ParsedStep & { handled?: boolean | undefined }) | undefined): boolean {
  if (!step) return false;
  if ("sites" in call) return step.handled || call.sites.some(({ command, isAsked }) => isAsked && command === step);
  const [{ subject }, { text, handled }] = [call, step];
  const at = subject.indexOf(text);
  // `|| true` is no alternative, but also shows that the failure was expected.
  const isIgnored = at >= 0 && /^(?:\s*\d?>&?\s*[^\s|;]+)*\s*\|\|(?!\s*exit\b)/.test(subject.slice(at + text.length));
  return isIgnored || (handled === true && !/\|\|\s*(?:exit\b|\{)/.test(subject));
}

/** Any more would be a guess. */
export const MAX_MEANT = 3;

/** What may have been meant: the first of some lists that has any, the surest first. Empty if that has too many. */
export function surestOf(lists: string[][]): string[] {
  const found = lists.find((some) => some.length > 0) ?? [];
  return found.length > MAX_MEANT ? [] : found;
}

/** The name `<found>` for some names. Without any, the test does not pass. */
export const asFound = (names: string[], others: Names = {}): Names | false =>
  names.length > 0 && { ...others, found: several(names) };
