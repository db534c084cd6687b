import { z } from "zod";
import type { Host } from "../host.ts";
import { pluginList } from "../setup/plugin-list.ts";
import { AGENT_MARKER } from "../signs-of-life.ts";
import { piHeadless } from "./headless.ts";
import { piHistory } from "./history.ts";
import { sessionFolders, settingsFile } from "./locations.ts";

const message = z.object({ type: z.literal("message"), message: z.object({}) });

export const pi: Host = {
  name: "pi",
  title: "pi",
  folder: ".pi",
  history: {
    paths: sessionFolders,
    readers: [piHistory],
    resembles: (value) => message.safeParse(value).success,
  },
  program: { command: "pi", offline: { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1" } },
  installer: {
    ...pluginList({ keys: ["packages"], configs: (scope) => [settingsFile(scope)], makesFolder: true }),
    advice: ({ root }) =>
      root
        ? [
            "pi reads a project's settings once you have trusted the project.",
            `In pi this works from the root only: start it in ${root}, or install with --global.`,
          ]
        : [],
  },
  plugins: { oldest: { pi: "0.99.1" } },
  headless: {
    promptFiles: [".pi/{SYSTEM,APPEND_SYSTEM}.md", ".pi/prompts/*.md"],
    login: "start `pi` and type /login",
    runner: () => piHeadless,
  },
  bundles: { entries: ["hosts/pi/plugin.ts"], on: "node" },
  agentVariable: [AGENT_MARKER, "PI_SESSION_ID"],
};
