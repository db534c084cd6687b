import type { Command } from "../../shell/command.ts";
import { NAMES_DIRECTORY, NAMES_PACKAGE } from "../../shell/flags.ts";
import { normalPath, relativePath, resolvePath } from "../../shell/paths.ts";
import { wordsFor } from "../../shell/programs.ts";
import { isAssignment, splitFlag, words } from "../../shell/words.ts";
import type { Flags } from "../runners/runner.ts";
import type { GateIdentity } from "../types.ts";

export const WORKSPACE = "workspace:";

/** What a run's arguments say about how much it covers. */
export interface Scope extends Pick<GateIdentity, "dir" | "targets" | "filters"> {
  /** The settings file that it was pointed at, which makes it another gate. */
  config: string | undefined;
}

/** The options of package managers, task runners and wrappers. */
const LAUNCHER: Flags = {
  dir: NAMES_DIRECTORY,
  filter: words("--exclude --ignore"),
  narrowing: words("--affected affected --since"),
};
/** Variables through which a make or rake target is commonly narrowed. */
const NARROWING_VARIABLE = /^(?:\w*(?:TESTS?|ARGS|FILTER|PKGS?|PACKAGES?|FILES?|SPEC|PATTERN)|T|K|RUN|ONLY)=/;

/**
 * Reads the directory, targets and filters of a run.
 * An unknown flag is taken to have no value, so a value of its own makes the run look narrower, never wider.
 */
export function scopeOf(command: Command, root: string, options: string[], args: string[], flags: Flags): Scope {
  const scope: Scope = { dir: command.cwd, targets: [], filters: [], config: undefined };
  collect(command.wrapper, flagsOf(command.wrapper), scope);
  collect(options, flagsOf([command.program]), scope);
  scope.filters.push(...options.filter((option) => NARROWING_VARIABLE.test(option)));

  const operands = collect(args, flags, scope).filter((word) => !flags.ignored?.has(word) && !isAssignment(word));
  const paths = (flags.targets?.(operands) ?? operands).map((path) => relativePath(scope.dir, normalPath(path)));
  if (!paths.includes(".")) scope.targets.push(...paths);
  return {
    dir: relativePath(root, scope.dir),
    targets: [...new Set(scope.targets)].sort(),
    filters: [...new Set(scope.filters)].sort(),
    config: scope.config,
  };
}

function flagsOf(launcher: string[]): Flags {
  const own = launcher.map((word) => wordsFor(word, "aims")).find(Boolean);
  return { ...LAUNCHER, workspace: own ?? NAMES_PACKAGE };
}

/** Files the known flags under `scope`, and returns the words that are no flags. */
function collect(args: string[], flags: Flags, scope: Scope): string[] {
  const operands: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? "";
    const [flag, attached] = splitFlag(word);
    const value = (): string => attached ?? args[++at] ?? "";
    if (flags.dir?.has(flag)) scope.dir = resolvePath(scope.dir, value());
    else if (flags.workspace?.has(flag)) addWorkspace(value(), scope);
    else if (flags.config?.has(flag)) addConfig(value(), scope);
    else if (flags.filter?.has(flag)) scope.filters.push(`${flag} ${value()}`);
    else if (flags.narrowing?.has(flag)) scope.filters.push(word);
    else if (flags.valued?.has(flag)) value();
    else if (!/^[-+]|^\d+$|^$/.test(word)) operands.push(word);
  }
  return operands;
}

function addWorkspace(name: string, scope: Scope): void {
  if (name.startsWith("!")) scope.filters.push(`--filter ${name}`);
  else if (name !== "*") scope.targets.push(WORKSPACE + normalPath(name));
}

/** `-p web`, `-p web/tsconfig.json` and `cd web` all mean the default settings of one directory. */
function addConfig(path: string, scope: Scope): void {
  const file = normalPath(path).replace(/(?:^|\/)(?:tsconfig\.json|Cargo\.toml|pom\.xml)$/, "");
  if (/\w\.\w+$/.test(file)) scope.config = relativePath(scope.dir, file);
  else scope.dir = resolvePath(scope.dir, file || ".");
}
