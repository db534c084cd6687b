import type { ParsedStep } from "../../shell/command.ts";
import type { TypedWord } from "../../shell/sites.ts";
import type { Call, FailedCall } from "../call.ts";
import type { Listing } from "../facts.ts";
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
    "failure" in call && test(call, call.output ?? call.failure.excerpt);
