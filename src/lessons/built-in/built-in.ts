import type { Change } from "../../memory/lesson.ts";
import { shellWord } from "../../prompt/words.ts";
import type { Failure, Step } from "../../read/index.ts";
import type { Reading } from "../../read/reading.ts";
import { onlyTimes, programOf, typed, wrappersOf } from "../../shell/steps.ts";

/** As much of a failed call as a built-in lesson is tested on. */
export interface FailedCall extends Pick<Reading, "call" | "tool" | "kind" | "subject" | "dir" | "options"> {
  failure: Failure;
  output: string;
  ms?: number | undefined;
  /** The commands of its line, the filters of its pipes last. */
  commands: Step[];
}

/** A wall of a shell, a platform or a host, whose fix is known beforehand. */
export interface BuiltIn {
  /** Stored with the lesson, so it never changes. */
  name: string;
  /** The whole lesson. It holds nothing from a call, so that it is true of every call that it answers. */
  advice: string;
  /** What causes the wall, for the person who reviews it. */
  why: string;
  matches(call: FailedCall): boolean;
  /** The fix for a call that it matches, where that is mechanical. */
  changes?(call: FailedCall): Change[];
  /** The fix for a command whose text alone shows that it will hit the wall. The mended command surely means the same. */
  before?(step: Step): Change[] | undefined;
  /** Whether a change that was inferred from such a call only says what the advice says. */
  covers?(change: Change): boolean;
}

/** The arguments that a step gives to the machine's own copy of a program, rather than one in a container or a folder. */
export function argumentsFor(step: Step, program: string): string[] | undefined {
  const isDirect = wrappersOf(step).every((layer) => onlyTimes(layer) || layer[0] === "xargs");
  return step.argv[0] === program && isDirect ? step.argv.slice(1) : undefined;
}

/** Quotes the arguments that are meant as they stand. One with an expansion is left alone, and a list in braces at its end stays outside. */
export function quoting(step: Step, isLiteral: (word: string, previous: string) => boolean): Change[] | undefined {
  const changes = step.argv.flatMap((word, at): Change[] => {
    const [, head, list = ""] = /^([^$`~{}()<>\\'"]+)(\{[\w.]+(?:,[\w.]+)+\})?$/.exec(typed(step, [word])) ?? [];
    return head && at > 0 && isLiteral(head, step.argv[at - 1] ?? "")
      ? [{ kind: "quote", text: shellWord(head) + list, instead: word }]
      : [];
  });
  return changes.length > 0 ? changes : undefined;
}

/** The call's commands that run a program. */
export const running = ({ commands }: FailedCall, program: string): Step[] =>
  commands.filter((step) => programOf(step) === program);

/** Whether the call gives a program an argument of some form. */
export const passes = (call: FailedCall, program: string, argument: RegExp): boolean =>
  running(call, program).some(({ argv }) => argv.slice(1).some((word) => argument.test(word)));

/** Whether a program of the call refused a flag in BSD's words. GNU's tools put the letter in quotes. */
export const bsdRefuses = (call: FailedCall, program: string, letters: string): boolean =>
  running(call, program).length > 0 &&
  new RegExp(`^(?:\\S*/)?${program}: (?:illegal|invalid) option -- [${letters}]$`, "m").test(call.output);

/** The rest of each line in which zsh complains. Under `eval`, as Claude Code runs commands, it goes by that name. */
export const zshSays = ({ output }: FailedCall): string[] =>
  [...output.matchAll(/^(?:zsh|\(eval\)):(?:\d+:)? (.+)/gm)].map(([, said = ""]) => said);

const NOT_FOUND =
  /^(?:zsh|\(eval\)):(?:\d+:)? command not found: (\S+)|^\S*sh: (?:(?:line )?\d+: )?(\S+): (?:command )?not found/gm;

/** The programs that the call's own shell did not find. */
export const notFound = ({ output }: FailedCall): string[] =>
  [...output.matchAll(NOT_FOUND)].map(([, zsh, other]) => zsh ?? other ?? "");

/** The words that PowerShell did not know as commands. */
export const unknownToPowerShell = ({ output }: FailedCall): string[] =>
  [...output.matchAll(/The term '([^'\n]+)' is not\s+recognized/g)].map(([, term = ""]) => term);

const CODEX_SHELLS = /^(?:exec_command|shell_command|shell)$/;

/** The call was Codex's, did not ask to leave the sandbox, and did not get as far as a linter's finding. */
export const isSandboxed = ({ tool, kind, options, failure }: FailedCall): boolean =>
  kind === "shell" && CODEX_SHELLS.test(tool) && !options?.unsandboxed && !failure.rule;

/** What the lessons about the sandbox have in common. */
export const LEAVES_SANDBOX: Pick<BuiltIn, "changes" | "covers"> = {
  changes: () => [{ kind: "option", name: "unsandboxed", text: "true" }],
  covers: (change) => change.kind === "option" && change.name === "unsandboxed",
};

export const hung = ({ failure }: FailedCall): boolean => failure.cause === "timeout";
