import type { Command } from "../../shell/command.ts";
import { normalPath } from "../../shell/paths.ts";
import { has } from "../../shell/programs.ts";
import { asksForHelp } from "../../shell/roles.ts";
import { meaningOfTaskName } from "../../shell/task-names.ts";
import { findTask, type Task } from "../../shell/tasks.ts";
import { unwrap } from "../../shell/unwrap.ts";
import { words } from "../../shell/words.ts";
import type { Output } from "../output.ts";
import { findRunner, RUNNERS } from "../runners/index.ts";
import type { Flags, Runner } from "../runners/runner.ts";
import type { DeclaredGate, GateIdentity, GateKind } from "../types.ts";
import { scopeOf } from "./scope.ts";

/** A command that is a gate, with what is needed to read its output. */
export interface GateCommand {
  command: Command;
  identity: GateIdentity;
  /** Set when the runner is called by name. Behind a task or a declared gate, any runner may be at work. */
  runner?: Runner;
  task?: Task;
  declared?: DeclaredGate;
  reason: string;
  /** Nothing but the output says that it is one. */
  isGuessed?: boolean | undefined;
}

/** The runner behind a script is unknown, so these are the flags on which the common ones agree. */
const PASSED_ON: Flags = {
  filter:
    words(`-t --testNamePattern --test-name-pattern -g --grep --grep-invert -k -m --testPathPattern --testPathPatterns
    --testPathIgnorePatterns --exclude --ignore --ignore-pattern --deselect --skip --project --shard --filter -run`),
  narrowing: words("--changed --onlyChanged --only-changed --lf --last-failed --staged --only -u --updateSnapshot"),
  valued: words("--reporter --reporters --pool --timeout --testTimeout --format --outputFile --maxWorkers --color"),
  config: words("--config"),
  ignored: words("run"),
};
const SUMMARY_LINES = 20;
const NOT_RUNS = words(
  "--watch --watchAll --init --list --listTests --collect-only --co --showConfig --print-config --dry-run",
);

/**
 * The gates of a line. What a runner printed is put down to a command that is known to run one, if there is any.
 * @param output Asked for only when a task's name does not tell what it is.
 */
export function gatesAmong(
  commands: Command[],
  root: string,
  declared: DeclaredGate[],
  output: () => Output,
): GateCommand[] {
  const all = commands.flatMap((command) => identify(command, root, declared, output) ?? []);
  const known = all.flatMap(({ isGuessed, identity }) => (isGuessed ? [] : identity.kind));
  return all.filter(({ isGuessed, identity }) => !isGuessed || !known.includes(identity.kind));
}

function identify(
  command: Command,
  root: string,
  declared: DeclaredGate[],
  output: () => Output,
): GateCommand | undefined {
  if (command.filter || command.argv.length === 0) return undefined;
  const { argv } = command;
  const identity = (kind: GateKind, name: string, options: string[], args: string[], flags: Flags): GateIdentity => {
    const { config, ...scope } = scopeOf(command, root, options, args, flags);
    return { kind, runner: config ? `${name}:${config}` : name, ...scope };
  };

  for (const gate of declared) {
    const args = argsAfter(gate.command, command);
    if (!args || asksForHelp(command)) continue;
    const reason = "is declared in the settings";
    return {
      command,
      declared: gate,
      reason,
      identity: identity(gate.kind, `declared:${gate.command}`, [], args, PASSED_ON),
    };
  }

  const found = findRunner(argv);
  const task = found ? undefined : findTask(argv);
  if (!(found ?? task) || asksForHelp(command) || argv.some((arg) => NOT_RUNS.has(arg))) return undefined;
  if (found) {
    const { runner, args } = found;
    const kind = runner.kindFor?.(args) ?? runner.kind;
    return {
      command,
      runner,
      reason: `runs ${runner.name}`,
      identity: identity(kind, runner.name, [], args, runner.flags ?? {}),
    };
  }
  const known = task && taskKind(task, output);
  if (!task || !known) return undefined;
  const name = `${task.space}:${known.names.join("+")}`;
  return {
    command,
    task,
    reason: known.reason,
    isGuessed: known.isGuessed,
    identity: identity(known.kind, name, task.options, task.args, PASSED_ON),
  };
}

/** The arguments after a declared gate's words, or undefined when the command does not start with them. */
function argsAfter(prefix: string, { wrapper, argv }: Command): string[] | undefined {
  const wanted = prefix.trim().split(/\s+/).map(normalPath);
  const typed = [...wrapper, ...argv];
  const starts = [...wrapper.keys(), wrapper.length];
  if (has(argv[0] ?? "", "shell")) starts.push(wrapper.length + 1);
  const start = starts.find((from) => wanted.every((word, at) => word === normalPath(typed[from + at] ?? "\0")));
  return start === undefined ? undefined : typed.slice(start + wanted.length);
}

type TaskKind = { kind: GateKind; names: string[] } & Pick<GateCommand, "reason" | "isGuessed">;

function taskKind(task: Task, output: () => Output): TaskKind | undefined {
  const builds = has(task.space, "buildsAll");
  const promises = task.names.map((name) => ({
    name,
    promise: builds && name === "all" ? "build" : meaningOfTaskName(name),
  }));
  const gates = promises.filter(({ promise }) => promise && promise !== "chore" && promise !== "formatter");
  const { promise } = gates.at(-1) ?? promises.at(-1) ?? {};
  const names = gates.length > 0 ? gates.map(({ name }) => name) : task.names;
  if (promise === "chore") return undefined;
  if (promise && promise !== "check" && promise !== "formatter")
    return { kind: promise, names, reason: "is known by its name" };

  // A program with a meaningless name is far more often just a program.
  if (!promise && task.isProgram) return undefined;
  const { lines } = output();
  const shown =
    echoedRunner(lines, task) ??
    (promise === "formatter" ? undefined : summarisedRunner(lines.slice(-SUMMARY_LINES), promise));
  if (shown && (promise !== "formatter" || task.args.includes("--check") || shown.name === "prettier")) {
    return { kind: shown.kind, names, reason: `shows ${shown.name} in its output`, isGuessed: !promise };
  }
  if (promise !== "check") return undefined;
  // By the GNU convention, `make check` runs the tests.
  const lints = !builds && names.some((name) => /check|valid/.test(name));
  return { kind: lints ? "lint" : "test", names, reason: "is known by its name" };
}

/** Launchers echo what they run: `> vitest run`, `$ tsc`, `[lint] $ ruff check`, or the bare command. */
function echoedRunner(lines: string[], task: Task): Runner | undefined {
  if (!task.launcher) return undefined;
  for (const line of lines.slice(0, 4)) {
    const echoed =
      /^(?:(?:task: )?\[[\w:-]+\] (?:\$ )?|[>$] )(.+)/.exec(line)?.[1] ?? (task.space === "script" ? "" : line);
    const found = findRunner(unwrap([], echoed.split(/ (?:&&|\|\|?|;) /)[0]?.split(" ") ?? []).argv);
    if (found) return found.runner;
  }
  return undefined;
}

/** Many programs print "build succeeded" on their way, so a task with a meaningless name counts only for its tests. */
function summarisedRunner(lines: string[], promise: "check" | undefined): Runner | undefined {
  const shows = ({ totals, pass, fail }: Runner): boolean =>
    lines.some((line) => totals?.test(line) || pass?.test(line) || (promise === "check" && fail?.test(line)));
  return RUNNERS.find((runner) => (promise === "check" || runner.kind !== "build") && shows(runner));
}
