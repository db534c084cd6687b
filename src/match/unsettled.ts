import { mentions } from "../read/errors/about.ts";
import type { ParsedStep } from "../shell/command.ts";
import { baseName, isRooted } from "../shell/paths.ts";
import { has } from "../shell/programs.ts";
import { isSetup } from "../shell/roles.ts";
import { commandName, isMove, isWork, programOf, wrapperKind, wrappersOf } from "../shell/steps.ts";
import { isAssignment, splitFlag } from "../shell/words.ts";
import type { FactKind, Facts } from "./facts.ts";

/* The machine is looked at as a call starts. This is what the line itself may have changed by the time that a command runs. */

type Earlier = ParsedStep & { log?: string | undefined };

/** The variables that a step sets or unsets for the rest of its shell, or `any` if that cannot be told. */
function variablesSetBy(step: ParsedStep): string[] | "any" {
  const { argv, env } = step;
  const names = (words: string[]): string[] | "any" =>
    words.some((word) => /^[$`]/.test(word)) ? "any" : words.map((word) => splitFlag(word)[0]);
  if (argv.length === 0) return names(env);
  if (has(programOf(step), "assigns")) return names(argv.slice(1));
  if (argv[0] === "eval" || (argv[0] === "set" && /^-\w*a|allexport/m.test(argv.slice(1).join("\n")))) return "any";
  return isSetup(step) && !isMove(step) && !has(programOf(step), "inert") ? "any" : [];
}

export const changesEnvironment = (step: ParsedStep): boolean => variablesSetBy(step).length > 0;

/** A directory outside the project, or one that only the shell could name. */
export const isElsewhere = (dir: string): boolean => isRooted(dir) || /[$`*?]/.test(dir);

const INSTALLS = /^(?:install|i|ci|add|sync|link|uninstall|remove|shell|venv)$/;

const touches = (step: Earlier, name: string): boolean =>
  mentions(`${step.argv.slice(1).join(" ")} ${step.log ?? ""}`, baseName(name));
const changesFile = (step: Earlier, name: string): boolean =>
  touches(step, name) || (programOf(step) === "git" && has(commandName(step), "edits"));
const changesProgram = (step: Earlier, name: string): boolean =>
  touches(step, name) || step.argv.slice(0, 4).some((word) => INSTALLS.test(word));

interface Changeable {
  /** A fact of the project says nothing of a command that is aimed at another, as by `git -C`. */
  of: "machine" | "project";
  /** The variable that decides it, which the line may set. */
  variable?: (name: string) => string;
  /** Whether work that came earlier in the line may have changed it. */
  isChangedBy?: (step: Earlier, name: string) => boolean;
}

const CHANGES: Record<FactKind, Changeable | "never"> = {
  os: "never",
  shell: "never",
  variable: { of: "machine", variable: (name) => name },
  program: { of: "machine", variable: () => "PATH", isChangedBy: changesProgram },
  bsd: { of: "machine", variable: () => "PATH", isChangedBy: changesProgram },
  port: { of: "machine", isChangedBy: () => true },
  script: { of: "project", isChangedBy: (step) => changesFile(step, "package.json") },
  file: { of: "project", isChangedBy: changesFile },
  package: { of: "project", isChangedBy: changesFile },
  ref: { of: "project", isChangedBy: changesFile },
  failing: { of: "project", isChangedBy: changesFile },
  facet: { of: "project", isChangedBy: changesFile },
};

/** The facts as they are for one command of a line. `earlier` are the commands before it. */
export function factsAt(step: ParsedStep, earlier: Earlier[], facts: Facts): Facts {
  const isAimedElsewhere = Boolean(step.aim && isElsewhere(step.aim));
  return (question) => {
    const { kind, name } = question;
    // A listing, or a facet's verdict.
    if (!(kind in CHANGES)) return isAimedElsewhere ? undefined : facts(question);
    const changes = CHANGES[kind as FactKind];
    if (changes === "never") return facts(question);
    if (isAimedElsewhere && changes.of === "project") return undefined;
    if (isElsewhere(step.dir) || wrappersOf(step).some((layer) => wrapperKind(layer) === "confines")) return undefined;
    const variable = changes.variable?.(name);
    const isOwn = step.env.some((word) => isAssignment(word) && splitFlag(word)[0] === variable);
    if (isOwn) return kind === "variable" ? true : undefined;
    const sets = (one: Earlier): boolean => {
      const names = variablesSetBy(one);
      return variable !== undefined && (names === "any" || names.includes(variable));
    };
    return earlier.some((one) => sets(one) || (isWork(one) && changes.isChangedBy?.(one, name)))
      ? undefined
      : facts(question);
  };
}
