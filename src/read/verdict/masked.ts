import type { Command } from "../../shell/command.ts";
import type { Statuses } from "../../shell/flow.ts";
import { baseName } from "../../shell/paths.ts";
import { has } from "../../shell/programs.ts";
import { isDisplay } from "../../shell/roles.ts";
import { isProxied } from "../../shell/unwrap.ts";
import { packagesNamedBy } from "../../shell/workspaces.ts";
import { mentions } from "../errors/about.ts";
import { environmentFault } from "../errors/environment.ts";
import { isTrailer } from "../errors/root.ts";
import { RUNNERS } from "../runners/index.ts";
import { type Blame, isWorker } from "./blame.ts";
import { type Section, splitSections } from "./sections.ts";
import { summarise } from "./summary.ts";
import { RAN_NOTHING, showsOtherText } from "./testimony.ts";

const USAGE = /^\s*usage:|--help\b/i;
const SOUNDS_WRONG = /\b(?:not|no such|cannot|can't|unable|invalid|illegal|unknown|denied|failed|error)\b/i;
const HOOK_FAILED = /\b(?:pre-\w+|commit-msg) (?:hook|script) (?:failed|exited with code [1-9])/;
/** What a runtime prints when a program dies, and a program that goes on does not. */
const LAST_BREATH = /^(?:Node\.js v\d[\d.]+$|Bun v\d[\d.]+ \(|BEGIN failed--compilation aborted|Execution halted$)/;
const CRASH = /^(?:goroutine \d+ \[running\]|Exception in thread "main"|thread 'main'.* panicked)/;
const ERROR = /^(?:error|fatal|panic): \S/i;
const EXCEPTION = /^[\w.]+(?:Error|Exception)\b/;
/** A summary or a wrapper's own footer may follow the words that announce a failure. */
const CLOSING_LINES = 3;

/** A quick look at raw output, which spares most commands that only look a closer one. */
export const MAY_REFUSE =
  /^[\w./-]{1,60}: .{0,200}(?:option|flag|argument|not |no such|denied)|^fatal: |^(?:\w+: )?(?:regex parse error:|error: error at position|Unmatched |invalid repetition)/im;

const signs = ({ program }: Command, line: string): boolean => baseName(/^(\S+): /.exec(line)?.[1] ?? "") === program;

/** Whether a command holds the flag that a message refuses, also as one letter of several. */
function holdsFlag({ argv }: Command, subject: string): boolean {
  const name = subject.replace(/^-+/, "");
  return argv.some((word) =>
    name.length === 1 ? /^-\w+$/.test(word) && word.includes(name) : /^-+([^=]+)/.exec(word)?.[1] === name,
  );
}

/** A displayed file can hold any refusal, but hardly one of this very command's flag, signed or with its usage. */
function refusedFlag({ lines }: Section, suspects: Command[]): Blame | undefined {
  for (const [at, printed] of lines.entries()) {
    // A program signs with the path that it was started by.
    const line = printed.replace(/^\/\S*\//, "");
    const { cause, subject } = (/option|flag|argument/i.test(line) && environmentFault(line)) || {};
    if (cause !== "unknown-option" || !subject) continue;
    const holders = suspects.filter((command) => holdsFlag(command, subject));
    const said = [line, ...lines.slice(at + 1, at + 4)];
    const isAnonymous = at === 0 && /^error: /i.test(line) && said.some((one) => USAGE.test(one));
    const command = holders.find((one) => signs(one, line)) ?? (isAnonymous ? holders[0] : undefined);
    if (command) return { command, lines: said, reason: "it refused one of its flags" };
  }
  return undefined;
}

const BAD_PATTERN =
  /^(?:rg: )?regex parse error:$|^ugrep: error: error at position \d|^grep: (?:Unmatched |invalid repetition|\w+ not balanced)/;

/** A search that cannot read its pattern prints nothing before it says so. */
function refusedPattern({ lines }: Section, suspects: Command[]): Blame | undefined {
  const command = BAD_PATTERN.test(lines[0] ?? "") && suspects.find(({ program }) => has(program, "searches"));
  return command ? { command, lines: lines.slice(0, 4), reason: "it refused its pattern" } : undefined;
}

/** An error that a program signs. One that displays text must also name what it was asked for. */
function signedError(section: Section, command: Command): Blame | undefined {
  const isGit = command.program === "git";
  const isOwn = (line: string): boolean =>
    isGit ? line.startsWith("fatal: ") : signs(command, line) && SOUNDS_WRONG.test(line) && !/: warning:/i.test(line);
  const isTied = (line: string): boolean =>
    !showsOtherText(section) ||
    /\(HTTP [45]\d\d\)$/.test(line) ||
    command.argv.slice(isGit ? 2 : 1).some((word) => /[./]/.test(word) && mentions(line, word));
  // A search that could not read one file among many has still done its job.
  const said = isWorker(command) ? section.lines : section.lines.filter((_, at, all) => isGit || at === all.length - 1);
  const at = said.findIndex((line) => isOwn(line) && isTied(line));
  const isPartial = has(command.program, "searches") && section.lines.length > 1;
  return at < 0 || isPartial ? undefined : { command, lines: said.slice(at), reason: "it printed an error of its own" };
}

/** Whether an output ends as only a failed run does. */
function endsBadly({ program }: Command, lines: string[]): boolean {
  const said = lines.filter((line) => !/^hint:|^Could not apply /.test(line));
  const last = said.at(-1) ?? "";
  const isTraceback = EXCEPTION.test(last) && said.slice(-5).some((line) => /^ +File ".*", line \d/.test(line));
  const announces = said.slice(-CLOSING_LINES).some((line) => isTrailer(line) || HOOK_FAILED.test(line));
  // A script that prints such a crash is showing another program's.
  const isScript = has(program, "interprets") && !has(program, "shell");
  const crashed = LAST_BREATH.test(last) || (!isScript && said.some((line) => CRASH.test(line)));
  return isTraceback || announces || ERROR.test(last) || crashed;
}

/** The last command of a line, if an unknown wrapper runs it and exits 0 after it has plainly failed. */
export function swallowedFailure(commands: Command[], linesOf: () => string[]): Blame | undefined {
  const command = commands.findLast(({ filter }) => !filter);
  if (!command || !isProxied(command) || !isWorker(command)) return undefined;
  const lines = linesOf();
  if (showsOtherText({ lines, commands })) return undefined;
  const closing = lines.slice(-CLOSING_LINES);
  const { failed, passedAt } = summarise(closing, RUNNERS);
  // A test runner's report may quote any crash, so only its closing lines count.
  const isFailed = failed || (passedAt < 0 && endsBadly(command, lines.slice(-2 * CLOSING_LINES)));
  return isFailed ? { command, lines, reason: "its output ends in a failure that its wrapper hides" } : undefined;
}

/**
 * Finds the failure of a command whose exit code is hidden and that no runner's summary speaks for.
 * @param isGate Gates have their own testimony, which allows for what passing tests print.
 */
export function maskedFailure(
  section: Section,
  statuses: Statuses,
  isGate: (command: Command) => boolean,
): Blame | undefined {
  const { commands, lines } = section;
  const suspects = commands.filter((command) => statuses.can(command, "fail") && !command.muted);
  // Before a `;`, the agent has said that it goes on either way. A pipe says no such thing.
  const piped = suspects.filter((command) => !isGate(command) && commands[commands.indexOf(command) + 1]?.fedBy);
  const signed = piped.flatMap((command) => signedError(section, command) ?? []);
  const isNamed = ({ command, lines: [line = ""] }: Blame): boolean =>
    Boolean(command?.argv.slice(2).some((word) => mentions(line, word)));
  const own =
    refusedFlag(section, suspects) ?? refusedPattern(section, suspects) ?? signed.find(isNamed) ?? signed.at(-1);
  if (own) return own;
  const command = commands.findLast(({ filter, always }) => !filter && !always);
  if (!command || !piped.includes(command) || !isWorker(command) || isDisplay(command) || command.program === "ssh")
    return undefined;
  const { view } = command;
  const seesEnd = view.shows === "all" || view.shows === "end" || (view.shows === "start" && lines.length < view.lines);
  const isFailed = !showsOtherText(section) && seesEnd && endsBadly(command, lines);
  return isFailed ? { command, lines, reason: "its output ends in an error" } : undefined;
}

const MAX_DOUBTS = 4;
const REFUSAL =
  /^(?:[Uu]nknown (?:\w+ ){0,2}(?:flag|field|command)\b|accepts \w|requires \w|GraphQL: |HTTP [45]\d\d: )/;

/** A client shows what it fetched, but one that refuses a request prints nothing before it says so. */
const isClient = (command: Command): boolean => has(command.program, "verbs") && isDisplay(command);

/** Whether a command can leave a doubt although it is no worker with a hidden exit code. */
export const mayRefuseQuietly = (command: Command, statuses: Statuses): boolean =>
  (isClient(command) && statuses.can(command, "fail")) || packagesNamedBy(command).length > 0;

/** A client that refused its request, or a launcher whose filter selected nothing, which exits 0. */
function quietRefusal({ commands, lines }: Section, statuses: Statuses): Command | undefined {
  const suspects = commands.filter((command) => mayRefuseQuietly(command, statuses) && !command.handled);
  if (REFUSAL.test(lines[0] ?? "")) return suspects.find(isClient);
  const ranNothing = !showsOtherText({ commands, lines }) && lines.some((line) => RAN_NOTHING.test(line));
  return ranNothing && suspects.length === 1 ? suspects[0] : undefined;
}

/**
 * The commands of which nothing shows how they ended, with what they can have printed: in each stretch of the output, the
 * last that does work, and any that signs an error about one of its own paths.
 */
export function unsettledRuns(
  commands: Command[],
  statuses: Statuses,
  isGate: (command: Command) => boolean,
  lines: string[],
): Blame[] {
  const reason = "its output holds the error of a lesson";
  const found = [...new Set(splitSections(commands, lines).values())].flatMap((section): Blame[] => {
    const refuser = quietRefusal(section, statuses);
    if (refuser) return [{ command: refuser, lines: section.lines, reason }];
    const signed = section.commands.flatMap((command) => {
      const isOwn = (line: string): boolean =>
        (command.program === "git"
          ? /^(?:fatal|error): /.test(line)
          : signs(command, line) && SOUNDS_WRONG.test(line)) &&
        command.argv.slice(1).some((word) => mentions(line, word));
      const at = statuses.can(command, "fail") && !command.handled ? section.lines.findIndex(isOwn) : -1;
      return at === -1
        ? []
        : [{ command, lines: section.lines.slice(at, command.program === "git" ? at + 6 : at + 1), reason }];
    });
    const command = section.commands.findLast(isWorker);
    // Passing tests print errors too, so a gate's exit code is believed even through a wrapper.
    const isUnsure = command && (statuses.can(command, "fail") || (isProxied(command) && !isGate(command)));
    const speaks = isUnsure && !showsOtherText(section) && section.lines.length > 0;
    return speaks
      ? [...signed.filter((one) => one.command !== command), { command, lines: section.lines, reason }]
      : signed;
  });
  return found.slice(-MAX_DOUBTS);
}
