import type { Command, CommandLine } from "../../shell/command.ts";
import { deciders, type Statuses } from "../../shell/flow.ts";
import { isSetup } from "../../shell/roles.ts";
import type { GateCommand } from "../gates/identify.ts";
import type { Output } from "../output.ts";
import { type Blame, blameExit, isWorker, refusals } from "./blame.ts";
import { maskedFailure } from "./masked.ts";
import { bannerOf, type Section, splitSections } from "./sections.ts";
import { countsOnly, type Testimony, testimonyOf } from "./testimony.ts";

export interface Judgement {
  testimony: Map<Command, Testimony>;
  /** Every real error, in the order of the command line. */
  failures: Blame[];
}

interface Case {
  line: CommandLine;
  gates: GateCommand[];
  exit: number;
  output: Output;
  /** Already holds what the exit code proves, and is narrowed further here. */
  statuses: Statuses;
}

/** Settles how each command ended. Facts are taken from the most to the least trusted; one that contradicts is dropped. */
export function judge({ line, gates, exit, output, statuses }: Case): Judgement {
  const { commands } = line;
  const sections = splitSections(commands, output.lines);
  const whole: Section = { lines: output.lines, commands };
  const sectionOf = (command: Command | undefined): Section => (command && sections.get(command)) ?? whole;
  const failures: Blame[] = [];
  const blame = (found: Blame): void => {
    const { command } = found;
    if (failures.some((earlier) => earlier.command === command)) return;
    if (!command || statuses.assume(command, "fail")) failures.push(found);
  };
  const isUnblamed = (section: Section): boolean =>
    !failures.some(({ command }) => !command || sectionOf(command) === section);
  const blameGate = (command: Command, reason: string): void => {
    const error = gates.find((gate) => gate.command === command)?.declared?.said?.error;
    blame({ command, lines: error ? error.split("\n") : sectionOf(command).lines, reason });
  };

  for (const command of commands) {
    const echoed = echoedStatus(command, exit, output.lines);
    if (command.reports && echoed !== undefined) statuses.assume(command.reports.flow, echoed === 0 ? "ok" : "fail");
    const isUnique = !commands.some(
      (other) => other !== command && other.marker !== undefined && other.marker === command.marker,
    );
    if (sectionOf(command).opener === command && isUnique) statuses.assume(command, "ok", "fail");
  }

  const testimony = new Map<Command, Testimony>();
  for (const gate of gates) {
    const section = sectionOf(gate.command);
    const rivals = gates.filter(({ command }) => sectionOf(command) === section);
    const passed = statuses.is(gate.command, "ok") && !gate.runner?.failsWithZero;
    testimony.set(
      gate.command,
      passed ? countsOnly(gate, rivals, section) : testimonyOf(gate, rivals, section, output),
    );
  }
  const saying = (...says: Array<Testimony["says"]>): Command[] =>
    [...testimony].filter(([, found]) => says.includes(found.says)).map(([command]) => command);

  const refused = [...new Set(sections.values())].flatMap((section) => refusals(section, statuses));
  for (const found of refused) if (found.isNamed) blame(found);
  for (const command of saying("fail")) blameGate(command, "its output reports a failure");
  for (const command of saying("pass")) statuses.assume(command, "ok");
  for (const found of refused) blame(found);
  for (const command of saying("error")) {
    const workers = sectionOf(command).commands.filter((other) => isWorker(other) && statuses.can(other, "fail"));
    if (workers.length === 1 && isUnblamed(sectionOf(command))) blameGate(command, "its output holds an error");
  }
  if (!output.cut) assumeSkipped(commands, sections, output.lines, statuses);

  if (exit !== 0) {
    const deciding = new Set(deciders(line.flow));
    const suspects = commands.filter((command) => deciding.has(command) && statuses.can(command, "fail"));
    const isExplained = suspects.some(
      (command) => failures.some((found) => found.command === command) || saying("empty").includes(command),
    );
    const found = isExplained ? undefined : blameExit(exit, suspects, (command) => sectionOf(command).lines);
    if (found && (found.command || failures.length === 0)) blame(found);
  }

  for (const section of [...new Set(sections.values())].filter(isUnblamed)) {
    const masked = maskedFailure(section, statuses, (command) => testimony.has(command));
    if (masked) blame({ ...masked, isMasked: true });
  }

  // What prepares the shell or filters a pipe says so when it fails.
  if (exit === 0 || failures.length > 0) {
    for (const command of commands)
      if (isSetup(command) || /^(?:head|tail|tee|cat)$/.test(command.filter ? command.program : ""))
        statuses.assume(command, "ok", "skip");
  }
  for (const command of saying("silence")) if (!statuses.can(command, "skip")) statuses.assume(command, "ok");
  for (const { command } of gates) {
    if (statuses.is(command, "fail") && !saying("empty").includes(command))
      blameGate(command, "its status shows that it failed");
  }

  const position = ({ command }: Blame): number => (command ? commands.indexOf(command) : commands.length);
  return { testimony, failures: failures.sort((a, b) => position(a) - position(b)) };
}

/** The status that `echo "exit: $?"` printed or that `exit $status` passed on. */
function echoedStatus({ program, reports }: Command, exit: number, lines: string[]): number | undefined {
  if (!reports) return undefined;
  if (program === "exit") return exit;
  const { before, after } = reports;
  const printed = lines
    .filter((line) => line.startsWith(before) && line.endsWith(after))
    .map((line) => line.slice(before.length, line.length - after.length))
    .filter((status) => /^\d{1,3}$/.test(status));
  // Several echoes with the same words cannot be told apart, unless they agree.
  return new Set(printed).size === 1 ? Number(printed[0]) : undefined;
}

/** A heading that is missing was never echoed, and where one script shows its banner, a script without one never began. */
function assumeSkipped(
  commands: Command[],
  sections: Map<Command, Section>,
  lines: string[],
  statuses: Statuses,
): void {
  let bannersShow = false;
  for (const command of commands) {
    const { marker, view } = command;
    if (view.shows !== "all") continue;
    if (marker !== undefined) {
      if (!lines.some((line) => line.includes(marker))) statuses.assume(command, "skip");
    } else if (sections.get(command)?.opener === command) {
      bannersShow = true;
    } else if (bannersShow && bannerOf(command)) {
      statuses.assume(command, "skip");
    }
  }
}
