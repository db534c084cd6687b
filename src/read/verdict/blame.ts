import type { Command } from "../../shell/command.ts";
import type { Statuses } from "../../shell/flow.ts";
import { baseName } from "../../shell/paths.ts";
import { isAnswer, isInspection, isSetup } from "../../shell/roles.ts";
import { findRoot, launcherFaults, type Root } from "../errors/root.ts";
import type { Section } from "./sections.ts";
import { showsOtherText } from "./testimony.ts";

/** A failure, with the command that it belongs to where that can be told, and the lines that describe it. */
export interface Blame {
  command: Command | undefined;
  lines: string[];
  reason: string;
  /** The shell took a flag for a pattern, which is never what a fallback was there for. */
  isSlip?: boolean;
  /** Nothing but the look of its output says that it failed. */
  isMasked?: boolean;
}

interface RefusedStart extends Blame {
  /** The message names a word of the command, so it is surely about it. */
  isNamed: boolean;
}

/** A command that does real work, and so can fail in ways of its own. */
export const isWorker = (command: Command): boolean =>
  !command.filter && !command.always && !isSetup(command) && !isInspection({ argv: command.argv });

/** zsh exits 1 for this, which from a search would only mean that it found nothing. */
const UNMATCHED = /^(?:zsh|\(eval\)):\d+: unmatched /;

const endsAlike = (word: string, pattern: string): boolean =>
  /[*?[]/.test(word) && pattern.endsWith(baseName(word).replace(/^.*(?:\$\w+|[})])/, ""));

/** zsh gives up on the whole line at an `echo ==` or a `status=0`, though neither can fail by itself. */
function endsLine({ message, subject }: Root, { argv, text }: Command): boolean {
  if (!subject || !/^(?:zsh|\(eval\)):/.test(message)) return false;
  return message.includes("read-only variable: ") ? text.includes(`${subject}=`) : argv.includes(`=${subject}`);
}

/** Whether the fault is about one of the command's own words. */
function names({ cause, subject, message }: Root, command: Command): boolean {
  if (subject === undefined) return false;
  const typed = [...command.wrapper, ...command.argv];
  if (cause === "not-found")
    return [typed[0], command.argv[0]].some((word) => baseName(word ?? "") === baseName(subject));
  if (/\b(?:cd|pushd):/.test(message)) return command.program === "cd" || command.program === "pushd";
  // zsh prints a pattern with its variables and `~` filled in, so only its end is as typed.
  if (message.includes("no matches found: ") && typed.some((word) => endsAlike(word, subject))) return true;
  return command.log === subject || typed.some((word) => word === subject || word.startsWith(`${subject}=`));
}

/** Finds the commands that the shell or a launcher refused to run, which the exit code may not show. */
export function refusals(section: Section, statuses: Statuses): RefusedStart[] {
  const suspects = section.commands.filter((command) => statuses.can(command, "fail"));
  if (suspects.length === 0) return [];
  const foreign = showsOtherText(section);
  return launcherFaults(section.lines).flatMap((fault): RefusedStart[] => {
    const named = suspects.filter((command) => names(fault, command));
    const workers = suspects.filter(isWorker);
    const alike = workers.every(({ program }) => program === workers[0]?.program);
    const command =
      named.find(({ argv }) => argv.includes(fault.subject ?? "")) ??
      named[0] ??
      (alike && !foreign ? workers[0] : undefined);
    const isUnparsed = section.lines.length === 1 && UNMATCHED.test(fault.message);
    if ((!command && isUnparsed) || (named.length === 0 && section.commands.some((one) => endsLine(fault, one))))
      return [{ command: undefined, lines: [fault.message], isNamed: true, reason: "the shell gave up on it" }];
    // Beside displayed text, only the shell's word about this very command line is believed.
    if (!command || (foreign && !/^\S*(?:sh|\(eval\)):/.test(fault.message) && !isWorker(command))) return [];
    const isNamed = named.length > 0;
    // What follows a refusal may be another command's output, with errors of its own.
    const lines = isNamed || foreign ? [fault.message] : section.lines;
    const isSlip = fault.cause === "invocation" && /: --?\w\S*$/.test(fault.message);
    return [{ command, lines, isNamed, isSlip, reason: "the shell or its launcher refused to run it" }];
  });
}

/**
 * Explains an exit code that is not zero, given the commands that can have caused it.
 * Returns undefined when the code is an answer and not an error.
 */
export function blameExit(
  exit: number,
  suspects: Command[],
  linesOf: (command: Command | undefined) => string[],
): Blame | undefined {
  const reason = `it exited with ${exit}`;
  for (const command of suspects.filter((suspect) => !isWorker(suspect))) {
    // Such a command prints much that is not its own, but it signs its errors.
    const signature =
      command.program === "git"
        ? /^(?:fatal|error): /
        : { test: (line: string) => line.startsWith(`${command.program}: `) };
    const lines = linesOf(command).filter((line) => signature.test(line));
    const gitWorker = command.program === "git" && suspects.some((other) => other.program === "git" && isWorker(other));
    if (lines.length > 0 && !gitWorker) return { command, lines, reason };
  }

  const workers = suspects.filter(isWorker);
  const root = workers.length > 0 ? findRoot(linesOf(undefined)) : undefined;
  // `gh pr checks` exits 1 for a red check, and also for a field or a flag that it lacks.
  const isMisused = (command: Command): boolean =>
    command.program === "gh" && linesOf(command).some((line) => /^(?:Unknown JSON field|unknown flag): /.test(line));
  // With its errors thrown away, a command that only looks is asking whether something is there.
  const asks = (command: Command): boolean =>
    (isAnswer(command, exit) && !isMisused(command)) ||
    (command.muted && (!isWorker(command) || command.program === "kill"));
  if (suspects.some(asks) && (!root || workers.every(asks))) return undefined;

  const candidates = workers.length > 0 ? workers : suspects.filter((command) => !command.always);
  const mentioned = candidates.filter((command) => root && mentions(root.message, command));
  const [command, ...others] = mentioned.length > 0 ? mentioned : candidates;
  const culprit = others.length === 0 ? command : undefined;
  return { command: culprit, lines: linesOf(culprit), reason };
}

function mentions(message: string, { program, argv }: Command): boolean {
  const said = message.split(/[^\w.-]+/);
  return said.includes(program === "git" ? (argv[1] ?? "") : program);
}
