import type { ParsedStep } from "./command.ts";
import { NAMES_DIRECTORY } from "./flags.ts";
import { has, wordsFor } from "./programs.ts";
import { programOf } from "./steps.ts";
import { PACKAGE_MANAGERS } from "./tasks.ts";
import { skipFlags, splitFlag, words } from "./words.ts";

const FILTERS = words("-F --filter");
const PACKAGE_FLAGS: Record<string, ReadonlySet<string>> = {
  cargo: words("-p --package"),
  npm: words("-w --workspace"),
  yarn: words("workspace"),
};

/** The values that some flags are given before any `--`. */
export function valuesOf(argv: string[], flags: ReadonlySet<string>): string[] {
  const own = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  return own.flatMap((word, at) => {
    const [flag] = splitFlag(word);
    if (!flags.has(flag)) return [];
    return flag === word ? (own[at + 1] ?? []) : word.slice(flag.length + 1);
  });
}

const GIT_DIRECTORY = words("-C --git-dir --work-tree");

/** The directories that the options of git, a package manager or a task runner move it through. */
export function directoriesNamedBy(step: ParsedStep): string[] {
  const [program, { argv }] = [programOf(step), step];
  if (program !== "git") return has(program, "packages", "tasks") ? valuesOf(argv, NAMES_DIRECTORY) : [];
  // Behind the subcommand, `-C` means something else.
  const options = argv.slice(0, skipFlags(argv, 1, wordsFor(program, "verbs")));
  return valuesOf(options, GIT_DIRECTORY).map((path) => path.replace(/(?<=^|\/)\.git\/?$/, "."));
}

/** The file that gives a package its name, for the program of this step. */
export const manifestOfWorkspace = (step: ParsedStep): string =>
  programOf(step) === "cargo" ? "Cargo.toml" : "package.json";

/** The packages of a workspace that a step is limited to. Empty if any is chosen by a pattern. */
export function packagesNamedBy(step: ParsedStep): string[] {
  const program = programOf(step);
  if (!PACKAGE_MANAGERS.has(program) && program !== "cargo" && program !== "turbo") return [];
  const names = valuesOf(step.argv, PACKAGE_FLAGS[program] ?? FILTERS);
  return names.every((name) => /^(?:@|\.\/)?\w[\w./-]*$/.test(name) && !name.endsWith("...")) ? names : [];
}
