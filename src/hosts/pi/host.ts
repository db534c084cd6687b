import { join } from "node:path";
import { z } from "zod";
import { type Env, userHome } from "../../store/home.ts";
import type { Host } from "../host.ts";
import { pluginList } from "../setup/plugin-list.ts";
import { AGENT_MARKER } from "../signs-of-life.ts";
import { piHeadless } from "./headless.ts";
import { piHistory } from "./history.ts";

const piHome = (env: Env): string => env.PI_CODING_AGENT_DIR || join(userHome(env), ".pi", "agent");
const message = z.object({ type: z.literal("message"), message: z.object({}) });

export const pi: Host = {
  name: "pi",
  title: "pi",
  folder: ".pi",
  history: {
    paths: (env) => [join(piHome(env), "sessions")],
    readers: [piHistory],
    resembles: (value) => message.safeParse(value).success,
  },
  program: { command: "pi", offline: { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1" } },
  installer: {
    ...pluginList({
      keys: ["packages"],
      configs: ({ env, root }) => [join(root ? join(root, ".pi") : piHome(env), "settings.json")],
      madeFolder: ".pi",
    }),
    advice: ({ root }) => (root ? ["pi reads a project's settings once you have trusted the project."] : []),
  },
  plugins: { names: ["pi"], forVersion: () => "pi" },
  headless: { promptFiles: [".pi/{SYSTEM,APPEND_SYSTEM}.md", ".pi/prompts/*.md"], runner: () => piHeadless },
  agentVariable: AGENT_MARKER,
};
