import { readShell } from "../../read/index.ts";
import { runsTasks } from "../../shell/roles.ts";
import { isFlag, isInterpreter, programOf } from "../../shell/steps.ts";
import type { Change, Fix } from "./fix.ts";

/** Whether a wall would stand in any project: the shell's, or that of a program that is installed on the machine. */
export function isTheMachines({ tool, fault, command, excerpt, changes }: Fix): boolean {
  if (tool || fault !== "environment" || changes.length === 0) return false;
  const { failure, steps, gates } = readShell({ command, output: excerpt, exit: 1, cwd: "/project" });
  const [step] = steps;
  if (!failure || !step) return false;
  const { cause, subject = "" } = failure;
  if (cause === "not-found") {
    // The same program under another name, as `python3` or `gtimeout`. Any other program is the project's choice.
    const isAlias = (name: string): boolean => /^[\w.-]+$/.test(name) && name.includes(subject);
    return (
      /^[\w-]+$/.test(subject) &&
      changes.every((one) =>
        one.kind === "replace" ? isAlias(one.text) : one.kind === "drop" && /timeout$/.test(subject),
      )
    );
  }
  const isInstalled =
    step.wrapper.length === 0 &&
    gates.length === 0 &&
    !step.argv[0]?.includes("/") &&
    !isInterpreter(step) &&
    !runsTasks(programOf(step));
  const isAboutFlags = changes.every(
    ({ kind, text }) =>
      kind === "drop" || ((kind === "replace" || kind === "flag") && isFlag(text) && !text.includes("/")),
  );
  return cause === "unknown-option" && isInstalled && isAboutFlags;
}

export const FIX_KINDS = ["command", "step", "fixer", "edit"] as const;

/** Whether the fix changed the command, or was a step of its own, a formatter or a linter's fixer, or an edit. */
export function fixKindOf(changes: Change[]): (typeof FIX_KINDS)[number] | undefined {
  if (changes.length === 0) return undefined;
  if (changes.every(({ kind }) => kind === "edit")) return "edit";
  if (changes.some((change) => change.kind === "first" && change.formats !== undefined)) return "fixer";
  return changes.some(({ kind }) => kind === "first") ? "step" : "command";
}
