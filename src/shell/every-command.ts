import type * as Bash from "unbash";
import { parse } from "unbash";
import type { Command, CommandLine } from "./command.ts";
import { parseCommandLine } from "./parse.ts";
import { programName } from "./paths.ts";
import { has } from "./programs.ts";
import type { TypedWord } from "./sites.ts";
import { isFlag, subcommandsOf, typed, without, wrappersOf } from "./steps.ts";
import { isShortFlags } from "./words.ts";

/** One way to read a command: behind some of its launchers, or without the options in front of its subcommand. */
export interface Spelling {
  command: Command;
  words: TypedWord[];
}

const MAX_DEPTH = 4;
const MAY_NEST = /[$<>]\(|`|\(\s*\)|\bfunction\b/;

/** The scripts in a text's substitutions and functions. */
function scriptsIn(source: string): string[] {
  const found: string[] = [];
  const visit = (_: string, node: Bash.PipelineNode | Bash.WordPart | undefined): unknown => {
    if (node?.type === "Function") found.push(source.slice(node.body.pos, node.body.end));
    else if (node?.type === "CommandExpansion" || node?.type === "ProcessSubstitution")
      found.push(node.text.slice(node.text.startsWith("`") ? 1 : 2, -1));
    else return node;
    return undefined;
  };
  if (MAY_NEST.test(source)) JSON.stringify(parse(source), visit);
  return found;
}

/** The scripts that a command is handed as words. */
function handedTo({ program, argv, wrapper, text }: Command): string[] {
  if (program === "eval") return [argv.slice(1).join(" ")];
  const exec = program === "find" ? argv.findIndex((word) => /^-exec(?:dir)?$/.test(word)) : -1;
  if (exec > 0) return [argv.slice(exec + 1).join(" ")];
  return wrapper.some((word) => has(programName(word), "shell")) ? scriptsIn(text) : [];
}

function commandsIn({ source, cwd, root, commands }: CommandLine, depth: number): Command[] {
  if (depth === MAX_DEPTH) return commands;
  const within = (script: string, from: string): Command[] =>
    commandsIn(parseCommandLine(script, from, root), depth + 1);
  return [
    ...commands,
    ...commands.flatMap((command) => handedTo(command).flatMap((script) => within(script, command.cwd))),
    ...scriptsIn(source).flatMap((script) =>
      within(script, commands.find(({ text }) => text.includes(script))?.cwd ?? cwd),
    ),
  ];
}

function spellingsOf(command: Command): Spelling[] {
  const [layers, { argv }] = [wrappersOf(command), command];
  const verb = argv.indexOf(subcommandsOf(command)[0] ?? "");
  const lists = [
    [...command.env, ...command.wrapper, ...argv],
    ...[...layers.keys(), layers.length].map((at) => [...layers.slice(at).flat(), ...argv]),
    ...(verb > 1 ? [[...argv.slice(0, 1), ...argv.slice(verb)]] : []),
  ];
  const named = lists.flatMap(([first = "", ...rest]) =>
    [...new Set([first, programName(first)])].map((one) => [one, ...rest]),
  );
  return named.map((values) => ({
    // Its words are given as they stand, so nothing is left for a pattern to look behind.
    command: { ...command, wrapper: [], layers: undefined, dir: command.aim ?? command.dir },
    // Behind a flag, another in quotes is that flag's text. Elsewhere quotes change nothing.
    words: values.map((value, at) => ({
      gap: " ",
      value,
      text: isFlag(value) && isFlag(values[at - 1] ?? "") ? typed(command, [value]) : value,
    })),
  }));
}

/** All that a line may run, wherever it stands: in a chain, a pipe, a subshell, a substitution, a function or another shell's script. */
export function everyCommand(line: CommandLine): Spelling[] {
  try {
    return commandsIn(line, 0).flatMap(spellingsOf);
  } catch {
    // Nested deeper than the stack.
    return [];
  }
}

const lettersOf = ({ text }: TypedWord): string[] => (isShortFlags(text) ? [...text.slice(1)] : []);
const flagWord = (letters: string[]): TypedWord[] =>
  letters.length > 0 ? [{ gap: " ", text: `-${letters.join("")}`, value: `-${letters.join("")}` }] : [];

/** Gathers the letters of `flag` into one word, in front of the rest of the first word that holds one, or behind it. */
function gathered(words: TypedWord[], flag: string, isInFront: boolean): TypedWord[] {
  const wanted = [...flag.slice(1)];
  if (without(wanted, words.flatMap(lettersOf)).length > 0) return words;
  const holders = words.filter((word) => lettersOf(word).some((letter) => wanted.includes(letter)));
  return words.flatMap((word) => {
    if (!holders.includes(word)) return word;
    const [own, rest] = [flagWord(word === holders[0] ? wanted : []), flagWord(without(lettersOf(word), wanted))];
    return isInFront ? [...own, ...rest] : [...rest, ...own];
  });
}

/** The spellings in which a command's short flags are grouped as they are in `wanted`: `rm -fvr` as `rm -rf -v`. */
export function withFlagsAs(wanted: string[], { command, words }: Spelling): Spelling[] {
  const flags = wanted.filter(isShortFlags);
  // A cmdlet's name has a capital, and its flags are words.
  if (flags.length === 0 || has(command.program, "longFlags") || /^[A-Z]\w+-[A-Z]/.test(command.program)) return [];
  return [true, false].map((isInFront) => ({
    command,
    words: (isInFront ? flags : flags.toReversed()).reduce((all, flag) => gathered(all, flag, isInFront), words),
  }));
}
