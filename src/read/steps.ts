import { shortHash } from "../store/hash.ts";
import { isInspection, isSetup, type Step } from "./index.ts";
import { programName } from "./paths.ts";

export const programOf = (step: Step): string => programName(step.argv[0]);
export const isMove = (step: Step): boolean => /^(?:cd|pushd|popd)$/.test(programOf(step));

/** It does something of its own: it neither looks, nor moves, nor prepares the shell. */
export const isWork = (step: Step): boolean => !isMove(step) && !isSetup(step) && !isInspection(step);

/** It handles files, the same way in every project. */
export const isChore = (step: Step): boolean => /^(?:mkdir|rmdir|rm|cp|mv|ln|touch|chmod)$/.test(programOf(step));

/** A program given on the command line or on standard input, of which nothing is known. */
export const isInlineScript = (step: Step): boolean =>
  /^(?:python[\d.]*|node|bun|deno|ruby|perl|php|(?:ba|z)?sh)$/.test(programOf(step)) &&
  (step.argv.length === 1 || step.argv.slice(1, 3).some((word) => /^(?:-[ecp]?|--eval)$/.test(word)));

export const sameWords = (a: string[], b: string[]): boolean =>
  a.length === b.length && a.every((word, index) => word === b[index]);

/** The words of `a` that `b` lacks. */
export const without = (a: string[], b: string[]): string[] => a.filter((word) => !b.includes(word));

const quote = (word: string): string => (/^[^\s"'\\;&|()]+$|^\$\(.*\)$/.test(word) ? word : JSON.stringify(word));

/** Words as they would be typed. */
export const typed = (words: string[]): string =>
  words
    .map((word) => word.replace(/^(-{0,2}[\w-]+=)?(.*)$/s, (_, name = "", value) => name + (value && quote(value))))
    .join(" ");

/** Names a step with all that decides how it runs: its words, its directory and the set-up in front of it. */
export function invocationOf(step: Step, before: Step[]): string {
  const setup = before.filter((one) => isSetup(one) && !isMove(one)).map(({ text }) => text);
  return shortHash(step.dir, ...setup, ...step.env, ...step.wrapper, ...step.argv);
}
