import { existsSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { ifPresent, parseJson, readText } from "../../store/files.ts";
import { Refusal } from "../../store/refusal.ts";
import { commandHook, hooksFile, launch, launchFile, SERVER_NAME, serverHook } from "../hooks/launch.ts";
import {
  PLUGIN_MANIFEST,
  type PluginFiles,
  planFolder,
  planFolderRemoval,
  skillFiles,
} from "../hooks/plugin-folder.ts";
import type { Installer, InstallScope } from "../host.ts";
import { claudeHome } from "./home.ts";
import { SERVER_EVENTS } from "./payload.ts";
import { skillLinks } from "./skills.ts";

const HOST = "claude-code";
const MANIFEST = join(".claude-plugin", "plugin.json");
const MODULE = join("hooks", "module.ts");
const IGNORE = "# Written by `hardwon install`, with paths of this machine.\n*\n";
/** Each hook costs the host some milliseconds. Only a command, an edit and the caller of one of our tools, must be known beforehand. */
const MATCHERS = {
  PreToolUse: `^(Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|mcp__plugin_${PLUGIN_MANIFEST.name}_${SERVER_NAME}__.*)$`,
};
const withHooks = z.object({ hooks: z.record(z.string(), z.unknown()) });
const ourManifest = z.object({
  mcpServers: z.object({ [SERVER_NAME]: z.object({ command: z.string(), args: z.array(z.string()) }) }),
});

/** Claude Code loads a plugin that lies among the skills, so none of its settings has to change. */
const folderOf = ({ env, root }: InstallScope): string =>
  join(root ? join(root, ".claude") : claudeHome(env), "skills", SERVER_NAME);

function hooks(): object {
  const server = `plugin:${PLUGIN_MANIFEST.name}:${SERVER_NAME}`;
  const toServer = Object.entries(SERVER_EVENTS).map(([event, fields]) => [event, serverHook(server, [...fields])]);
  const all = { SessionStart: commandHook(launch(HOST, "hook")), ...Object.fromEntries(toServer) };
  return hooksFile({ ...all, Stop: [all.Stop, commandHook(launchFile("claude-code/pulse.ts", "check"))] }, MATCHERS);
}

/** The hooks module takes the ordinary hooks out as their plugin loads, which only another plugin can do. */
const moduleFolder = (folder: string): string => `${folder}-mod`;

const moduleFiles = (): PluginFiles => ({
  [MANIFEST]: { ...PLUGIN_MANIFEST, name: `${PLUGIN_MANIFEST.name}-mod`, types: "./state.d.ts" },
  "state.d.ts": 'declare module "claude-code" {\n  interface PluginState { "hardwon-mod": { launch: object } }\n}\n',
  [join("hooks", "hooks.json")]: { modules: ["./module.ts"] },
  [MODULE]: readText(join(import.meta.dirname, "module.ts")),
  ".gitignore": IGNORE,
});

function files(): PluginFiles {
  return {
    [MANIFEST]: {
      ...PLUGIN_MANIFEST,
      mcpServers: { [SERVER_NAME]: launch(HOST, "serve") },
      ...hooks(),
    },
    ...skillFiles(),
    ".gitignore": IGNORE,
  };
}

/** Without their paths, every copy of one version writes the same hooks. */
const hooksIn = (manifest: unknown): string | undefined =>
  JSON.stringify(withHooks.safeParse(manifest).data, (key, value) =>
    key === "command" || key === "args" ? "" : value,
  );

function entryIn(manifest: string): ReturnType<Installer["entryIn"]> {
  const written = parseJson(ifPresent(() => readText(manifest)) ?? "");
  const server = ourManifest.safeParse(written).data?.mcpServers[SERVER_NAME];
  const script = server?.args.find((word) => word.endsWith(".ts"));
  if (!server || !script) return undefined;
  const module = join(moduleFolder(dirname(dirname(manifest))), MODULE);
  const gone = [script, server.command].find((path) => !existsSync(path));
  return {
    spec: gone ?? script,
    broken: gone !== undefined,
    outdated: hooksIn(written) !== hooksIn(hooks()) || ifPresent(() => readText(module)) !== moduleFiles()[MODULE],
  };
}

/** The folder may be a skill of the user's own. */
const isOurs = (folder: string): boolean =>
  Boolean(entryIn(join(folder, MANIFEST))) || ifPresent(() => readText(join(folder, ".gitignore"))) === IGNORE;

export const installer: Installer = {
  configs: (scope) => [join(folderOf(scope), MANIFEST)],
  entryIn,
  planInstall(scope) {
    const folder = folderOf(scope);
    const taken = [folder, moduleFolder(folder)].find(
      (one) => ["SKILL.md", MANIFEST].some((name) => existsSync(join(one, name))) && !isOurs(one),
    );
    if (!taken) return [...planFolder(folder, files()), ...planFolder(moduleFolder(folder), moduleFiles())];
    throw new Refusal(
      "invalid",
      `${taken} holds a skill or plugin that hardwon did not write. It was left as it is. Rename it, and install again.`,
    );
  },
  planUninstall(scope) {
    const folder = folderOf(scope);
    const removal = (one: string, own: PluginFiles) =>
      isOurs(one) ? planFolderRemoval(one, own, scope.root ?? dirname(dirname(one))) : [];
    const links = (isOurs(folder) ? skillLinks(folder) : []).map(({ path, target }) => ({
      path,
      before: target,
      after: undefined,
      apply: () => unlinkSync(path),
    }));
    return [...links, ...removal(folder, files()), ...removal(moduleFolder(folder), moduleFiles())];
  },
  advice: ({ root }) =>
    root
      ? ["Claude Code loads a project's plugin once you have trusted the folder, and only when it is started there."]
      : [],
};
