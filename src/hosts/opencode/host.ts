import { z } from "zod";
import type { Env } from "../../store/home.ts";
import type { Host, Installer } from "../host.ts";
import { opencode1Headless } from "../opencode-1/headless.ts";
import { opencode1History } from "../opencode-1/history.ts";
import { opencode2Headless } from "../opencode-2/headless.ts";
import { opencode2History } from "../opencode-2/history.ts";
import { pluginList } from "../setup/plugin-list.ts";
import { findProgram, versionOf } from "../setup/programs.ts";
import { AGENT_MARKER } from "../signs-of-life.ts";
import { configs, databases, PLUGIN_KEYS, targets, tuiConfigs, tuiTargets } from "./locations.ts";

const isVersion1 = (version: string): boolean => /^[01]\./.test(version);
const partOfExport = z.union([
  z.object({ messages: z.array(z.object({ info: z.object({}) })).min(1) }),
  z.object({ info: z.object({ id: z.string().startsWith("ses_") }) }),
]);

function hasVersion2(env: Env): boolean {
  const path = findProgram(opencode, env);
  const version = path && versionOf(opencode, path, env);
  return Boolean(version && !isVersion1(version));
}

const server = pluginList({
  keys: PLUGIN_KEYS,
  configs,
  targets: (scope) => targets(scope, () => hasVersion2(scope.env)),
});
const terminal = pluginList({ keys: PLUGIN_KEYS, configs: tuiConfigs, targets: tuiTargets });

/** Version 2 loads the terminal UI's plugin along with the server's. Version 1 needs an entry for each. */
const installer: Installer = {
  ...server,
  planInstall: (scope, home) =>
    (hasVersion2(scope.env) ? [server] : [server, terminal]).flatMap((list) => list.planInstall(scope, home)),
  planUninstall: (scope, home) => [server, terminal].flatMap((list) => list.planUninstall(scope, home)),
};

/** Both versions, which have one command, one config and one database. */
export const opencode: Host = {
  name: "opencode",
  title: "opencode",
  folder: ".opencode",
  history: {
    paths: databases,
    // Version 2 copies version 1's sessions into its own tables.
    readers: [opencode2History, opencode1History],
    banner: /^Exporting session.*?(?=\s*\{)/,
    resembles: (value) => partOfExport.safeParse(value).success,
  },
  program: { command: "opencode", offline: { OPENCODE_DISABLE_AUTOUPDATE: "1", OPENCODE_DISABLE_MODELS_FETCH: "1" } },
  installer,
  plugins: {
    forVersion: (version) => (isVersion1(version) ? "opencode-1" : "opencode-2"),
    oldest: { "opencode-1": "1.18.33", "opencode-2": "2.2.5" },
  },
  headless: {
    promptFiles: [".opencode/{agent,agents,prompt,prompts}/*.{md,txt}"],
    login: "run `opencode auth login`",
    runner: (version) => (isVersion1(version()) ? opencode1Headless : opencode2Headless),
  },
  bundles: { entries: ["hosts/opencode/plugins.ts", "hosts/opencode/terminals.ts"], on: "its own Bun" },
  agentVariable: AGENT_MARKER,
};
