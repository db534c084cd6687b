import { diffArrays } from "diff";
import type { Change } from "../../match/compose/fix.ts";
import { nameOf } from "../../read/errors/about.ts";
import type { Step } from "../../read/index.ts";
import { isFlag, isRewording, tokensOf, typed, without } from "../../shell/steps.ts";
import type { CommandPart, Difference } from "./repair.ts";

/** The same stretch of two commands. */
export interface Words {
  failed: Step;
  later: Step;
  was: string[];
  is: string[];
  /** Words of the later one that are what it runs on, and so no flag's value. */
  targets?: string[] | undefined;
}

/** A run of words that differ, with the shared words in front of it and the first one behind. */
interface Hunk {
  removed: string[];
  added: string[];
  head: string[];
  next: string | undefined;
}

/** A flag, a toolchain (`+nightly`) or a variable that is given as an argument (`make ENV=dev`). */
const isOption = (word = ""): boolean => isFlag(word) || /^\+\w|^[A-Z_]+=/.test(word);
const isName = (word: string): boolean => /^[a-z][\w:-]*$/i.test(word);

export function swapped(
  { failed, later }: Words,
  part: CommandPart,
  removed: string[],
  added: string[],
  loose = false,
): Difference {
  const [instead, text] = [typed(failed, removed), typed(later, added)];
  let change: Change = { kind: "replace", instead, text, ...(loose && { loose }) };
  if (removed.length === 0) change = { kind: part === "flag" ? "flag" : "prefix", text };
  if (added.length === 0)
    change = { kind: "drop", text: instead, ...(part === "wrapper" && { wrapper: true }), ...(loose && { loose }) };
  return { part, change, removed, added };
}

function hunksOf({ was, is }: Words): Hunk[] {
  const hunks: Hunk[] = [];
  let head: string[] = [];
  let open: Hunk | undefined;
  for (const { value, added, removed } of diffArrays(was, is)) {
    if (!added && !removed) {
      if (open) open.next = value[0];
      [open, head] = [undefined, [...head, ...value]];
      continue;
    }
    if (!open) hunks.push({ removed: [], added: [], head, next: undefined });
    open = hunks.at(-1);
    open?.[added ? "added" : "removed"].push(...value);
  }
  return hunks;
}

/** Sorts words into options, each with the values that `takes` allows it, and operands. */
function sorted(
  words: string[],
  takes: (value: string, option: string[]) => boolean,
): { options: string[][]; operands: string[] } {
  const [options, operands]: [string[][], string[]] = [[], []];
  let open: string[] | undefined;
  for (const word of words.filter((one) => one !== "--")) {
    if (isOption(word)) options.push([word]);
    else if (open && takes(word, open)) open.push(word);
    else operands.push(word);
    open = operands.at(-1) === word ? undefined : options.at(-1);
  }
  return { options, operands };
}

function operandDifference(words: Words, { head, next }: Hunk, removed: string[], added: string[]): Difference[] {
  if (removed.length + added.length === 0) return [];
  const [[old = ""], [fresh = ""], before = ""] = [removed, added, head.at(-1)];
  if (removed.length === 1 && isRewording(old, fresh)) {
    const hunks = hunksOf({ ...words, was: tokensOf(old), is: tokensOf(fresh) }).filter(
      (hunk) => hunk.removed.length > 0,
    );
    return hunks.flatMap(({ removed: gone, added: [come] }) =>
      (come ? gone.slice(0, 1) : gone).map((token) => swapped(words, "token", [token], come ? [come] : [], true)),
    );
  }
  const within = (part: CommandPart, front: string[], back: string[] = []): Difference[] => [
    { ...swapped(words, part, [...front, ...removed, ...back], [...front, ...added, ...back]), removed, added },
  ];
  const isSubcommand = head.slice(1).every(isName) && head.length <= 2 && [...removed, ...added].every(isName);
  if (isSubcommand && added.length > 0 && (removed.length > 0 || next))
    return within("subcommand", head, removed.length > 0 ? [] : [next ?? ""]);
  // A value that differs only in its numbers is a setting, where any other is input.
  const isSetting =
    removed.length === 0 || (!/[/.]\D/.test(old) && old.replace(/\d+/g, "") === fresh.replace(/\d+/g, ""));
  if (isFlag(before) && added.length > 0) return within(isSetting ? "flag" : "operand", [before]);
  return removed.length > 0 ? within("operand", []) : [];
}

function hunkDifferences(words: Words, hunk: Hunk): Difference[] {
  const isBare = (step: Step, word: string): boolean => typed(step, [word]) === word;
  // The last word of a command is what it runs on, and quoted text is this time's input.
  const takesOne = (step: Step, all: string[]) => (value: string, option: string[]) =>
    option.length === 1 &&
    !option[0]?.includes("=") &&
    isBare(step, value) &&
    (value !== all.at(-1) || /^--/.test(option[0] ?? ""));
  const was = sorted(hunk.removed, takesOne(words.failed, words.was));
  const takes = hunk.removed.length > 0 ? takesOne(words.later, words.is) : () => true;
  const is = sorted(hunk.added, (value, option) => !words.targets?.includes(value) && takes(value, option));
  // One that has only moved is no difference.
  const lacks = (all: string[]) => (option: string[]) => !option.every((word) => all.includes(word));
  const [old, fresh] = [was.options.filter(lacks(words.is)), is.options.filter(lacks(words.was))];
  const named =
    (flag = "") =>
    (option: string[]) =>
      nameOf(option[0] ?? "") === nameOf(flag);
  const replaced = old.map((option) => {
    const twin = fresh.findIndex(named(option[0]));
    const [successor = []] = fresh.splice(
      Math.max(twin, 0),
      twin === -1 && old.length > 1 && fresh.length < old.length ? 0 : 1,
    );
    return swapped(
      words,
      "flag",
      option,
      successor,
      twin === -1 && successor.length > 0 && (option.length > 1 || successor.length > 1),
    );
  });
  return [
    ...replaced,
    ...fresh.map((option) => swapped(words, "flag", [], option)),
    ...operandDifference(words, hunk, without(was.operands, words.is), without(is.operands, words.was)),
  ];
}

/** How the arguments of one program, or of one wrapper, differ. */
export const wordDifferences = (words: Words): Difference[] =>
  hunksOf(words).flatMap((hunk) => hunkDifferences(words, hunk));
