import type { Command } from "../../shell/command.ts";
import { findTask } from "../../shell/tasks.ts";

/** The part of the output that a command can have printed, and the commands that share it. */
export interface Section {
  lines: string[];
  commands: Command[];
  /** The command whose first line opens it, and which therefore ran. */
  opener?: Command;
}

/** npm and pnpm head a script with `> package@1.0.0 name`, or `> name`; Bun and Yarn echo its text after `$`. */
export function bannerOf(command: Command): ((line: string) => boolean) | undefined {
  const task = findTask(command.argv);
  if (task?.space !== "script" || command.argv.some((arg) => /^(?:-s|--silent|-r|--recursive)$/.test(arg)))
    return undefined;
  if (task.launcher === "bun" || task.launcher === "yarn") return (line) => line.startsWith("$ ");
  return (line) => line === `> ${task.names[0]}` || (line.startsWith("> ") && line.split(" ")[2] === task.names[0]);
}

/** Splits an output at the lines that show where a command began: echoed headings and the banners of scripts. */
export function splitSections(commands: Command[], lines: string[]): Map<Command, Section> {
  const sections = new Map<Command, Section>();
  let current: Section = { lines, commands: [] };
  let start = 0;
  let from = 0;
  // A `tail` may have cut off one script's `$` line, and then the next script's would be taken for it.
  const scripts = commands.filter((command) => bannerOf(command));
  const ambiguous = scripts.length > 1 && scripts.some(({ view }) => view.shows !== "all");
  for (const command of commands) {
    const opens = openingLine(command, ambiguous);
    const found = opens ? lines.findIndex((line, index) => index >= from && opens(line)) : -1;
    if (found >= 0) {
      // With nothing before it that prints, what stands above a banner is still this command's.
      const at = current.commands.length === 0 ? start : found;
      current.lines = lines.slice(start, at);
      // An echoed heading is the agent's own text, and no part of what follows.
      start = command.marker !== undefined && at === found ? at + 1 : at;
      current = { lines: lines.slice(start), commands: [], opener: command };
      from = found + 1;
    }
    current.commands.push(command);
    sections.set(command, current);
  }
  return sections;
}

function openingLine(command: Command, ambiguous: boolean): ((line: string) => boolean) | undefined {
  if (command.marker !== undefined)
    return command.view.shows === "all" ? (line) => line.trim() === command.marker : undefined;
  return ambiguous && !/^p?npm$/.test(command.program) ? undefined : bannerOf(command);
}
