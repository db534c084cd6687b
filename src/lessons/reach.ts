import { errorOf, type Lesson } from "../memory/lesson.ts";
import type { Memory } from "../memory/memory.ts";
import { readShell } from "../read/index.ts";
import { isFlag, isInterpreter, programOf } from "../shell/steps.ts";
import { Refusal } from "../store/refusal.ts";
import type { Shelf } from "./shelf.ts";

export type Reach = "project" | "machine";

/** What these run, and which flags it takes, is up to each project. */
const RUNS_TASKS = /^(?:npm|pnpm|yarn|make|just|task|rake|gradle|mvn|tox|nx|turbo)$/;

/** Whether a lesson's wall would stand in any project: the shell's, or that of a program that is installed on the machine. */
export function isTheMachines({ belongsTo, tool, fault, command, excerpt, changes }: Lesson): boolean {
  if (belongsTo) return true;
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
    !RUNS_TASKS.test(programOf(step));
  const isAboutFlags = changes.every(
    ({ kind, text }) =>
      kind === "drop" || ((kind === "replace" || kind === "flag") && isFlag(text) && !text.includes("/")),
  );
  return cause === "unknown-option" && isInstalled && isAboutFlags;
}

/** The reach that review recommends. */
export const adviseReach = ({ lesson, global }: Memory): Reach =>
  global || (lesson && isTheMachines(lesson)) ? "machine" : "project";

/** Takes a project's drafts out of its queue once the same lesson is the machine's, so that it is decided only once. */
export function retireTwins({ memories }: Shelf): void {
  const [project, machine] = memories.journals();
  if (!project || !machine) return;
  const hasTwin = ({ lesson }: Memory): boolean =>
    Boolean(lesson && machine.index.answering(errorOf(lesson)).some((twin) => twin.lesson?.key === lesson.key));
  // One that a person has had a hand in, by undoing this for one, is theirs to decide.
  const isUntouched = ({ id }: Memory): boolean =>
    project.operations.naming(id).every(({ actor }) => actor === "trigger");
  const ids = project.index
    .drafts()
    .filter(hasTwin)
    .filter(isUntouched)
    .map(({ id }) => id);
  if (ids.length === 0) return;
  try {
    memories.apply(
      { action: "delete", ids },
      { actor: "trigger", reason: "the same lesson is offered for every project" },
    );
  } catch (error) {
    // The lock is taken, or a person got there first.
    if (!(error instanceof Refusal)) throw error;
  }
}
