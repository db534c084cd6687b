import { existsSync, realpathSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { namesIn, replaceFile } from "../../store/files.ts";
import { JsonFolder } from "../../store/json-folder.ts";
import type { ConfigChange, Installer, Scope } from "../host.ts";
import { readConfig } from "../setup/entries.ts";
import { codexHome } from "./home.ts";
import { HOOK_COUNT, lackingIn, withHooks, withoutHooks } from "./hook-entries.ts";
import { serverIn, withoutServer, withServer } from "./server-table.ts";

/*
 * Not a plugin: Codex would run a copy of it, which an upgrade leaves behind. The server is named in `config.toml`, where
 * it needs no trust, and the hooks in `hooks.json` name only the server.
 */

const folderOf = ({ env, root }: Scope): string => (root ? join(root, ".codex") : codexHome(env));
const pathsOf = (scope: Scope) => ({
  config: join(folderOf(scope), "config.toml"),
  hooks: join(folderOf(scope), "hooks.json"),
});

/** What `install` had to make in a file, which `uninstall` then removes too. */
const madeIn = (home: string): JsonFolder<string[]> => new JsonFolder(join(home, "installs"));
const FILE = "file";

function write(path: string, text: string): void {
  // A config is often a link into a dotfiles repository, and may be private.
  if (existsSync(path)) replaceFile(realpathSync(path), text, statSync(path).mode & 0o777);
  else replaceFile(path, text, 0o644);
}

type Edit = (path: string, text: string) => string;

function addition(path: string, home: string, add: Edit, lacking?: typeof lackingIn): ConfigChange {
  const before = readConfig(path);
  const after = add(path, before ?? "");
  const made = before === undefined ? [FILE] : [];
  function apply(): void {
    if (after === before) return;
    write(path, after);
    madeIn(home).write(path, [...(madeIn(home).read(path) ?? []), ...made, ...(lacking?.(path, before ?? "") ?? [])]);
  }
  return { path, before, after, apply };
}

function removal(path: string, { root }: Scope, home: string, remove: typeof withoutHooks): ConfigChange[] {
  const before = readConfig(path);
  const made = madeIn(home).read(path) ?? [];
  const rest = before && remove(path, before, made);
  if (rest === before) return [];
  const after = made.includes(FILE) && /^\s*(?:\{\s*\}\s*)?$/.test(rest ?? "") ? undefined : rest;
  function apply(): void {
    if (after === undefined) rmSync(path);
    else write(path, after);
    madeIn(home).write(path, []);
    if (root && namesIn(dirname(path)).length === 0) rmdirSync(dirname(path));
  }
  return [{ path, before, after, apply }];
}

export const installer: Installer = {
  configs: (scope) => [pathsOf(scope).config],
  entryIn(config) {
    const server = serverIn(config, readConfig(config) ?? "");
    if (!server) return undefined;
    const gone = [server.command, ...server.args].find((word) => isAbsolute(word) && !existsSync(word));
    return { spec: gone ?? server.command, broken: gone !== undefined };
  },
  planInstall(scope, home) {
    const { config, hooks } = pathsOf(scope);
    return [addition(config, home, withServer), addition(hooks, home, withHooks, lackingIn)];
  },
  planUninstall(scope, home) {
    const { config, hooks } = pathsOf(scope);
    return [...removal(hooks, scope, home, withoutHooks), ...removal(config, scope, home, withoutServer)];
  },
  advice: ({ root }) => [
    ...(root ? ["Codex reads a project's .codex folder once you have trusted the project."] : []),
    `Start \`codex\` in a terminal, and trust hardwon's ${HOOK_COUNT} hooks when it asks, or under /hooks. Until then it skips them, and \`codex exec\` does not say so.`,
  ],
};
