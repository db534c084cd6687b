import { LIMIT, PRICE } from "../model.ts";
import { type Driver, PROVIDER } from "./driver.ts";
import { binary, opencode, pluginList } from "./opencode.ts";

export const opencode2: Driver = {
  ...opencode,
  command: () => ({ "opencode 2": binary("@opencode/cli") }),
  // Its server always wants a password, and the client reads the same variable.
  env: { ...opencode.env, OPENCODE_PASSWORD: crypto.randomUUID() },

  files: (setup) => ({
    ".config/opencode/opencode.json": {
      update: "disable",
      share: "disabled",
      // Snapshots run git several times a step.
      snapshots: false,
      model: `${PROVIDER}/${setup.modelIds[0]}`,
      providers: {
        [PROVIDER]: {
          package: "aisdk:@ai-sdk/openai-compatible",
          settings: { baseURL: setup.modelUrl, apiKey: "none" },
          models: Object.fromEntries(setup.modelIds.map((id) => [id, { limit: LIMIT, cost: PRICE }])),
        },
      },
      plugin: pluginList(setup),
      ...setup.config,
      // The built-in providers probe local ports for model servers, so no test may bring them back.
      plugins: ["-opencode.provider.*", "-opencode.websearch.*", "-opencode.wellknown"],
    },
  }),

  runArgs: ({ model, resume, serverUrl }) => [
    ...["run", "--format", "json", "--model", model],
    ...(resume ? ["--session", resume] : ["--title", "test"]),
    ...(serverUrl ? ["--server", serverUrl] : ["--standalone"]),
  ],

  translate(call) {
    if ("tool" in call) return call;
    if ("shell" in call) {
      const { shell: command, timeoutMs: timeout, workdir, background } = call;
      return { tool: "shell", args: { command, timeout, workdir, background } };
    }
    if ("read" in call) return { tool: "read", args: { path: call.read } };
    if ("write" in call) return { tool: "write", args: { path: call.write, content: call.content } };
    return { tool: "edit", args: { path: call.edit, oldString: call.from, newString: call.to } };
  },
};
