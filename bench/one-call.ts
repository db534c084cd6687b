/* Loads the plugin as opencode 1 does, and gives it one passing call: `bun one-call.ts ENTRY DIRECTORY`. */
import type { Hooks, Plugin, PluginInput } from "@opencode-ai/plugin";

const [entry = "", directory = ""] = process.argv.slice(2);
const call = { tool: "bash", sessionID: crypto.randomUUID(), callID: "call_1" };
const args = { command: "git status --short" };

const started = performance.now();
const { server }: { server: Plugin } = (await import(entry)).default;
const hooks: Hooks = await server({ directory, client: {} } as PluginInput);
await hooks["tool.execute.before"]?.(call, { args });
await hooks["tool.execute.after"]?.({ ...call, args }, { title: "", output: " M a.ts\n", metadata: { exit: 0 } });
await hooks.dispose?.();
console.log(performance.now() - started);
