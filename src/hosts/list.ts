import { existsSync } from "node:fs";
import type { Env } from "../store/home.ts";
import { claudeCode } from "./claude-code/host.ts";
import { codex } from "./codex/host.ts";
import type { Host } from "./host.ts";
import { opencode } from "./opencode/host.ts";
import { pi } from "./pi/host.ts";

/** Every host, in the order of preference. It loads every host's readers and installer, so no plugin imports it at its start. */
export const HOSTS: readonly Host[] = [opencode, pi, claudeCode, codex];

export type HostWith<Part extends keyof Host> = Host & Required<Pick<Host, Part>>;

export const hostsWith = <Part extends keyof Host>(...parts: Part[]): HostWith<Part>[] =>
  HOSTS.filter((host): host is HostWith<Part> => parts.every((part) => host[part] !== undefined));

/** The hosts that have a part, for a sentence: "opencode, pi or Claude Code". */
export const anyHostWith = (part: keyof Host): string =>
  hostsWith(part)
    .map(({ title }) => title)
    .join(", ")
    .replace(/, (?!.*, )/, " or ");

export const HISTORIES = hostsWith("history").map(({ history }) => history);
export const HISTORY_READERS = HISTORIES.flatMap(({ readers }) => readers);

/** Where the hosts on this machine keep their history. */
export const historyPaths = (env: Env): string[] =>
  [...new Set(HISTORIES.flatMap((history) => history.paths(env)))].filter((path) => existsSync(path));

/** The variable that shows this to be an agent's shell, if it is one. */
export const agentVariableIn = (env: Env): string | undefined =>
  HOSTS.flatMap(({ agentVariable = [] }) => agentVariable).find((name) => env[name]);
