import type { Failure, Step } from "../read/index.ts";
import type { Reading } from "../read/reading.ts";
import type { ParsedStep } from "../shell/command.ts";
import { everyCommand, type Spelling } from "../shell/every-command.ts";
import { parseCommandLine } from "../shell/parse.ts";
import { normalPath } from "../shell/paths.ts";
import { plainCommands } from "../shell/powershell.ts";
import { type Site, sitesIn } from "../shell/sites.ts";
import type { Facts } from "./facts.ts";

/** Both paths are absolute. */
export interface Place {
  cwd: string;
  root: string;
  powershell?: boolean;
}

/** A command line that has not run yet, parsed once for all lessons. An edit, or the end of a turn, has an empty line. */
export interface PendingCall {
  line: string;
  /** Empty if the line cannot be read for sure. */
  sites: Site[];
  /** All that it may run, which only a refusal looks at. */
  every: Spelling[];
  /** Paths from the project's root. */
  edit?: { files: string[]; when: "due" | "done" };
  finish?: true;
}

export const FINISH: PendingCall = { line: "", sites: [], every: [], finish: true };

export const editCall = (files: string[], when: "due" | "done"): PendingCall => ({
  line: "",
  sites: [],
  every: [],
  edit: { files, when },
});

export function pendingCall(line: string, { cwd, root, powershell }: Place): PendingCall {
  const parse = (text: string) => parseCommandLine(text, normalPath(cwd), normalPath(root));
  const parsed = parse(line);
  return { line, sites: sitesIn(parsed) ?? [], every: everyCommand(powershell ? parse(plainCommands(line)) : parsed) };
}

/** As much of a failed call as a lesson can ask about. */
export interface FailedCall
  extends Pick<Reading, "tool" | "kind" | "subject" | "dir" | "options" | "steps" | "filters" | "gates" | "output"> {
  failure: Failure;
}

/** The matcher adds `facts`, for the named tests that look at the machine. */
export type Call = (PendingCall | FailedCall) & { facts?: Facts };

export const hasFailed = <T extends { failure?: Failure | undefined }>(call: T): call is T & { failure: Failure } =>
  call.failure !== undefined;

/** The commands of a line, the filters of its pipes last. */
export const commandsOf = ({ steps, filters = [] }: Pick<FailedCall, "steps" | "filters">): Step[] => [
  ...steps,
  ...filters,
];

/** Its whole output is not always kept. */
export const printedBy = ({ output, failure }: FailedCall): string => output ?? failure.excerpt;

/** The commands of its line that ran before one. */
export const stepsBefore = ({ steps }: FailedCall, step: ParsedStep | undefined): Step[] =>
  steps.slice(0, Math.max(steps.indexOf(step as Step), 0));
