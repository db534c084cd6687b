import type { Step } from "../../read/index.ts";
import { baseName } from "../../shell/paths.ts";
import { programOf } from "../../shell/steps.ts";
import { commandsOf } from "../call.ts";
import type { NamedTest, Tested } from "./named-test.ts";
import { isNonPattern } from "./unquoted.ts";

/** zsh prints a word with its variables and `~` filled in, so it is known by its end. */
const isTypedAs = (word: string, typed: string): boolean =>
  typed === word || (/[*?[]/.test(typed) && baseName(typed) === baseName(word));

const holdersOf = ({ call, names: { word = "" } }: Tested): Step[] =>
  "failure" in call ? commandsOf(call).filter(({ argv }) => argv.some((typed) => isTypedAs(word, typed))) : [];

/** `ls` of one pattern asks whether anything matches, and zsh's message answers that. */
const isProbe = (step: Step): boolean =>
  programOf(step) === "ls" && step.argv.slice(1).filter((word) => !word.startsWith("-")).length === 1;

/** A route is a name, also to `ls`. */
const isName = (word: string): boolean => word.includes("(") || !/[*?]/.test(word);

function costs(tested: Tested): boolean {
  const holders = holdersOf(tested);
  return isName(tested.names.word ?? "") || holders.length === 0 || !holders.every(isProbe);
}

export const patternCost: NamedTest = {
  says: "the command did more than ask whether <word> matches a file",
  run: costs,
};

const REMOTE = /^[\w.@-]+:/;
/** These match patterns themselves, or are given one as a flag's value. */
const OWN_MATCHING = /^(?:git|npm|pnpm|yarn|bun|gh|jq|curl|find)$/;
const PATTERN_FLAG = /^(?:-g|-e|--glob|--include|--exclude(?:-dir)?|--filter)$/;

export const patternMeant: NamedTest = {
  says: "<word> is meant as a pattern for local files, and the command did more than ask whether it matches",
  run(tested) {
    const { word = "" } = tested.names;
    const isForProgram = (step: Step): boolean =>
      OWN_MATCHING.test(programOf(step)) || PATTERN_FLAG.test(step.argv[step.argv.indexOf(word) - 1] ?? "");
    if (isName(word) || REMOTE.test(word) || isNonPattern(word, "", "")) return false;
    return costs(tested) && !holdersOf(tested).some(isForProgram);
  },
};

export const equalsWord: NamedTest = {
  says: "<word> is <rest> with its `=`",
  run: ({ names: { rest = "" } }) => ({ word: `=${rest}` }),
};
