import { join, resolve } from "node:path";

/** An MCP server, one hook, or the child of Claude Code's hooks module. */
export type Mode = "serve" | "hook" | "pipe";

export const SERVER_NAME = "hardwon";
/** The tool that `mcp_tool` hooks call. It is not listed, so no model is offered it. */
export const HOOK_TOOL = "hook";
/** The hosts would wait ten minutes for a hook that hangs. */
const HOOK_TIMEOUT_S = 10;

const ROOT = resolve(import.meta.dirname, "../../..");

/**
 * How a host starts this copy: as `bin/hardwon.cjs` would, but without Node in front. The paths are absolute and lead into
 * the package, so a host's copy of them needs no PATH and runs the new code after an upgrade.
 */
export const launchFile = (file: string, ...args: string[]): { command: string; args: string[] } => ({
  command: process.execPath,
  args: [`--config=${join(ROOT, "bin", "bunfig.toml")}`, join(ROOT, "src", "hosts", file), ...args],
});

export const launch = (host: string, mode: Mode): ReturnType<typeof launchFile> =>
  launchFile("hooks/main.ts", host, mode);

/** A hook that starts a process, for an event that cannot reach the server. With `args` it needs no shell. */
export const commandHook = (start: ReturnType<typeof launchFile>): object => ({
  type: "command",
  ...start,
  timeout: HOOK_TIMEOUT_S,
});

/** A hook that sends the server these fields of its payload, under their own names. */
export const serverHook = (server: string, fields: string[]): object => ({
  type: "mcp_tool",
  server,
  tool: HOOK_TOOL,
  input: Object.fromEntries(fields.map((field) => [field, `\${${field}}`])),
  timeout: HOOK_TIMEOUT_S,
});

/** The content of a `hooks.json` with the hooks of each event, which a matcher limits to some tools. */
export const hooksFile = (hooks: Record<string, object>, matchers: Record<string, string> = {}): object => ({
  hooks: Object.fromEntries(
    Object.entries(hooks).map(([event, hook]) => [event, [{ matcher: matchers[event], hooks: [hook].flat() }]]),
  ),
});
