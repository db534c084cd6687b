import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SERVER_EVENTS } from "../../src/hosts/claude-code/payload.ts";
import { ClaudeCodeHooks } from "../../src/hosts/claude-code/translation.ts";
import { Hooks } from "../../src/hosts/hooks/hooks.ts";
import { CHECKOUT } from "../support/sandbox.ts";

/** A payload as an `mcp_tool` hook sends it: only its event's fields, each as text. */
export function asSent(payload) {
  const fields = SERVER_EVENTS[payload.hook_event_name];
  const text = (value = "") => (typeof value === "string" ? value : JSON.stringify(value));
  return fields ? Object.fromEntries(fields.map((field) => [field, text(payload[field])])) : payload;
}

/** Recorded payloads, moved into a sandbox. */
export const trace = (name, { project, user }) =>
  readFileSync(join(CHECKOUT, "test/fixtures/hosts/claude-code", name), "utf8")
    .replaceAll("/home/dev/app", project)
    .replaceAll("/home/dev", user)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The plugin in this process, as a function from a payload to the hook's output. */
export function plugin(box, { oneShot = false } = {}) {
  const env = { HOME: box.user, CLAUDE_PROJECT_DIR: box.project };
  const hooks = new Hooks(
    { name: "claude-code", translation: (bridgeAt) => new ClaudeCodeHooks(bridgeAt, env) },
    { oneShot },
  );
  async function send(payload) {
    // A bridge finds its store when it is made.
    process.env.HARDWON_HOME = box.home;
    try {
      const output = await hooks.answer(asSent({ session_id: "s", cwd: box.project, ...payload }));
      return output.startsWith("{") ? JSON.parse(output) : output;
    } finally {
      delete process.env.HARDWON_HOME;
    }
  }
  return Object.assign(send, { [Symbol.dispose]: () => hooks.close() });
}
