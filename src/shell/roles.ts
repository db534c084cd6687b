import type { ParsedStep } from "./command.ts";
import { ONLY_CHECKS, WRITES } from "./flags.ts";
import { programName } from "./paths.ts";
import { has, type Trait, wordsFor } from "./programs.ts";
import { nameWords } from "./task-names.ts";
import { findTask } from "./tasks.ts";
import { skipFlags } from "./words.ts";

type Invoked = Pick<ParsedStep, "argv">;

const fromVerb = (argv: string[]): string[] => argv.slice(skipFlags(argv, 1, wordsFor(programName(argv[0]), "verbs")));

/** Whether the program has a trait, or its subcommand has. */
export const acts = ({ argv }: Invoked, trait: Trait): boolean =>
  has(programName(argv[0]), trait) || has(`${programName(argv[0])} ${fromVerb(argv)[0]}`, trait);

export const takesNames = (program: string): boolean => has(program, "names", "looks", "prepares");

/** A package manager, task runner or build tool: what it runs, and which flags it takes, is up to each project. */
export const runsTasks = (program: string): boolean => has(program, "packages", "tasks", "projects");

export const asksForHelp = ({ argv }: Invoked): boolean =>
  argv.some((arg) => arg === "--help" || arg === "--version") ||
  (argv.length === 2 && /^-(?:h|V|version)$/.test(argv[1] ?? ""));

/** The step only looks, and changes nothing. */
export function isInspection(step: Invoked & { writes?: boolean | undefined }): boolean {
  const { argv } = step;
  const program = programName(argv[0]);
  if (step.writes) return false;
  if (program === "sed" || program === "yq") return !argv.some((arg) => /^(?:-[A-Za-z]{0,4}i|--in-?place)/.test(arg));
  if (program === "find")
    return !argv.some(
      (arg, at) => arg === "-delete" || (/^-exec/.test(arg) && !isInspection({ argv: argv.slice(at + 1, at + 3) })),
    );
  if (acts(step, "looks") || asksForHelp(step)) return true;
  if (program === "git") {
    const rest = fromVerb(argv).slice(1);
    if (!acts(step, "lists")) return /^(?:list|show|--get|--list)$/.test(rest[0] ?? "");
    return rest.every((arg) => arg.startsWith("-")) || /^(?:--list|--contains|get-url|show)$/.test(rest[0] ?? "");
  }
  if (argv.length === 2 && argv[1] === "-v") return has(program, "tellsVersion");
  return wordsFor(program, "queries")?.has(argv[program === "gh" || program === "glab" ? 2 : 1] ?? "") ?? false;
}

/** What it shows comes from a service or a registry, rather than from the files here. */
export const asksServer = (step: Invoked): boolean => acts(step, "queries");

/** The step prepares the shell for the ones after it. */
export function isSetup({ argv }: Invoked): boolean {
  // `eval "$(rbenv init -)"` loads a version manager.
  if (argv[0] === "eval") return argv[1]?.startsWith("$(") ?? false;
  if (argv[0]?.startsWith("$env:")) return true;
  return argv.length === 0 || has(argv[0] ?? "", "prepares") || /^(?:use|activate)$/.test(argv[1] ?? "");
}

/** The step prints text that it did not write itself. */
export function isDisplay({ argv }: Invoked): boolean {
  const program = programName(argv[0]);
  if (program === "sed") return isInspection({ argv });
  return acts({ argv }, "displays") || (program !== "git" && argv.slice(1, 3).includes("logs"));
}

/** Whether this exit code is the step's way of saying "no", rather than an error. */
export function isAnswer({ argv }: Invoked, exit: number): boolean {
  const program = programName(argv[0]);
  // `xargs grep` turns grep's 1 into 123, and `gh pr checks` exits 8 while checks are pending.
  if (program === "gh") return argv[2] === "checks";
  if (exit !== 1 && exit !== 123) return false;
  return (
    acts({ argv }, "answers") || (program === "git" && fromVerb(argv)[0] === "rev-parse" && argv.includes("--verify"))
  );
}

/** The step rewrites files as a formatter or a lint fixer. */
export function isFormatter(step: Invoked): boolean {
  const { argv } = step;
  const program = programName(argv[0]);
  if (isInspection(step) || program === "git" || argv.some((arg) => ONLY_CHECKS.has(arg))) return false;
  const writeFlags = wordsFor(program, "formats");
  const named = findTask(argv)?.names.flatMap(nameWords) ?? [];
  if (argv.some((arg) => WRITES.has(arg) || writeFlags?.has(arg))) return true;
  if (named.includes("fix") || named.includes("write")) return true;
  if (named.some((word) => /^(?:format|fmt|prettier)$/.test(word)))
    return !named.includes("check") && !named.includes("lint");
  if (writeFlags?.size === 0 || argv.some((arg) => /^spotless:?apply$/i.test(arg))) return true;
  // Without `--write`, `biome format` only checks.
  const hasVerbs = !takesNames(program) || has(program, "verbs");
  return hasVerbs && program !== "biome" && /^(?:format|fmt|fix)$/.test(argv[1] ?? "");
}
