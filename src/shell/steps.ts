import { shortHash } from "../store/hash.ts";
import type { ParsedStep } from "./command.ts";
import { NAMES_DIRECTORY, NAMES_PACKAGE } from "./flags.ts";
import { programName } from "./paths.ts";
import { has } from "./programs.ts";
import { isInspection, isSetup, takesNames } from "./roles.ts";
import { unwrap } from "./unwrap.ts";

export const programOf = (step: ParsedStep): string => programName(step.argv[0]);
export const isMove = <S extends ParsedStep>(step: S): boolean => has(programOf(step), "moves");

/** It does something of its own: it neither looks, nor moves, nor prepares the shell. */
export const isWork = (step: ParsedStep): boolean => !isMove(step) && !isSetup(step) && !isInspection(step);

/** It handles files, the same way in every project. */
export const isChore = (step: ParsedStep): boolean => has(programOf(step), "chore");

export const isInterpreter = (step: ParsedStep): boolean => has(programOf(step), "interprets");

/** A program given on the command line or on standard input, of which nothing is known. */
export const isInlineScript = (step: ParsedStep): boolean =>
  isInterpreter(step) &&
  (step.argv.length === 1 || step.argv.slice(1, 3).some((word) => /^(?:-[ecp]?|--eval)$/.test(word)));

export const sameWords = (a: string[], b: string[]): boolean =>
  a.length === b.length && a.every((word, index) => word === b[index]);

/** The words of `a` that `b` lacks. */
export const without = (a: string[], b: string[]): string[] => a.filter((word) => !b.includes(word));

export const isFlag = (word: string): boolean => word.startsWith("-");

/** The command as the shell runs it, without its variables. */
export const wordsOf = ({ wrapper, argv }: ParsedStep): string[] => [...wrapper, ...argv];

/** Some words of a step, each quoted as it was typed. */
export const typed = ({ quoted }: ParsedStep, words: string[]): string =>
  words.map((word) => quoted?.find(([bare]) => bare === word)?.[1] ?? word).join(" ");

/** Its wrappers, outermost first. */
export function wrappersOf({ wrapper, layers = [wrapper.length] }: Pick<ParsedStep, "wrapper" | "layers">): string[][] {
  const rest = [...wrapper];
  return layers.map((length) => rest.splice(0, length)).filter((layer) => layer.length > 0);
}

/** The commands in front of a step that prepared its shell. */
export const setupOf = <S extends ParsedStep>(before: S[]): S[] =>
  before.filter((step) => isSetup(step) && !isMove(step));

/** Names a step with all that decides how it runs: its words, its directory and the set-up in front of it. */
export function invocationOf(step: ParsedStep, before: ParsedStep[]): string {
  const setup = setupOf(before).map(({ text }) => text);
  return shortHash(step.dir, ...setup, ...step.env, ...step.wrapper, ...step.argv);
}

/** Two commands as the words that they end with alike, and what each has in front of those. */
export function splitAtTail(one: string[], other: string[]): { was: string[]; is: string[]; tail: string[] } {
  let shared = 0;
  while (shared < Math.min(one.length, other.length) && one.at(-1 - shared) === other.at(-1 - shared)) shared++;
  const cut = one.length - shared;
  return { was: one.slice(0, cut), is: other.slice(0, other.length - shared), tail: one.slice(cut) };
}

export const isUnderTimeout = ({ wrapper }: ParsedStep): boolean => wrapper.some((word) => word.endsWith("timeout"));

/** A wrapper that only measures or limits how long a command takes. */
export const onlyTimes = ([program = ""]: string[]): boolean => has(program, "times");

/** What a wrapper does to its command: nothing, start it in a way of its own, or run it elsewhere or with other rights. */
export function wrapperKind(layer: string[]): "plain" | "launcher" | "confines" {
  // All that stands in front of `bash -c` comes as one layer with it.
  const inner = unwrap([], layer);
  const parts = [...wrappersOf(inner), inner.argv].map(([word, ...rest]) => ({ program: programName(word), rest }));
  if (parts.some(({ program, rest }) => has(program, "confines") || (program === "env" && rest.some(isFlag))))
    return "confines";
  return parts.every(({ program }) => has(program, "plain")) ? "plain" : "launcher";
}

const MAX_HEAD = 6;
const MAX_HEAD_LENGTH = 44;

/** The program and its subcommand: a command up to its first path, number or text. */
export function headOf(step: ParsedStep): string {
  const { wrapper, argv } = step;
  const isWord = (word: string, at: number): boolean => {
    if (at === 0 || typed(step, [word]) !== word) return at === 0;
    // Before the subcommand, a path is the script or the package.
    const isAim =
      argv.slice(1, at).every(isFlag) && (at === 1 ? isInterpreter(step) : !isInspection(step) && at < argv.length - 1);
    if (at === 1 && word === "-") return false;
    return isAim || /^(?:--?)?[a-z][\w:=-]{0,30}$|^--$/i.test(word);
  };
  const cut = argv.findIndex((word, at) => at >= MAX_HEAD || !isWord(word, at));
  const words = cut === -1 ? argv : argv.slice(0, argv.slice(0, cut).findLastIndex((word) => !isFlag(word)) + 1);
  const isTelling = words.length > 1 && words.join(" ").length <= MAX_HEAD_LENGTH;
  const name = isTelling ? words : [...argv.slice(0, 1), ...subcommandsOf(step)];
  return (
    typed(step, [...wrapper.filter((word, at) => word !== "env" || at < wrapper.length - 1), ...name]) || step.text
  );
}

/** The words that say which of its jobs a program is to do: `push`, `pr view`, a script's name. */
export function subcommandsOf(step: ParsedStep): string[] {
  const { argv } = step;
  const program = programOf(step);
  if (takesNames(program) && !has(program, "verbs")) return [];
  const isValued = (flag = ""): boolean => /^-[cw]$/.test(flag) || NAMES_DIRECTORY.has(flag) || NAMES_PACKAGE.has(flag);
  const operands = argv.filter((word, at) => at > 0 && !isFlag(word) && !isValued(argv[at - 1]) && word !== "run");
  return operands.slice(0, has(program, "twoVerbs") ? 2 : 1).filter((word) => /^[a-z][\w:-]*$/.test(word));
}

/** A command without what it is run on. */
export const commandName = (step: ParsedStep): string => [programOf(step), ...subcommandsOf(step)].join(" ");

/** The names in a word that is a list or a query. Any other word has none. */
export const tokensOf = (word: string): string[] => (/[\s,]/.test(word) ? (word.match(/\w[\w.-]*/g) ?? []) : []);

/** Two lists or queries that have most of their names in common. */
export function isRewording(one: string, other: string): boolean {
  const [ours, theirs] = [tokensOf(one), tokensOf(other)];
  return ours.length > 1 && without(ours, theirs).length * 2 <= ours.length;
}
