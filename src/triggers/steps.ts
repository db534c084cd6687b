import { posix } from "node:path";
import { isInspection, isSetup, type Step } from "../detect/index.ts";
import { shortHash } from "../store/hash.ts";

export const programOf = (step: Step): string => posix.basename(step.argv[0] ?? "");
export const isMove = (step: Step): boolean => /^(?:cd|pushd|popd)$/.test(programOf(step));

/** It does something of its own: it neither looks, nor moves, nor prepares the shell. */
export const isWork = (step: Step): boolean => !isMove(step) && !isSetup(step) && !isInspection(step);

export const sameWords = (a: string[], b: string[]): boolean =>
  a.length === b.length && a.every((word, index) => word === b[index]);

/** The words of `a` that `b` lacks. */
export const without = (a: string[], b: string[]): string[] => a.filter((word) => !b.includes(word));

const quote = (word: string): string => (/^[^\s"'\\;&|()]+$/.test(word) ? word : JSON.stringify(word));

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
