import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { runInThisContext } from "node:vm";
import { createElement, insert, setProp } from "@opentui/solid";
import { createSignal } from "solid-js";
import { bundled } from "../bundle/load.ts";
import type { TuiApi } from "../opencode-1/terminal.ts";
import type { TuiContext } from "../opencode-2/terminal.ts";
import type * as Terminals from "./terminals.ts";

// Only a file that opencode's own loader has read can import these.
const solid = { createElement, insert, setProp, createSignal };

/** The terminal UI's loader takes over every `require` of a file, and fails at it. Bun's bundle is one function, which can be called. */
function evaluate(bundle: string): typeof Terminals {
  const module = { exports: {} as typeof Terminals };
  const wrapper = runInThisContext(readFileSync(bundle, "utf8"), { filename: bundle });
  wrapper(module.exports, createRequire(bundle), module, bundle, dirname(bundle));
  return module.exports;
}

const load = async (): Promise<typeof Terminals> =>
  bundled("hosts/opencode/terminals.ts", evaluate) ?? (await import("./terminals.ts"));

/** The terminal UI's plugin, which no headless run loads: version 1 calls `tui`, and version 2 `setup`. */
export default {
  id: "hardwon",
  tui: async (api: TuiApi): Promise<void> => (await load()).opencode1Terminal(api, solid),
  setup: async (context: TuiContext): Promise<() => void> => (await load()).opencode2Terminal(context, solid),
};
