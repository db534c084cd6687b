import { join, resolve } from "node:path";

export type Mode = "serve" | "hook";

export const SERVER_NAME = "hardwon";
/** The tool that `mcp_tool` hooks call. It is not listed, so no model is offered it. */
export const HOOK_TOOL = "hook";
/** The hosts would wait ten minutes for a hook that hangs. */
export const HOOK_TIMEOUT_S = 10;

const ROOT = resolve(import.meta.dirname, "../../..");

/**
 * How a host starts this copy: as `bin/hardwon.cjs` would, but without Node in front. The paths are absolute and lead into
 * the package, so a host's copy of them needs no PATH and runs the new code after an upgrade.
 */
export const launch = (host: string, mode: Mode): { command: string; args: string[] } => ({
  command: process.execPath,
  args: [`--config=${join(ROOT, "bin", "bunfig.toml")}`, join(ROOT, "src", "hosts", "hooks", "main.ts"), host, mode],
});

/** A hook that starts a process, for an event that cannot reach the server. */
export function commandHook(host: string): object {
  const { command, args } = launch(host, "hook");
  const words = [command, ...args].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  return { type: "command", command: words.join(" "), timeout: HOOK_TIMEOUT_S };
}

/** A hook that sends the server these fields of its payload, under their own names. */
export const serverHook = (server: string, fields: string[]): object => ({
  type: "mcp_tool",
  server,
  tool: HOOK_TOOL,
  input: Object.fromEntries(fields.map((field) => [field, `\${${field}}`])),
  timeout: HOOK_TIMEOUT_S,
});

/** The content of a `hooks.json` with one hook for each event, which a matcher limits to some tools. */
export const hooksFile = (hooks: Record<string, object>, matchers: Record<string, string> = {}): object => ({
  hooks: Object.fromEntries(
    Object.entries(hooks).map(([event, hook]) => [event, [{ matcher: matchers[event], hooks: [hook] }]]),
  ),
});
