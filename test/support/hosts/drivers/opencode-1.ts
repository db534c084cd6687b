import { resolve } from "node:path";
import { LIMIT, PRICE } from "../model.ts";
import { type Driver, PROVIDER } from "./driver.ts";
import { binary, opencode, pluginList } from "./opencode.ts";

const SDK = { dependencies: { "@opencode-ai/plugin": "*" } };

export const opencode1: Driver = {
  ...opencode,
  command: () => ({ "opencode 1": binary("opencode") }),

  files: (setup) => ({
    ".config/opencode/opencode.json": {
      autoupdate: false,
      share: "disabled",
      lsp: false,
      formatter: false,
      // Snapshots run git several times a step.
      snapshot: false,
      enabled_providers: [PROVIDER],
      model: `${PROVIDER}/${setup.modelIds[0]}`,
      provider: {
        [PROVIDER]: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: setup.modelUrl, apiKey: "none" },
          models: Object.fromEntries(setup.modelIds.map((id) => [id, { limit: LIMIT, cost: PRICE }])),
        },
      },
      plugin: pluginList(setup),
      ...setup.config,
    },
    // opencode installs its plugin SDK into the config folder unless these three say that it is there.
    ".config/opencode/package.json": SDK,
    ".config/opencode/package-lock.json": { packages: { "": SDK } },
    ".config/opencode/node_modules/.package-lock.json": {},
  }),

  runArgs: ({ directory, model, resume, serverUrl }) => [
    ...["run", "--format", "json", "--model", model],
    ...(resume ? ["--session", resume] : ["--title", "test"]),
    ...(serverUrl ? ["--attach", serverUrl, "--dir", directory] : []),
  ],

  translate(call, directory) {
    if ("tool" in call) return call;
    if ("shell" in call) {
      const workdir = call.workdir && resolve(directory, call.workdir);
      return { tool: "bash", args: { command: call.shell, timeout: call.timeoutMs, workdir } };
    }
    if ("read" in call) return { tool: "read", args: { filePath: resolve(directory, call.read) } };
    if ("write" in call)
      return { tool: "write", args: { filePath: resolve(directory, call.write), content: call.content } };
    return {
      tool: "edit",
      args: { filePath: resolve(directory, call.edit), oldString: call.from, newString: call.to },
    };
  },
};

/** The oldest release that hardwon supports. Its Bun has no `node:sqlite`. */
export const opencodeOldest: Driver = {
  ...opencode1,
  command: () => ({ "the oldest opencode": binary("opencode-oldest/node_modules/opencode") }),
};
