import type { Cause, Failure, Step } from "../../read/index.ts";
import { has } from "../../shell/programs.ts";
import type { CommandPart, Difference } from "./repair.ts";

/** Matches a command that has one of these verbs as a word, or as part of a script's name. */
const verbs = (list: string): RegExp => new RegExp(`(?:^|[ :/._-])(?:${list})(?:$|[ :._-])`);

const INSTALL = verbs(
  "install|(?<!-)i|ci|add|sync|restore|tidy|vendor|download|bootstrap|setup|init|rebuild|(?:pub|deps|go).get|activate|enable",
);
export const GENERATE = verbs(
  "build|compile|generate|gen|codegen|typegen|prepare|configure|cmake|migrate|upgrade|seed",
);
const START = verbs("up|start|restart|serve|launch|open|login");
const STOP = verbs("kill|pkill");
const CLEAN = verbs("clean|clear|rm|chmod");
const SET = verbs("export|source|\\.|ln|config");
const MAKE_FILE = verbs("cp|mkdir|touch");

/** For each kind of fault, the parts of a command and the kinds of other command that can cure it. */
const CURES: Record<Cause, [CommandPart[], RegExp[]]> = {
  "not-found": [
    ["program", "wrapper", "setup", "variable", "directory"],
    [INSTALL, GENERATE, SET],
  ],
  "missing-module": [
    ["program", "wrapper", "setup", "variable"],
    [INSTALL, GENERATE],
  ],
  "runtime-version": [
    ["program", "wrapper", "setup", "variable"],
    [INSTALL, verbs("use|upgrade|update|local|global|default")],
  ],
  "missing-variable": [
    ["wrapper", "setup", "variable"],
    [SET, MAKE_FILE],
  ],
  "missing-file": [["directory"], [INSTALL, GENERATE, SET, MAKE_FILE]],
  "missing-script": [["directory", "program", "subcommand"], []],
  "wrong-directory": [["directory"], []],
  "unknown-option": [["program"], []],
  permission: [["wrapper", "variable", "option"], [verbs("chmod|chown|login|trust|allow")]],
  unavailable: [[], [START, STOP]],
  invocation: [[], [INSTALL, SET]],
  timeout: [
    ["variable", "flag", "option", "setup"],
    [START, STOP],
  ],
  format: [[], []],
  code: [[], [START]],
  unknown: [[], [START]],
};

/** A verb stands this near the front, behind a few options at most. */
const VERB_WITHIN = 6;
const LOCATES = /^\w*(?:PATH|HOME|ROOT|DIR|ENV|VERSION|TOOLCHAIN)\w*=/;
const SPEAKS_OF_PLACE = /director(?:y|ies)|folder|\broot\b|(?:locate|find|no) .{0,30}\bconfig/i;

export const does = (kind: RegExp, { argv }: Step): boolean => kind.test(argv.slice(0, VERB_WITHIN).join(" "));

/** A command that brings the project's surroundings up to date, which may mend any error or none. */
export const isUpkeep = (step: Step): boolean => [INSTALL, GENERATE, STOP, CLEAN].some((kind) => does(kind, step));

/** Whether a difference is of a kind that is known to cure this kind of fault. */
export function cures({ part, step, added }: Difference, { cause, message, test, file }: Failure): boolean {
  const [parts, commands] = CURES[cause];
  if (step?.fedBy && has(step.argv[0] ?? "", "shell")) return cause === "not-found";
  if (added.length === 0 && (part === "variable" || part === "wrapper")) return false;
  // Only a variable that says where things are can make one be found.
  if (part === "variable" && /^(?:not-found|missing-module|runtime-version)$/.test(cause))
    return LOCATES.test(added[0] ?? "");
  if (step) return commands.some((kind) => does(kind, step));
  return parts.includes(part) || (part === "directory" && !test && !file && SPEAKS_OF_PLACE.test(message));
}
