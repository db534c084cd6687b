import { z } from "zod";
import type { Action } from "../../read/call.ts";
import { parseCommandLine } from "../../shell/parse.ts";
import { resolvePath } from "../../shell/paths.ts";
import { isPowerShellProgram } from "../../shell/powershell.ts";
import { parseJson } from "../../store/files.ts";
import { actionOf, optionalText, optionsOf } from "../actions.ts";

export interface ToolRequest {
  tool: string;
  input: unknown;
}

const shellInput = z.object({
  cmd: optionalText,
  command: z.union([z.string(), z.array(z.string())]).optional(),
  workdir: optionalText,
  shell: optionalText,
});
const patchInput = z.union([z.string(), z.object({ input: z.string() }).transform(({ input }) => input)]);

export const SHELL_TOOLS = new Set(["exec_command", "shell_command", "shell"]);

const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Codex records a command as the arguments of the shell that ran it. */
export function commandLine(argv: string[]): string {
  const isScript =
    /(?:sh|cmd)(?:\.exe)?$|powershell/i.test(argv[0] ?? "") && /^(?:-l?c|-Command|\/c)$/.test(argv.at(-2) ?? "");
  return isScript ? (argv.at(-1) ?? "") : argv.map(quoted).join(" ");
}

/** Set only where it holds. */
export const inShell = (program = ""): { powershell?: true } =>
  isPowerShellProgram(program) ? { powershell: true } : {};

/** `usual` is the shell of a command that names none. */
export function codexAction({ tool, input }: ToolRequest, exit: number | null, usual?: string): Action {
  if (tool === "apply_patch") return actionOf(tool, { patch: patchInput.safeParse(input).data }, "", exit);
  if (!SHELL_TOOLS.has(tool)) return actionOf(tool, input, "", exit);
  const { cmd, command = cmd, workdir, shell = usual } = shellInput.safeParse(input).data ?? {};
  if (command === undefined) return { kind: "other" };
  const line = typeof command === "string" ? command : commandLine(command);
  const program = typeof command === "string" ? shell : command[0];
  return { kind: "shell", command: line, workdir, exit, ...optionsOf(input), ...inShell(program) };
}

/** The edit that a command line makes through `apply_patch`, which is also a program in Codex's shell. */
export function patchIn(line: string, cwd: string): Action | undefined {
  if (!line.includes("*** Begin Patch")) return undefined;
  const patcher = parseCommandLine(line, cwd, cwd).commands.find(({ program }) => /^apply_?patch$/.test(program));
  const edit = patcher && codexAction({ tool: "apply_patch", input: line }, null);
  if (!patcher || edit?.kind !== "edit") return undefined;
  return { kind: "edit", files: edit.files.map((file) => resolvePath(patcher.cwd, file)) };
}

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const FIELD = new RegExp(String.raw`"?(\w+)"?\s*:\s*(${STRING}|\d+)|${STRING}`, "g");
const FIRST_STRING = new RegExp(String.raw`^\s*(${STRING})`);

/** The tools that an `exec` script calls, each with those of its arguments that are plain literals. The script is never run. */
export function requestsIn(script: string): ToolRequest[] {
  const calls = [...script.matchAll(/\btools\.(\w+)\(/g)];
  return calls.map(({ 0: opening, 1: tool = "", index }, nth) => {
    const rest = script.slice(index + opening.length, calls[nth + 1]?.index);
    const only = FIRST_STRING.exec(rest)?.[1];
    if (only) return { tool, input: parseJson(only) };
    const fields = [...rest.matchAll(FIELD)].flatMap(([, key, value = ""]) => (key ? [[key, parseJson(value)]] : []));
    return { tool, input: Object.fromEntries(fields.toReversed()) };
  });
}
