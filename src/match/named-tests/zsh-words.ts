import type { Step } from "../../read/index.ts";
import { baseName } from "../../shell/paths.ts";
import { programOf } from "../../shell/steps.ts";
import { commandsOf } from "../call.ts";
import type { NamedTest, Tested } from "./named-test.ts";
import { patternElsewhere } from "./project/paths.ts";
import { isNonPattern } from "./unquoted.ts";

function holdersOf({ call, names: { word = "" } }: Tested): Step[] {
  const commands = "failure" in call ? commandsOf(call) : [];
  const exact = commands.filter(({ argv }) => argv.includes(word));
  // zsh prints a word with its variables and `~` filled in, so it may be known only by its end.
  const endsAlike = (typed: string): boolean => /[*?[]/.test(typed) && baseName(typed) === baseName(word);
  return exact.length > 0 ? exact : commands.filter(({ argv }) => argv.some(endsAlike));
}

/** A command that only reads, and is given no file but the pattern, has its answer in zsh's message. */
function isProbe(step: Step): boolean {
  const operands = step.argv.slice(1).filter((word) => !/^-|^\d+$/.test(word)).length;
  const program = programOf(step);
  return /^(?:ls|cat|head|tail|wc|du)$/.test(program)
    ? operands === 1
    : /^(?:grep|rg)$/.test(program) && operands === 2;
}

/** A route is a name, also to `ls`. */
const isName = (word: string): boolean => word.includes("(") || !/[*?]/.test(word);

function costs(tested: Tested): boolean {
  const [holders, { word = "" }] = [holdersOf(tested), tested.names];
  return isName(word) || isNonPattern(word, "", "") || holders.length === 0 || !holders.every(isProbe);
}

const REMOTE = /^[\w.@-]+:/;
/** These match patterns themselves, or are given one as a flag's value. */
const OWN_MATCHING = /^(?:git|npm|pnpm|yarn|bun|gh|jq|curl|find)$/;
const PATTERN_FLAG = /^(?:-g|-e|--glob|--include|--exclude(?:-dir)?|--filter)$/;

export const ZSH_TESTS: Record<string, NamedTest> = {
  "pattern-cost": {
    says: "the command did more than ask whether <word> matches a file",
    run: (tested) => costs(tested) && !patternElsewhere.run(tested),
  },
  "pattern-meant": {
    says: "<word> is meant as a pattern for local files, and the command did more than ask whether it matches",
    run(tested) {
      const { word = "" } = tested.names;
      const isForProgram = (step: Step): boolean =>
        OWN_MATCHING.test(programOf(step)) || PATTERN_FLAG.test(step.argv[step.argv.indexOf(word) - 1] ?? "");
      if (isName(word) || REMOTE.test(word) || isNonPattern(word, "", "")) return false;
      return costs(tested) && !holdersOf(tested).some(isForProgram) && !patternElsewhere.run(tested);
    },
  },
  "equals-word": {
    says: "<word> is <rest> with its `=`",
    run: ({ names: { rest = "" } }) => ({ word: `=${rest}` }),
  },
};
