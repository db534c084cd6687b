import type { Hooks, PluginInput } from "@opencode-ai/plugin";
import { opencode1 } from "../opencode-1/plugin.ts";
import type { PluginContext } from "../opencode-2/api.ts";
import { opencode2 } from "../opencode-2/plugin.ts";

/** The plugin as both opencodes load it: version 1 calls `server`, and version 2 `setup`. */
export default {
  id: "hardwon",
  server: async (input: PluginInput, options?: unknown): Promise<Hooks> => opencode1(input, options),
  // Version 1 may call this too, with a context that has no tools and no sessions.
  setup: async (context: Partial<PluginContext>): Promise<(() => void) | undefined> =>
    context.tool && context.session ? opencode2(context as PluginContext) : undefined,
};
