import type { ParsedStep } from "./command.ts";
import { programName } from "./paths.ts";
import { has, wordsFor } from "./programs.ts";
import { takesNames } from "./roles.ts";
import { findTask, packageCommand } from "./tasks.ts";
import { isAssignment, skipFlags, words } from "./words.ts";

const EXEC = words("exec dlx x");
const MAX_LAYERS = 8;

/** Separates the program that does the work from the assignments and wrappers in front of it. */
export function unwrap(
  assignments: string[],
  typed: string[],
): Pick<ParsedStep, "env" | "wrapper" | "layers" | "argv"> {
  const env = [...assignments];
  const wrappers: string[][] = [];
  let argv = typed;
  for (let layer = 0; layer < MAX_LAYERS; layer++) {
    const length = wrapperLength(argv);
    let start = length;
    while (isAssignment(argv[start] ?? "")) start++;
    if (length <= 0 || start >= argv.length) break;
    wrappers.push(argv.slice(0, length));
    env.push(...argv.slice(length, start));
    argv = argv.slice(start);
  }
  const layers = wrappers.length > 1 ? wrappers.map(({ length }) => length) : undefined;
  return { env, wrapper: wrappers.flat(), layers, argv };
}

/** How many of the first words only serve to start another program. */
function wrapperLength(argv: string[]): number {
  const program = programName(argv[0]);
  if (program === "command" && /^-[vV]/.test(argv[1] ?? "")) return 0;
  if (program === "corepack" && !has(programName(argv[1]), "packages")) return 0;
  const names = [program, `${program} ${argv[1]}`, `${program} ${argv[1]} ${argv[2]}`];
  for (const [index, name] of names.entries()) {
    const valued = wordsFor(name, "wraps");
    if (valued) return skipFlags(argv, index + 1, valued) + Number(has(name, "operand"));
  }
  if (has(program, "runsModule")) {
    const start = program === "coverage" ? 2 : 1;
    const module = argv.indexOf("-m");
    return module > 0 && module < skipFlags(argv, start, wordsFor(program, "runsModule")) ? module + 1 : 0;
  }
  if (has(program, "packages")) return packageBinary(program, argv);
  if (program === "node" && argv[1]?.includes("node_modules/.bin/")) return 1;
  if (program === "mise" && (argv[1] === "exec" || argv[1] === "x")) return argv.indexOf("--") + 1;
  return takesNames(program) || isKnown(argv) ? 0 : unknownPrefix(argv);
}

/** `pnpm exec tsc`, and `pnpm tsc`: all but npm run a binary when there is no script of that name. */
function packageBinary(manager: string, argv: string[]): number {
  const at = packageCommand(argv);
  const word = argv[at] ?? "";
  if (EXEC.has(word)) return skipFlags(argv, at + 1, wordsFor("npx", "wraps"));
  const binary = word === "run" ? at + 1 : at;
  return manager !== "npm" && has(argv[binary] ?? "", "judges") ? binary : 0;
}

/** A proxy or a secrets loader that nobody listed shows itself by the well-known command that follows it. */
function unknownPrefix(argv: string[]): number {
  const starts = [1, argv.indexOf("--") + 1];
  return starts.find((start) => start > 0 && (argv[start] === "git" || isKnown(argv.slice(start)))) ?? 0;
}

/** Whether a program that nobody listed runs the command, so that the exit code may be that program's own. */
export function isProxied({ wrapper, argv }: Pick<ParsedStep, "wrapper" | "argv">): boolean {
  const [first, ...rest] = [...wrapper, ...argv];
  const program = programName(first);
  const isListed = takesNames(program) || has(program, "wraps", "packages", "runsModule");
  return !isListed && !isKnown([program, ...rest]) && (wrapper.length > 0 || isKnown(argv.slice(2)));
}

function isKnown(argv: string[]): boolean {
  const program = programName(argv[0]);
  const wraps = has(`${program} ${argv[1]}`, "wraps") || has(program, "fetches");
  const runsModule = has(program, "runsModule") && argv[1] === "-m";
  const jobs = wordsFor(runnerName(argv), "judges");
  const judges =
    jobs &&
    (jobs.size === 0 || jobs.has(argv[verbAt(argv)] ?? "") || argv.some((arg) => arg.startsWith("-") && jobs.has(arg)));
  return wraps || runsModule || judges || findTask(argv)?.launcher !== undefined;
}

/** Compilers are often installed under their version: `gcc-13`. */
export const runnerName = (argv: string[]): string => programName(argv[0]).replace(/-\d+$/, "");

/** The index of a runner's subcommand. */
export const verbAt = (argv: string[]): number =>
  argv.findIndex((word, at) => at > 0 && !/^[-+]/.test(word) && !/^(?:-C|--cwd)$/.test(argv[at - 1] ?? ""));
