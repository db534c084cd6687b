import type { Hooks, PluginInput } from "@opencode-ai/plugin";
import { bundled } from "../bundle/load.ts";
import { isOff } from "../off.ts";
import type { PluginContext } from "../opencode-2/api.ts";
import type * as Plugins from "./plugins.ts";

const plugins = bundled<typeof Plugins>("hosts/opencode/plugins.ts") ?? (await import("./plugins.ts"));

/** The plugin as both opencodes load it: version 1 calls `server`, and version 2 `setup`. */
export default {
  id: "hardwon",
  server: async (input: PluginInput, options?: unknown): Promise<Hooks> =>
    isOff() ? {} : plugins.opencode1(input, options),
  // Version 1 may call this too, with a context that has no tools and no sessions.
  setup: async (context: Partial<PluginContext>): Promise<(() => void) | undefined> =>
    context.tool && context.session && !isOff() ? plugins.opencode2(context as PluginContext) : undefined,
};
