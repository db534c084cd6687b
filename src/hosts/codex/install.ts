import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Installer, InstallScope } from "../host.ts";
import { type ConfigEditor, planAddition, planRemoval, readConfig } from "../setup/config-file.ts";
import { codexHome } from "./home.ts";
import { HOOK_COUNT, lackingIn, withHooks, withoutHooks } from "./hook-entries.ts";
import { serverIn, withoutServer, withServer } from "./server-table.ts";

/*
 * Not a plugin: Codex would run a copy of it, which an upgrade leaves behind. The server is named in `config.toml`, where
 * it needs no trust, and the hooks in `hooks.json` name only the server.
 */

const fileOf = ({ env, root }: InstallScope, name: string): string =>
  join(root ? join(root, ".codex") : codexHome(env), name);

const FILES: [name: string, editor: ConfigEditor][] = [
  ["config.toml", { add: withServer, remove: withoutServer }],
  ["hooks.json", { add: withHooks, lacking: lackingIn, remove: withoutHooks }],
];

export const installer: Installer = {
  configs: (scope) => [fileOf(scope, "config.toml")],
  entryIn(config) {
    const server = serverIn(config, readConfig(config) ?? "");
    if (!server) return undefined;
    const gone = [server.command, ...server.args].find((word) => isAbsolute(word) && !existsSync(word));
    return { spec: gone ?? server.command, broken: gone !== undefined };
  },
  planInstall: (scope, home) => FILES.map(([name, editor]) => planAddition(editor, fileOf(scope, name), home)),
  planUninstall: (scope, home) =>
    FILES.toReversed().flatMap(([name, editor]) => planRemoval(editor, fileOf(scope, name), home, Boolean(scope.root))),
  advice: ({ root }) => [
    ...(root ? ["Codex reads a project's .codex folder once you have trusted the project."] : []),
    `Start \`codex\` in a terminal, and trust hardwon's ${HOOK_COUNT} hooks when it asks, or under /hooks. Until then it skips them, and \`codex exec\` does not say so.`,
  ],
};
