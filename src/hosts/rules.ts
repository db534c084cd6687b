import type { Command } from "../shell/command.ts";
import { parseCommandLine } from "../shell/parse.ts";
import { has } from "../shell/programs.ts";

/** What a host's rules do with a command: `allow`, `ask` or, where that is not known, a text that names all that it depends on. */
export type Judge = (command: Command, line: string) => string;

/** Words between single spaces, without quotes and operators, so that a command is also found inside `bash -c '...'`. */
export const spaced = (text: string): string => text.replace(/["'\\]/g, "").replace(/[\s;&|()<>`]+/g, " ");

/** In a wildcard of Claude Code's or opencode's, a closing ` *` also matches a command with no arguments. */
export function matches(pattern: string, text: string, anyOne = "\\?"): boolean {
  const source = pattern
    .replace(/[.+^${}()|[\]\\]/g, "\\$&")
    .replaceAll("?", anyOne)
    .replace(/ \*$|\*+/g, (stars) => (stars === " *" ? "(?: .*)?" : ".*"));
  return new RegExp(`^${source}$`, "s").test(text);
}

function verdictOn(line: string, judge: Judge): string {
  const { commands, parsed } = parseCommandLine(line, "/", "/");
  if (!parsed) return line;
  const verdicts = commands.map((command) => {
    // A host judges `bash -c '...'` as one command.
    const isInner = command.wrapper.some((word) => has(word, "shell"));
    return judge(isInner ? { ...command, text: `${command.wrapper.join(" ")} '${command.text}'` } : command, line);
  });
  if (verdicts.includes("ask")) return "ask";
  // Hosts also judge substitutions and redirections, which are no commands of the line.
  return [...new Set(verdicts.filter((one) => one !== "allow")), line.match(/[$`<>]\S*/g)].join("\n");
}

/** A host judges only the line that runs. So a rewrite must neither cost a call that would have run, nor spare one its question. */
export const judgedAlike = (typed: string, rewritten: string, judge: Judge): boolean =>
  verdictOn(typed, judge) === verdictOn(rewritten, judge);
