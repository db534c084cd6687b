import { join } from "node:path";
import { parse } from "smol-toml";
import { z } from "zod";
import { namesIn } from "../../store/files.ts";
import type { Env } from "../../store/home.ts";
import { type AgentShell, captured, except, pathFrom, textAt } from "../look/shell.ts";
import { parentArguments } from "../parent-arguments.ts";
import { codexHome, projectLayers } from "./home.ts";

const HOSTS_VARIABLES = /^(?:CODEX_\w+|(?:GH_|GIT_)?PAGER|(?:COLOR)?TERM|NO_COLOR|LANG|LC_\w+)$/;
const HOSTS_PROGRAMS = ["rg", "apply_patch", "applypatch"];
const SETTING = /shell_environment_policy|allow_login_shell/;
const configSchema = z.object({
  allow_login_shell: z.boolean().default(true),
  shell_environment_policy: z.looseObject({ set: z.record(z.string(), z.unknown()).default({}) }).prefault({}),
});

/** This server gets few of Codex's variables. The thread's snapshot of a login shell has all, and the user's config adds to them. */
export function codexShell(env: Env, thread: string, directory: string): AgentShell {
  const folder = join(codexHome(env), "shell_snapshots");
  const file = namesIn(folder).findLast((name) => name.startsWith(`${thread}.`) && name.endsWith(".sh"));
  if (!file) return {};
  const [head = "", exports = ""] = textAt(join(folder, file)).split(/^# exports.*/m);
  const kind = /^declare -x/m.test(exports) ? "bash" : /^setopt /m.test(head) ? "zsh" : undefined;
  const own = join(codexHome(env), "config.toml");
  const others = [
    ...["config", "managed_config"].map((name) => `/etc/codex/${name}.toml`),
    ...projectLayers(directory).map((one) => join(one, "config.toml")),
  ].filter((path) => path !== own);
  const flags = parentArguments();
  // Whether a project's config or a profile is in force cannot be told from here.
  const isOverridden = SETTING.test([flags, ...others.map(textAt)].join()) || /\s(?:-p|--profile)[\s=]/.test(flags);
  if (!exports || isOverridden) return { kind };
  const { allow_login_shell: isLogin, shell_environment_policy: policy } = configSchema.parse(parse(textAt(own)));
  const { set, inherit = "all", ...filters } = policy;
  const isFiltered = inherit !== "all" || Object.keys(filters).length > 0;
  const names = captured(exports, /^(?:declare|export|typeset)(?: -\w+)* (\w+)[= ]/gm);
  // Without a login shell, the snapshot cannot tell Codex's own variables from those of the profile.
  const isSet = except(names, isLogin && !isFiltered ? true : undefined, () => false);
  const [, word, list] = /^\w+(?: -\w+)* PATH(?:=(.*)| path=\( ([^'"]*) \))$/m.exec(exports) ?? [];
  const path = isLogin ? pathFrom(word ?? list?.replaceAll(" ", ":") ?? "$PATH") : env.PATH;
  // Whether a command gets the snapshot's aliases and functions depends on how Codex starts it.
  const defined = captured(head, /^(?:alias (?:-\S+ )*'?([^\s=']+)'?=|([^\s(]+) ?\(\))/gm);
  return {
    kind,
    path: "PATH" in set || inherit === "none" || "include_only" in filters ? undefined : path,
    hasVariable: except(Object.keys(set), isFiltered ? undefined : true, except(HOSTS_VARIABLES, undefined, isSet)),
    defines: except([...HOSTS_PROGRAMS, ...defined], undefined, () => false),
  };
}
