import { isAbout, nameOf } from "../../read/errors/about.ts";
import { isFormatter, isInspection, type Step } from "../../read/index.ts";
import { baseName, isRooted, isScratch } from "../../shell/paths.ts";
import { has } from "../../shell/programs.ts";
import { isChore, isInlineScript, onlyTimes, programOf } from "../../shell/steps.ts";
import { type Signal, veto } from "./signals.ts";
import { dropsRefusedWord, isAskedFor, isNamed } from "./ties.ts";

/** Flags, variables and set-up that change what is printed or how often it is tried, not whether it works. */
const CLOSER_LOOK = [
  /^-(?:[xvsq]+|count|-(?:verbose|quiet|silent|debug|trace|no-colou?r|colou?r|reporter|tb|pretty|json$|stacktrace|info|log-?level|max-diagnostics))(?:[= ]|$)/,
  /^--(?:no-pager|nocapture|no-header|cov|coverage|durations|bail|maxfail|exitfirst|fail-fast|no-fail-fast|reruns|retry|retries)(?:[= ]|$)/,
  /^(?:export )?(?:NO_COLOR|FORCE_COLOR|CLICOLOR|TERM|DEBUG|VERBOSE|RUST_(?:BACKTRACE|LOG)|LOG_LEVEL)=/,
  /^-[\w.-]*colou?r/,
  /^(?:set (?!-a$|-o allexport$)|trap |wait\b|local |declare )/,
];
/** Letters and digits that take turns, as in a hash or a random name. */
const RANDOM =
  /(?<![A-Za-z\d])(?=[A-Za-z\d]{6})[A-Za-z]*(?:\d+[A-Za-z]+){2}|\b\d{6,}\b|\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,}\b/;
const WORKTREE = /\.(?:claude\/)?worktrees\/\w/;
const MAX_CHANGE = 120;
const MAX_EDITED = 3;

/** The agent finding out, waiting, or doing what cannot be done the same way again. */
function isErrand(step: Step): boolean {
  const program = programOf(step);
  if (program === "git") return !/^(?:submodule|lfs|config|fetch)$/.test(step.argv[1] ?? "");
  if (program === "kill") return /^[\d%]/.test(step.argv.at(-1) ?? "");
  const isInstaller = /^(?:curl|wget) /.test(step.fedBy ?? "") && has(program, "shell");
  return has(program, "errand") || (isInlineScript(step) && !isInstaller);
}

export const OTHER_INPUT = veto(
  "other-input",
  "It is about other input, which the error does not name.",
  (difference, { failure, failed, later }) => {
    const { part, removed, added } = difference;
    const filters = [failed.shell, later].flatMap((run) => run?.gate?.filters ?? []);
    const narrows =
      part === "flag" && filters.some((filter) => filter.split(/[ =]/)[0] === nameOf(removed[0] ?? added[0] ?? ""));
    const isInput = narrows || part === "operand" || part === "token" || (part === "subcommand" && removed.length > 0);
    const goesDeeper = part === "operand" && Boolean(added[0]?.startsWith(`${removed[0]?.replace(/\/$/, "")}/`));
    const isText = part !== "quoting" && /\s/.test(removed[0] ?? "");
    const leavesOut = part === "operand" && added.length === 0;
    return (
      Boolean(failed.shell) &&
      (isText || goesDeeper || leavesOut || (isInput && !dropsRefusedWord(difference, failure)))
    );
  },
);

/** What marks one difference as a bystander, and leaves the others standing. */
export const BYSTANDERS: readonly Signal[] = [
  veto("in-failing-line", "It was in the failing line too.", ({ step }, { failed }) =>
    Boolean(step && failed.shell?.before.some(({ text }) => text === step.text)),
  ),
  veto("looks-closer", "It only looks closer, or tries again.", (difference, { failure }) => {
    const words = difference.added.length > 0 ? difference.added : difference.removed;
    const isCosmetic =
      (difference.part === "wrapper" && onlyTimes(words)) ||
      CLOSER_LOOK.some((pattern) => pattern.test(words.join(" ")));
    const endsHang = failure.cause === "timeout" && words.includes("--no-pager");
    return (
      isCosmetic && !endsHang && !dropsRefusedWord(difference, failure) && !isAskedFor(difference, failure.message)
    );
  }),
  veto(
    "had-time",
    "The call had not run out of time, so more of it cured nothing.",
    ({ change }, { failure }) => change.kind === "option" && change.name === "timeout" && failure.cause !== "timeout",
  ),
  veto("errand", "It was the agent finding out, waiting or keeping its books.", ({ step }) =>
    Boolean(step && isErrand(step)),
  ),
  OTHER_INPUT,
  veto(
    "another-pattern",
    "The shell refused a pattern before any program saw it, so a call without that pattern asks something else.",
    ({ part, removed }, { failure }) =>
      part !== "quoting" &&
      /no matches found: /.test(failure.message) &&
      removed.some((word) => isAbout(failure, word)),
  ),
  veto("one-off-name", "It holds a name or a text that only this time had.", ({ change, part, removed, added }) => {
    const isAway =
      (part === "directory" && isRooted(change.text)) ||
      (part === "flag" && added.some(isScratch)) ||
      (part === "program" && RANDOM.test(removed.join(" ")));
    return (
      isAway ||
      WORKTREE.test(change.text) ||
      change.text.length > MAX_CHANGE ||
      (part !== "quoting" && (change.text.includes("\n") || RANDOM.test(change.text)))
    );
  }),
  veto(
    "edits-explain",
    "Files were edited in between, which is the likelier fix.",
    (difference, { failure, editsExplain }) => {
      const formats = Boolean(failure.family && difference.step && isFormatter(difference.step));
      return editsExplain && difference.part !== "edit" && !formats && !isNamed(difference, failure);
    },
  ),
  veto(
    "unteachable-edit",
    "The edit is too wide, or its error too vague, to point at.",
    ({ part }, { failure, differences }) => {
      const isWide = differences.filter((other) => other.part === "edit").length > MAX_EDITED;
      return part === "edit" && (isWide || failure.cause === "unknown" || failure.cause === "format");
    },
  ),
  veto(
    "points-there",
    "The error already points at the file that was edited.",
    ({ part }, { failure, differences }) =>
      part === "edit" &&
      differences.some(
        ({ change }) => change.kind === "edit" && baseName(change.text) === baseName(failure.file ?? ""),
      ),
  ),
  veto(
    "slip",
    "It mends a slip in a call that no later session will make again.",
    ({ part }, { failure: { cause }, failed: { shell } }) => {
      if (!shell || cause === "not-found" || cause === "unknown-option" || part === "quoting" || part === "option")
        return false;
      const { step, justWritten } = shell;
      if (cause === "permission" && (justWritten || isScratch(step.argv[0] ?? ""))) return true;
      if (isInspection(step))
        return part === "step" || part === "edit" || part === "directory" || cause === "permission";
      return isChore(step) || (isInlineScript(step) && cause === "code");
    },
  ),
];
