import type { ParsedStep } from "../shell/command.ts";
import { startsOf, typedWordsOf } from "../shell/layout.ts";
import { programName } from "../shell/paths.ts";
import { programOf } from "../shell/steps.ts";
import { isAssignment, isShortFlags } from "../shell/words.ts";
import { namesOfError, suspectsOf } from "./after.ts";
import { type Call, commandsOf } from "./call.ts";
import { type After, type Before, type Lesson, listOf } from "./form.ts";
import { tokensOf } from "./pattern.ts";
import { cluesOf } from "./text.ts";

/*
 * A lesson is filed under cues, and a call has a cue of every lesson that could match it. So the matcher is given a few
 * lessons, however many there are.
 */

/** A lesson with this cue is looked up by the text that follows it, in all that a call said. */
export const SAYS = "says:";
const MIN_CLUE = 4;

/** A program and the last word that is pinned down behind it, which tells most of its lessons apart. */
function commandCues({ command, program, words = [] }: Before): string[] {
  if (!command)
    return program
      ? listOf(program).map((name) => `${name} ${words.findLast((word) => !isShortFlags(word)) ?? ""}`)
      : [" "];
  return listOf(command).map((pattern) => {
    const [first, ...rest] = tokensOf(pattern).filter((token) => token.kind === "rest" || !isAssignment(token.text));
    // A refusal sees short flags however they are grouped.
    const last = rest.findLast((token) => token.kind === "word" && !isShortFlags(token.value));
    return `${first?.kind === "word" ? programName(first.value) : ""} ${last?.kind === "word" ? last.value : ""}`;
  });
}

function afterCues(after: After): string[] {
  if (after.edit) return ["edit done"];
  const clues = listOf(after.output).flatMap(cluesOf);
  if (after.error) return listOf(after.error);
  if (clues.length > 0 && clues.every((clue) => clue.length >= MIN_CLUE)) return clues.map((clue) => SAYS + clue);
  return commandCues(after).map((cue) => `after ${cue}`);
}

const beforeCues = (before: Before): string[] =>
  before.finish ? ["finish"] : before.edit ? ["edit due"] : commandCues(before).map((cue) => `before ${cue}`);

export const cuesOfLesson = ({ after, before }: Pick<Lesson, "after" | "before">): string[] => [
  ...new Set([...listOf(after).flatMap(afterCues), ...listOf(before).flatMap(beforeCues)]),
];

function cuesOfCommand(step: ParsedStep, words = typedWordsOf(step)): string[] {
  const starts = startsOf(words, step).map((at) => programName(words[at]?.value));
  const values = ["", ...words.map(({ value }) => value)];
  return [...new Set(["", ...starts, programOf(step)])].flatMap((program) => values.map((one) => `${program} ${one}`));
}

export function cuesOfCall(call: Call): string[] {
  if (!("failure" in call)) {
    if (call.finish || call.edit) return [call.edit ? `edit ${call.edit.when}` : "finish"];
    const cues = [...call.sites, ...call.every].flatMap(({ command, words }) => cuesOfCommand(command, words));
    return [...new Set(cues)].map((cue) => `before ${cue}`);
  }
  const cues = new Set([" ", ...[...commandsOf(call), ...suspectsOf(call)].flatMap((step) => cuesOfCommand(step))]);
  return [...namesOfError(call.failure), ...[...cues].map((cue) => `after ${cue}`)];
}
