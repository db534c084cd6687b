import type * as Bash from "unbash";
import type { Command, CommandLine } from "./command.ts";
import { parseCommandLine } from "./parse.ts";

/** A word of a command line, with all that stands between it and the word before. */
export interface TypedWord {
  gap: string;
  text: string;
  value: string;
}

/** Where `SET-UP && ` can be put so that it runs just before a command and changes nothing else. */
interface Opening {
  /** The span of the command's pipeline. */
  pos: number;
  end: number;
  /** The start of the `&&` list. Whatever is put at one opening of a list has run by the later ones. */
  list: number;
}

/** A simple command that the line's own shell runs, and where its words stand. */
export interface Site {
  command: Command;
  pos: number;
  end: number;
  words: TypedWord[];
  opening: Opening | undefined;
  /** A pipe, a file or a text is its input. What xargs reads never reaches the command. */
  isFed: boolean;
  /** An `if` or a loop asks whether it fails. */
  isAsked: boolean;
}

type Node = Bash.PipelineNode | Bash.AndOr | Bash.CompoundList;
type Found = [node: Bash.Command, opening: Opening | undefined, isAsked?: boolean];

/** `isFree` says that what is printed here goes into no pipe or file, and that `$!` names nothing here. */
function commandsIn(node: Node | undefined, isFree: boolean, opening?: Opening): Found[] {
  const inside = (...parts: Array<Node | undefined>): Found[] => parts.flatMap((part) => commandsIn(part, isFree));
  const asked = (clause: Node): Found[] => inside(clause).map(([command, place]) => [command, place, true]);
  switch (node?.type) {
    case "Command":
      return [[node, isFree ? opening : undefined]];
    case "CompoundList":
      return statementsIn(node.commands, isFree);
    case "AndOr":
      // `a || SET-UP && b` would run `b` after `a` has passed.
      return node.commands.flatMap((part, at) => {
        const list = node.operators.slice(0, at).includes("||") ? part.pos : node.pos;
        return commandsIn(
          part,
          isFree,
          node.operators[at - 1] === "||" ? undefined : { pos: part.pos, end: part.end, list },
        );
      });
    case "Pipeline":
      return node.commands.flatMap((part) => commandsIn(part, isFree && part.type === "Command", opening));
    case "Redirected":
      return commandsIn(node.command, false);
    case "If":
      return [
        ...[node, ...node.elif].flatMap(({ clause, then }) => [...asked(clause), ...inside(then)]),
        ...inside(node.else),
      ];
    case "While":
      return [...asked(node.clause), ...inside(node.body)];
    case "Case":
      return inside(...node.items.map(({ body }) => body));
    case "BraceGroup":
    case "Subshell":
    case "For":
    case "ArithmeticFor":
    case "Select":
      return inside(node.body);
    default:
      return [];
  }
}

const statementsIn = (statements: readonly Bash.Statement[], isFree: boolean): Found[] =>
  statements.flatMap(({ command, background }) =>
    commandsIn(command, isFree && !background, { pos: command.pos, end: command.end, list: command.pos }),
  );

function siteOf(line: string, [node, opening, isAsked = false]: Found, command: Command): Site {
  const typed = [...node.prefix.filter((part) => part.type === "Assignment"), node.name ?? [], ...node.args].flat();
  const words = typed.map(({ pos, end }, at) => {
    const text = line.slice(pos, end);
    const value = command.quoted?.find(([, quoted]) => quoted === text)?.[0] ?? text;
    return { gap: line.slice(typed[at - 1]?.end ?? pos, pos), text, value };
  });
  const hasInput = Boolean(command.fedBy) || node.redirects.some(({ operator }) => operator.startsWith("<"));
  const isFed = hasInput && !command.wrapper.includes("xargs");
  const [pos, end] = [typed[0]?.pos ?? node.pos, typed.at(-1)?.end ?? node.pos];
  return { command, pos, end, words, opening, isFed, isAsked };
}

/** The commands of a line, in order, without those in quotes or substitutions, and without its own functions. Undefined if it does not parse. */
export function sitesIn({ source, syntax }: CommandLine): Site[] | undefined {
  if (!syntax) return undefined;
  return statementsIn(syntax.script.commands, true).flatMap((found) => {
    const command = syntax.nodes.get(found[0]);
    return command && !syntax.functions.has(command.program) ? [siteOf(source, found, command)] : [];
  });
}

export const sitesOf = (line: string, cwd = "/", root = "/"): Site[] | undefined =>
  sitesIn(parseCommandLine(line, cwd, root));

/** The words of a text that holds nothing else: no operator, redirection or comment. */
export function wordsIn(text: string): TypedWord[] | undefined {
  const line = `: ${text.trim()}`;
  const [site] = sitesOf(line) ?? [];
  if (site?.end !== line.length || site.words.some(({ gap }) => gap.trim() !== "")) return undefined;
  return site.words.slice(1);
}
