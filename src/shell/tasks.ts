import { baseName, programName } from "./paths.ts";
import { has, namesWith, wordsFor } from "./programs.ts";
import { isAssignment, skipFlags, words } from "./words.ts";

/** A package script, a target of a task runner, or a script file: a name for commands that are written elsewhere. */
export interface Task {
  /** The program that looks the name up. Undefined for a script file. */
  launcher: string | undefined;
  /** Launchers that read the same definitions share a space: `npm test` and `pnpm test` are both `script:test`. */
  space: string;
  names: string[];
  /** The launcher's own options, which can hold a directory or a workspace filter. */
  options: string[];
  /** A file of source code, as opposed to a shell script. */
  isProgram?: boolean;
  /** What is passed on to the task. */
  args: string[];
}

export const PACKAGE_MANAGERS: ReadonlySet<string> = new Set(namesWith("packages"));
const PACKAGE_COMMANDS =
  words(`install i ci add remove rm uninstall update up upgrade link unlink list ls why view info outdated
  audit publish pack init create config store cache dedupe prune rebuild version pm patch import fetch env setup bin root`);
const RUN_WORDS = words("run r run-many run-script affected");
const DRY_RUNS = words("-n --dry-run --just-print --dry --list -l --summary -T");
const SCRIPT_FILE = /\.(?:sh|bash|[cm]?[jt]sx?|py|rb|ps1)$/;

/** The index of a package manager's command or script, past the options in front of it. */
export function packageCommand(argv: string[]): number {
  const at = skipFlags(argv, 1, wordsFor(programName(argv[0]), "packages"));
  if (argv[at] === "workspace") return at + 2;
  return argv[at] === "workspaces" ? skipFlags(argv, at + (argv[at + 1] === "foreach" ? 2 : 1)) : at;
}

export function findTask(argv: string[]): Task | undefined {
  const program = programName(argv[0]);
  if (PACKAGE_MANAGERS.has(program)) return packageScript(program, argv);
  const valued = wordsFor(program, "tasks");
  if (valued) return target(program, argv, valued);
  if (has(program, "runsFile")) {
    const at = skipFlags(argv, 1);
    const runsFile = !argv.slice(1, at).some((flag) => /^(?:-[cenp]|--check|--eval)$/.test(flag));
    return runsFile ? scriptFile(argv.slice(at)) : undefined;
  }
  return /[\\/]/.test(argv[0] ?? "") ? scriptFile(argv) : undefined;
}

function packageScript(launcher: string, argv: string[]): Task | undefined {
  let at = packageCommand(argv);
  const explicit = argv[at] === "run" || argv[at] === "run-script";
  if (explicit) at = skipFlags(argv, at + 1, wordsFor(launcher, "packages"));
  const word = argv[at];
  if (word === undefined || argv.slice(1, at).some((flag) => flag === "-e" || flag === "-p")) return undefined;
  if (launcher === "bun" && SCRIPT_FILE.test(word)) return scriptFile(argv.slice(at));
  const name = !explicit && (word === "t" || word === "tst") ? "test" : word;
  if (!explicit && (launcher === "npm" ? name !== "test" : PACKAGE_COMMANDS.has(name))) return undefined;

  // npm keeps the flags before `--` for itself; the others pass on all that follows the name.
  const rest = argv.slice(at + 1);
  const own = launcher === "npm" ? skipFlags(rest, 0, wordsFor(launcher, "packages")) : 0;
  const options = [...argv.slice(1, at), ...rest.slice(0, own)];
  return { launcher, space: "script", names: [name], options, args: rest.slice(own) };
}

function target(launcher: string, argv: string[], valued: ReadonlySet<string>): Task | undefined {
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const task: Task = {
    launcher,
    space: launcher.replace("gmake", "make"),
    names: [],
    options: [],
    args: argv.slice(end + 1),
  };
  for (let at = 1; at < end; at++) {
    const word = argv[at] ?? "";
    if (DRY_RUNS.has(word)) return undefined;
    if (valued.has(word)) task.options.push(word, argv[++at] ?? "");
    else if (/^--targets?=/.test(word)) task.names.push(...word.slice(word.indexOf("=") + 1).split(","));
    else if (word.startsWith("-") || isAssignment(word) || word === "affected") task.options.push(word);
    else if (!RUN_WORDS.has(word) && !/^\d+$|^\$/.test(word)) task.names.push(word);
  }
  const [first, ...others] = task.names;
  if (first === undefined) return has(launcher, "buildsAll") ? { ...task, names: ["all"] } : undefined;
  if (launcher === "nx") return nxTarget(task, argv[1] ?? "");
  return has(launcher, "oneTask") ? { ...task, names: [first], args: [...others, ...task.args] } : task;
}

/** `nx run web:test` and `nx test web` name a project beside the target. */
function nxTarget(task: Task, verb: string): Task {
  if (verb === "run-many" || verb === "affected") return task;
  const [name = "", project] = verb === "run" ? (task.names[0] ?? "").split(":").slice(0, 2).reverse() : task.names;
  return { ...task, names: [name], options: project ? [...task.options, "--projects", project] : task.options };
}

function scriptFile([path, ...args]: string[]): Task | undefined {
  // Scratch files and installed programs are not the project's scripts.
  if (!path || /^\/(?:tmp|usr|bin|private)\/|node_modules|venv[\\/]/.test(path)) return undefined;
  const name = baseName(path).replace(SCRIPT_FILE, "");
  // A dispatcher takes the real name as its first argument: `./manage.py test`, `./run.sh lint`.
  const dispatches = /^(?:manage|run|dev|x|do|make|tasks?|rails)$/.test(name) && /^[a-z][\w:-]*$/.test(args[0] ?? "");
  const space = `file:${baseName(path)}`;
  return dispatches
    ? { launcher: undefined, space, names: args.slice(0, 1), options: [], args: args.slice(1) }
    : {
        launcher: undefined,
        space: "file",
        names: [name],
        options: [],
        args,
        isProgram: /\.(?:[cm]?[jt]sx?|py|rb)$/.test(path),
      };
}
