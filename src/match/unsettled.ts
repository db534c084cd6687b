import { mentions } from "../read/errors/about.ts";
import type { ParsedStep } from "../shell/command.ts";
import { baseName, isRooted } from "../shell/paths.ts";
import { has } from "../shell/programs.ts";
import { isSetup } from "../shell/roles.ts";
import { commandName, isMove, isWork, programOf, wrapperKind, wrappersOf } from "../shell/steps.ts";
import { isAssignment, splitFlag } from "../shell/words.ts";
import { type Facts, LISTINGS, type Question } from "./facts.ts";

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

/** The facts that are the same whichever project a command is pointed at. */
const OF_MACHINE = /^(?:os|shell|program|bsd|variable|port)$/;
const INSTALLS = /^(?:install|i|ci|add|sync|link|uninstall|remove|shell|venv)$/;

/** Work that came before may have made or removed the thing that is asked about. */
function mayHaveMade(step: Earlier, { kind, name }: Question): boolean {
  if (!isWork(step) || kind === "variable") return false;
  const about = kind === "script" ? "package.json" : baseName(name);
  const isNamed = mentions(`${step.argv.slice(1).join(" ")} ${step.log ?? ""}`, about);
  const isBroad =
    kind === "program"
      ? step.argv.slice(0, 4).some((word) => INSTALLS.test(word))
      : has(commandName(step), "edits") && programOf(step) === "git";
  return kind === "port" || isNamed || isBroad;
}

/** The facts as they are for one command of a line. `earlier` are the commands before it. */
export function factsAt(step: ParsedStep, earlier: Earlier[], facts: Facts): Facts {
  return (question) => {
    const { kind, name } = question;
    if (step.aim && isElsewhere(step.aim) && !OF_MACHINE.test(kind)) return undefined;
    if (kind === "os" || kind === "shell" || kind in LISTINGS) return facts(question);
    if (isElsewhere(step.dir) || wrappersOf(step).some((layer) => wrapperKind(layer) === "confines")) return undefined;
    const variable = { variable: name, program: "PATH", bsd: "PATH" }[kind as string];
    const isOwn = step.env.some((word) => isAssignment(word) && splitFlag(word)[0] === variable);
    if (isOwn) return kind === "variable" ? true : undefined;
    const sets = (one: Earlier): boolean => {
      const names = variablesSetBy(one);
      return variable !== undefined && (names === "any" || names.includes(variable));
    };
    return earlier.some((one) => sets(one) || mayHaveMade(one, question)) ? undefined : facts(question);
  };
}
