import type { ParsedStep } from "../shell/command.ts";
import { programName } from "../shell/paths.ts";
import { programOf, wordsOf } from "../shell/steps.ts";
import { isAssignment } from "../shell/words.ts";
import { namesOfError, suspectsOf } from "./after.ts";
import { type Call, commandsOf } from "./call.ts";
import { type After, type Before, type Lesson, listOf } from "./form.ts";
import { tokensOf } from "./pattern.ts";
import { folded, isPattern, NAME } from "./text.ts";

/*
 * A lesson is filed under cues, and a call has a cue of every lesson that could match it. So the matcher is given a few
 * lessons, however many there are.
 */

/** A lesson with this cue is looked up by the text that follows it, in all that a call said. */
export const SAYS = "says:";
/** A longer line holds a script or a document, and is looked up by its first words. */
const MAX_WORDS = 40;

/** A program and the last word that is pinned down behind it, which tells most of its lessons apart. */
function commandCues({ command, program, words = [] }: Before): string[] {
  if (!command) return program ? listOf(program).map((name) => `${name} ${words.at(-1) ?? ""}`) : [" "];
  return listOf(command).map((pattern) => {
    const [first, ...rest] = tokensOf(pattern).filter((token) => token.kind === "rest" || !isAssignment(token.text));
    const last = rest.slice(0, MAX_WORDS / 2).findLast(({ kind }) => kind === "word");
    return `${first?.kind === "word" ? programName(first.value) : ""} ${last?.kind === "word" ? last.value : ""}`;
  });
}

function afterCues(after: After): string[] {
  const outputs = listOf(after.output);
  if (after.error) return listOf(after.error);
  if (outputs.length > 0 && !outputs.some((one) => isPattern(one) || one.match(NAME)))
    return outputs.map((one) => SAYS + folded(one).trim());
  return commandCues(after).map((cue) => `after ${cue}`);
}

export const cuesOfLesson = ({ after, before }: Pick<Lesson, "after" | "before">): string[] => [
  ...new Set([
    ...listOf(after).flatMap(afterCues),
    ...listOf(before)
      .flatMap(commandCues)
      .map((cue) => `before ${cue}`),
  ]),
];

function cuesOfCommand(step: ParsedStep): string[] {
  const programs = ["", ...step.wrapper.map(programName), programOf(step)];
  const words = [
    "",
    ...step.env,
    ...wordsOf(step).slice(0, MAX_WORDS),
    ...wordsOf(step)
      .slice(MAX_WORDS)
      .filter((word) => word.startsWith("-")),
  ];
  return programs.flatMap((program) => words.map((word) => `${program} ${word}`));
}

export function cuesOfCall(call: Call): string[] {
  if (!("failure" in call))
    return [...new Set(call.sites.flatMap(({ command }) => cuesOfCommand(command)))].map((cue) => `before ${cue}`);
  const cues = new Set([" ", ...[...commandsOf(call), ...suspectsOf(call)].flatMap(cuesOfCommand)]);
  return [...namesOfError(call.failure), ...[...cues].map((cue) => `after ${cue}`)];
}
