import { join } from "node:path";
import { programName } from "../../shell/paths.ts";
import { ifPresent, readText } from "../../store/files.ts";
import { type Env, userHome } from "../../store/home.ts";

type Has = (name: string) => boolean | undefined;

/** The shell in which the agent's next command starts. What is missing, or `undefined`, is not known. */
export interface AgentShell {
  kind?: string | undefined;
  path?: string | undefined;
  hasVariable?: Has | undefined;
  /** An alias or a function. */
  defines?: Has | undefined;
}

const KINDS: Record<string, string> = { dash: "sh", ash: "sh", pwsh: "powershell" };
const VALUE = String.raw`(?:'[^']*'|"[^"\\]*"|[^\s;&|'"()<>\\])*`;
const PLAIN_LINE = new RegExp(String.raw`^(export|alias|declare -x) +([\w.-]+)=(${VALUE});?$`);

const kindOf = (program: string | undefined): string | undefined =>
  program ? (KINDS[programName(program)] ?? programName(program)) : undefined;

export const textAt = (path: string | undefined): string => (path && ifPresent(() => readText(path, 4))) || "";

/** What the groups of a pattern hold, for each match. */
export const captured = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((found) => found.slice(1).join(""));

/** Gives `answer` for these names, and asks `rest` about the others. */
export const except =
  (names: string[] | RegExp, answer: boolean | undefined, rest: Has | undefined): Has =>
  (name) =>
    (Array.isArray(names) ? names.includes(name) : names.test(name)) ? answer : rest?.(name);

/** The value of an assignment to PATH, if it takes no shell to work it out. */
export function pathFrom(word: string, { PATH, HOME }: Env = {}): string | undefined {
  const known = (all: string, bare?: string, braced?: string) => ((bare ?? braced) === "PATH" ? PATH : HOME) ?? all;
  const value = word.includes("'") ? word : word.replace(/\$(?:(PATH|HOME)\b|\{(PATH|HOME)\})/g, known);
  return /[$`\\]/.test(value) ? undefined : value.replace(/["']/g, "");
}

/** The shell once it has run a script. Any line but a plain `export` or `alias` may change anything. */
export function afterScript(start: AgentShell, script: string, env: Env): AgentShell {
  const shell = { ...start };
  for (const line of script.split("\n").filter((one) => !/^\s*(?:#|$)/.test(one))) {
    const [, verb, name = "", value = ""] = PLAIN_LINE.exec(line.trim()) ?? [];
    if (!verb) return { kind: shell.kind };
    if (verb === "alias") shell.defines = except([name], undefined, shell.defines);
    else shell.hasVariable = except([name], true, shell.hasVariable);
    if (name === "PATH") shell.path = pathFrom(value, { PATH: shell.path, HOME: env.HOME });
  }
  return shell;
}

/** The shell that `program -c` starts with these variables. */
export function shellOf(env: Env, program: string | undefined): AgentShell {
  const kind = kindOf(program);
  const isWindows = process.platform === "win32";
  const keyOf = (name: string) =>
    Object.keys(env).find((key) => key === name || (isWindows && key.toUpperCase() === name.toUpperCase()));
  const shell = {
    kind,
    path: env[keyOf("PATH") ?? ""],
    hasVariable: (name: string) => env[keyOf(name) ?? ""] !== undefined,
    defines: (name: string) => `BASH_FUNC_${name}%%` in env,
  };
  // Git Bash adds folders of its own to the PATH, and the other shells have builtins that are not listed here.
  if (isWindows || (kind && !/^(?:ba|z)?sh$/.test(kind))) return { ...shell, defines: undefined };
  if (kind !== "zsh") return /[$`]/.test(env.BASH_ENV ?? "") ? { kind } : afterScript(shell, textAt(env.BASH_ENV), env);
  return afterScript(shell, textAt(join(env.ZDOTDIR || userHome(env), ".zshenv")), env);
}
