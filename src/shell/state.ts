import type * as Bash from "unbash";
import type { Command } from "./command.ts";
import type { StatusNames } from "./echo.ts";
import { programName, relativePath, resolvePath } from "./paths.ts";
import { ALL, isFilter, SOME } from "./view.ts";
import { directoriesNamedBy } from "./workspaces.ts";

const MAX_COMMANDS = 200;

/** The state of one shell. A subshell works on a copy. */
export interface Shell {
  source: string;
  root: string;
  cwd: string;
  /** Earlier directories, for `popd` and `cd -`. */
  visited: string[];
  errexit: boolean;
  pipefail: boolean;
  statuses: StatusNames;
  /** Shared by all shells of the command line. */
  commands: Command[];
  nodes: Map<Bash.Command, Command>;
  /** The names of those that the line defines. */
  functions: Set<string>;
}

export const subshell = (shell: Shell): Shell => ({
  ...shell,
  visited: [...shell.visited],
  statuses: new Map(shell.statuses),
});

export function addCommand(shell: Shell, text: string, call: Pick<Command, "env" | "wrapper" | "argv">): Command {
  if (shell.commands.length >= MAX_COMMANDS) throw new RangeError("too many commands");
  const { cwd } = shell;
  const dir = relativePath(shell.root, cwd);
  const command: Command = {
    text,
    ...call,
    program: programName(call.argv[0]),
    cwd,
    dir,
    view: ALL,
    filter: false,
    muted: false,
  };
  const aims = directoriesNamedBy(command);
  if (aims.length > 0) command.aim = relativePath(shell.root, aims.reduce(resolvePath, cwd));
  shell.commands.push(command);
  return command;
}

/** Follows the builtins that change how or where later commands run. */
export function applyBuiltin({ program, argv }: Command, shell: Shell): void {
  if (program === "set") {
    for (const [index, arg] of argv.entries()) {
      if (/^[-+][a-z]{0,6}e/.test(arg)) shell.errexit = arg.startsWith("-");
      if (arg === "pipefail") shell.pipefail = argv[index - 1]?.startsWith("-") ?? false;
    }
  } else if (program === "popd" || program === "Pop-Location" || (program === "cd" && argv[1] === "-")) {
    shell.cwd = shell.visited.pop() ?? shell.cwd;
  } else if (/^(?:cd|pushd|(?:Set|Push)-Location)$/.test(program)) {
    const target = argv.length > 1 ? (argv.at(-1) ?? "") : "~";
    shell.visited.push(shell.cwd);
    shell.cwd = resolvePath(
      shell.cwd,
      target.replace("$(git rev-parse --show-toplevel)", () => shell.root),
    );
  }
}

/** In `make > log 2>&1; tail log`, the output of `make` is seen through `tail`. */
export function followLog(reader: Command, commands: Command[]): void {
  if (!isFilter(reader.program)) return;
  for (const writer of commands) {
    if (writer.log === undefined || !reader.argv.includes(writer.log)) continue;
    reader.showsLog = true;
    if (writer.view === SOME) writer.shownBy = reader;
  }
}
