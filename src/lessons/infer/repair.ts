import type { Change } from "../../match/compose/fix.ts";
import type { Failure, Step } from "../../read/index.ts";
import type { Reading } from "../../read/reading.ts";
import type { Retry } from "../../session/findings.ts";

/** The parts of a command that stand in front of its arguments. They decide together how it starts. */
const FRONT = ["setup", "variable", "wrapper", "program"] as const;

export type CommandPart =
  | "directory"
  | (typeof FRONT)[number]
  | "flag"
  | "subcommand"
  | "operand"
  /** A name inside a word that is a list or a query. */
  | "token"
  | "quoting"
  | "option"
  | "step"
  | "edit"
  | "tool";

/** One way in which the later attempt differs from the failed one. It may be the fix, or a bystander. */
export interface Difference {
  part: CommandPart;
  change: Change;
  /** The words that only the failed attempt has, and those that only the later one has. */
  removed: string[];
  added: string[];
  /** The command that ran in between, if that is what it is. */
  step?: Step | undefined;
  /** The call that made it, if that is not the later attempt. */
  call?: string | undefined;
}

/** A failure that was got past, with all that changed on the way. */
export interface Repair extends Retry {
  failure: Failure;
  /** The call that got past it. */
  result: Reading;
  differences: Difference[];
  /** Edits in between are the likeliest fix, whatever else differs. */
  editsExplain: boolean;
  /** The later command was run on other input too, which may be why it worked. */
  inputChanged?: boolean | undefined;
}

export const isFront = ({ part }: Difference): boolean => FRONT.some((one) => one === part);
export const isInCommand = ({ part }: Difference): boolean => part !== "step" && part !== "edit" && part !== "tool";
