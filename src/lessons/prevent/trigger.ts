import type { Change, Lesson } from "../../memory/lesson.ts";
import type { Prevention } from "../../memory/prevention.ts";
import { isAbout, nameOf } from "../../read/errors/about.ts";
import { readShell, type Step } from "../../read/index.ts";
import { readSample } from "../../read/sample.ts";
import { isFlag, programOf, subcommandsOf, typed, wordsOf } from "../../shell/steps.ts";
import { BUILT_INS } from "../built-in/list.ts";

export type Trigger = Omit<Prevention, "how">;

export const builtInOf = ({ builtIn }: Lesson): (typeof BUILT_INS)[number] | undefined =>
  BUILT_INS.find(({ name }) => name === builtIn);

/** Every command of a line that has not run yet, the filters of its pipes too. */
export function commandsIn(command: string, cwd: string, root: string): Step[] {
  const { steps, filters } = readShell({ command, output: "", exit: null, cwd, root });
  return [...steps, ...filters];
}

/** The first word of all that a change takes away. */
const takenBy = (change: Change): string[] =>
  (change.kind === "drop" ? change.text : "instead" in change ? change.instead : "")
    .split(" ")
    .slice(0, 1)
    .filter(Boolean);

/**
 * The commands that a lesson's error can be foreseen for: those that hold the word which the error refuses, or else those
 * with the same program, subcommand and directory.
 */
export function triggerOf(lesson: Lesson): Trigger | undefined {
  if (lesson.builtIn) return builtInOf(lesson)?.before && { subcommands: [], words: [] };
  const [step] = lesson.tool ? [] : commandsIn(lesson.command, "/", "/");
  if (!step) return undefined;
  const failure = lesson.excerpt ? readSample({ command: lesson.command, output: lesson.excerpt }) : undefined;
  const [program, subcommands] = [programOf(step), subcommandsOf(step)];
  const taken = lesson.changes.flatMap(takenBy).filter((word) => word !== step.argv[0]);
  const words = [...new Set([...taken, ...(lesson.when?.words ?? []).filter((word) => word !== step.argv[0])])];
  // One word by itself may be a wrapper of other programs, such as `npx`.
  if (!failure && wordsOf(step).length === 1 && lesson.changes.length > 0)
    return { subcommands: [], words: wordsOf(step) };
  if (!failure) return { program, subcommands, words };
  const isRefused = (word: string): boolean => failure.fault === "environment" && isAbout(failure, word);
  if (step.wrapper[0] && isRefused(step.wrapper[0]) && failure.cause === "not-found")
    return { subcommands: [], words: step.wrapper.slice(0, 1) };
  if (isRefused(step.argv[0] ?? "") && failure.subject) return { program, subcommands: [], words };
  // What a package lacks, another may have.
  const aims = step.argv.filter((_, at) => /^(?:--filter|--workspace|--prefix|-[FCw])$/.test(step.argv[at - 1] ?? ""));
  if (words.some((word) => isFlag(word) && isRefused(word))) return { program, subcommands, words };
  return {
    program,
    subcommands,
    words: failure.cause === "missing-script" ? [...new Set([...words, ...aims])] : words,
    dir: lesson.dir,
  };
}

function fires({ program, subcommands, words, dir }: Trigger, step: Step): boolean {
  const bare = [...step.env, ...wordsOf(step)].filter((word) => typed(step, [word]) === word || word.includes("="));
  const holds = (word: string): boolean =>
    bare.some((one) => one === word || (isFlag(word) && nameOf(one) === nameOf(word)));
  const isSameJob = subcommands.length === 0 || subcommandsOf(step).join() === subcommands.join();
  return (!program || program === programOf(step)) && isSameJob && words.every(holds) && (!dir || dir === step.dir);
}

/** The changes that a command needs, if the lesson's error is to be expected of it. A stop may have none. */
export function foreseen(lesson: Lesson, trigger: Trigger, step: Step): Change[] | undefined {
  if (lesson.builtIn) return builtInOf(lesson)?.before?.(step);
  return fires(trigger, step) ? lesson.changes : undefined;
}
