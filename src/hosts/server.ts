import type { Hooks, PluginInput } from "@opencode-ai/plugin";
import { opencode1 } from "./opencode-1/plugin.ts";

/** The plugin, as opencode loads it. */
export default {
  id: "hardwon",
  server: async (input: PluginInput, options?: unknown): Promise<Hooks> => opencode1(input, options),
};
