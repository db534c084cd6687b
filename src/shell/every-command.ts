import type * as Bash from "unbash";
import { parse } from "unbash";
import type { Command } from "./command.ts";
import { parseCommandLine } from "./parse.ts";
import { programName } from "./paths.ts";
import { has } from "./programs.ts";
import type { TypedWord } from "./sites.ts";
import { isFlag, subcommandsOf, typed, wrappersOf } from "./steps.ts";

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

function commandsIn(source: string, cwd: string, root: string, depth: number): Command[] {
  const { commands } = parseCommandLine(source, cwd, root);
  if (depth === MAX_DEPTH) return commands;
  const within = (script: string, from: string): Command[] => commandsIn(script, from, root, depth + 1);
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
    command: { ...command, wrapper: [], layers: undefined },
    // Behind a flag, another in quotes is that flag's text. Elsewhere quotes change nothing.
    words: values.map((value, at) => ({
      gap: " ",
      value,
      text: isFlag(value) && isFlag(values[at - 1] ?? "") ? typed(command, [value]) : value,
    })),
  }));
}

/** All that a line may run, wherever it stands: in a chain, a pipe, a subshell, a substitution, a function or another shell's script. */
export function everyCommand(line: string, cwd: string, root: string): Spelling[] {
  try {
    return commandsIn(line, cwd, root, 0).flatMap(spellingsOf);
  } catch {
    // Nested deeper than the stack.
    return [];
  }
}
