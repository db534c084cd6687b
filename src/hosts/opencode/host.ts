import { join } from "node:path";
import { z } from "zod";
import { namesIn } from "../../store/files.ts";
import { configHome, dataHome } from "../../store/home.ts";
import type { Host } from "../host.ts";
import { opencode1Headless } from "../opencode-1/headless.ts";
import { opencode1History } from "../opencode-1/history.ts";
import { opencode2Headless } from "../opencode-2/headless.ts";
import { opencode2History } from "../opencode-2/history.ts";
import { pluginList } from "../setup/plugin-list.ts";
import { AGENT_MARKER } from "../signs-of-life.ts";

const isVersion1 = (version: string): boolean => /^[01]\./.test(version);
const configsIn = (folder: string): string[] => [join(folder, "opencode.jsonc"), join(folder, "opencode.json")];
const partOfExport = z.union([
  z.object({ messages: z.array(z.object({ info: z.object({}) })).min(1) }),
  z.object({ info: z.object({ id: z.string().startsWith("ses_") }) }),
]);

/** Both versions, which have one command, one config and one database. */
export const opencode: Host = {
  name: "opencode",
  title: "opencode",
  folder: ".opencode",
  history: {
    paths(env) {
      const folder = join(dataHome(env), "opencode");
      return namesIn(folder).flatMap((name) => (/^opencode[\w.-]*\.db$/.test(name) ? join(folder, name) : []));
    },
    // Version 2 copies version 1's sessions into its own tables.
    readers: [opencode2History, opencode1History],
    banner: /^Exporting session.*?(?=\s*\{)/,
    resembles: (value) => partOfExport.safeParse(value).success,
  },
  program: { command: "opencode", offline: { OPENCODE_DISABLE_AUTOUPDATE: "1", OPENCODE_DISABLE_MODELS_FETCH: "1" } },
  installer: pluginList({
    // Both versions read `plugin`; only version 2 reads `plugins`.
    keys: ["plugin", "plugins"],
    configs: ({ env, root }) =>
      (root ? [join(root, ".opencode"), root] : [join(configHome(env), "opencode")]).flatMap(configsIn),
  }),
  plugins: {
    names: ["opencode-1", "opencode-2"],
    forVersion: (version) => (isVersion1(version) ? "opencode-1" : "opencode-2"),
  },
  headless: {
    promptFiles: [".opencode/{agent,agents,prompt,prompts}/*.{md,txt}"],
    runner: (version) => (isVersion1(version()) ? opencode1Headless : opencode2Headless),
  },
  agentVariable: AGENT_MARKER,
};
