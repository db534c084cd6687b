import { statSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../../store/files.ts";
import { type Env, userHome } from "../../store/home.ts";
import { type AgentShell, afterScript, captured, except, pathFrom, shellOf, textAt } from "../look/shell.ts";
import { claudeHome } from "./home.ts";

/** The host sets these for its shells only, or for its servers only. */
const HOSTS_VARIABLES = /^(?:CLAUDE|GIT_EDITOR$|TMPDIR$)/;
const HOSTS_FUNCTIONS = ["rg", "find", "grep", "pkill"];
const PROFILES = { bash: ".bash_profile .bash_login .profile .bashrc", zsh: ".zprofile .zshrc .zlogin" };
const DEFINITION = /^(?:alias (?:-\S+ )*'?([^\s=']+)'?=|\s*function ([^\s(]+)|(?:eval \$?')?([^\s(']+) ?\(\))/gm;

const filesIn = (folder: string): string[] => namesIn(folder).map((name) => join(folder, name));

/** The shell has this server's variables, then the host's snapshot of the user's profile, then what hooks wrote for the session. */
export function claudeShell(env: Env, session: string): AgentShell {
  const home = claudeHome(env);
  // A snapshot does not name its session. One that is newer than this server shows the profile as this session found it.
  const file = filesIn(join(home, "shell-snapshots"))
    .map((path) => ({ path, at: statSync(path).mtimeMs }))
    .filter(({ at }) => at >= performance.timeOrigin)
    .sort((one, other) => one.at - other.at)[0]?.path;
  const kind = /(bash|zsh)[^/\\]*$/.exec(file ?? env.CLAUDE_CODE_SHELL ?? env.SHELL ?? "")?.[1];
  if (env.CLAUDE_CODE_SHELL_PREFIX || (kind !== "bash" && kind !== "zsh")) return {};
  const inHome = (name: string): string => textAt(join((kind === "zsh" && env.ZDOTDIR) || userHome(env), name));
  const start = shellOf(env, kind);
  // With no shell above it, bash takes the host's socket for a remote login, and reads .bashrc.
  const shell = kind === "bash" && !Number(env.SHLVL) ? afterScript(start, inHome(".bashrc"), env) : start;
  if (file) {
    const snapshot = textAt(file);
    const names = captured(snapshot, DEFINITION);
    shell.defines = (name) => names.includes(name) || (process.platform === "win32" ? undefined : false);
    shell.path = pathFrom(captured(snapshot, /^export PATH=(.*)/gm).at(-1) ?? "$PATH");
  } else {
    const { defines } = afterScript(start, PROFILES[kind].split(" ").map(inHome).join("\n"), env);
    shell.defines = except(HOSTS_FUNCTIONS, undefined, defines);
    shell.path = start.path;
  }
  shell.hasVariable = except(HOSTS_VARIABLES, undefined, shell.hasVariable);
  const scripts = [env.CLAUDE_ENV_FILE, ...filesIn(join(home, "session-env", session))];
  return afterScript(shell, scripts.map(textAt).join("\n"), env);
}
