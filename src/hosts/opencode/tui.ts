import { createElement, insert, setProp } from "@opentui/solid";
import { createSignal } from "solid-js";
import { bundled } from "../bundle/load.ts";
import type { TuiApi } from "../opencode-1/terminal.ts";
import type { TuiContext } from "../opencode-2/terminal.ts";
import type * as Terminals from "./terminals.ts";

// Only a file that opencode's own loader has read can import these.
const solid = { createElement, insert, setProp, createSignal };

const load = async (): Promise<typeof Terminals> =>
  bundled<typeof Terminals>("hosts/opencode/terminals.ts") ?? (await import("./terminals.ts"));

/** The terminal UI's plugin, which no headless run loads: version 1 calls `tui`, and version 2 `setup`. */
export default {
  id: "hardwon",
  tui: async (api: TuiApi): Promise<void> => (await load()).opencode1Terminal(api, solid),
  setup: async (context: TuiContext): Promise<() => void> => (await load()).opencode2Terminal(context, solid),
};
