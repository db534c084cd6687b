import { existsSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { ifPresent, parseJson, readText } from "../../store/files.ts";
import { Refusal } from "../../store/refusal.ts";
import { commandHook, hooksFile, launch, SERVER_NAME, serverHook } from "../hooks/launch.ts";
import {
  PLUGIN_MANIFEST,
  type PluginFiles,
  planFolder,
  planFolderRemoval,
  skillFiles,
} from "../hooks/plugin-folder.ts";
import type { Installer, Scope } from "../host.ts";
import { claudeHome } from "./home.ts";
import { SERVER_EVENTS } from "./payload.ts";
import { skillLinks } from "./skills.ts";

const HOST = "claude-code";
const MANIFEST = join(".claude-plugin", "plugin.json");
/** Each hook costs the host some milliseconds. Only a command, an edit and the caller of one of our tools, must be known beforehand. */
const MATCHERS = {
  PreToolUse: `^(Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|mcp__plugin_${PLUGIN_MANIFEST.name}_${SERVER_NAME}__.*)$`,
};
const withHooks = z.object({ hooks: z.record(z.string(), z.unknown()) });
const ourManifest = z.object({
  mcpServers: z.object({ [SERVER_NAME]: z.object({ command: z.string(), args: z.array(z.string()) }) }),
});

/** Claude Code loads a plugin that lies among the skills, so none of its settings has to change. */
const folderOf = ({ env, root }: Scope): string =>
  join(root ? join(root, ".claude") : claudeHome(env), "skills", SERVER_NAME);

function hooks(): object {
  const server = `plugin:${PLUGIN_MANIFEST.name}:${SERVER_NAME}`;
  const toServer = Object.entries(SERVER_EVENTS).map(([event, fields]) => [event, serverHook(server, [...fields])]);
  return hooksFile({ SessionStart: commandHook(HOST), ...Object.fromEntries(toServer) }, MATCHERS);
}

function files(): PluginFiles {
  return {
    [MANIFEST]: {
      ...PLUGIN_MANIFEST,
      mcpServers: { [SERVER_NAME]: launch(HOST, "serve") },
      ...hooks(),
    },
    ...skillFiles(),
    ".gitignore": "# Written by `hardwon install`, with paths of this machine.\n*\n",
  };
}

/** The hooks that go to the server name no path, so every copy of one version writes the same. */
const serverHooksIn = (manifest: unknown): string =>
  JSON.stringify(Object.keys(SERVER_EVENTS).map((event) => withHooks.safeParse(manifest).data?.hooks[event]));

function entryIn(manifest: string): ReturnType<Installer["entryIn"]> {
  const written = parseJson(ifPresent(() => readText(manifest)) ?? "");
  const server = ourManifest.safeParse(written).data?.mcpServers[SERVER_NAME];
  const script = server?.args.find((word) => word.endsWith(".ts"));
  if (!server || !script) return undefined;
  const gone = [script, server.command].find((path) => !existsSync(path));
  return {
    spec: gone ?? script,
    broken: gone !== undefined,
    outdated: serverHooksIn(written) !== serverHooksIn(hooks()),
  };
}

/** The folder may be a skill of the user's own. */
const isOurs = (folder: string): boolean =>
  Boolean(entryIn(join(folder, MANIFEST))) ||
  ifPresent(() => readText(join(folder, ".gitignore"))) === files()[".gitignore"];

export const installer: Installer = {
  configs: (scope) => [join(folderOf(scope), MANIFEST)],
  entryIn,
  planInstall(scope) {
    const folder = folderOf(scope);
    const isTaken = ["SKILL.md", MANIFEST].some((name) => existsSync(join(folder, name)));
    if (!isTaken || isOurs(folder)) return planFolder(folder, files());
    throw new Refusal(
      "invalid",
      `${folder} holds a skill or plugin that hardwon did not write. It was left as it is. Rename it, and install again.`,
    );
  },
  planUninstall(scope) {
    const folder = folderOf(scope);
    if (!isOurs(folder)) return [];
    const links = skillLinks(folder).map(({ path, target }) => ({
      path,
      before: target,
      after: undefined,
      apply: () => unlinkSync(path),
    }));
    return [...links, ...planFolderRemoval(folder, files(), scope.root ?? dirname(dirname(folder)))];
  },
  advice: ({ root }) =>
    root
      ? ["Claude Code loads a project's plugin once you have trusted the folder, and only when it is started there."]
      : [],
};
