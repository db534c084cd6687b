import { startOf } from "../actions.ts";
import type { Bridge } from "../bridge.ts";
import { permits, type SessionRules } from "./rules.ts";

interface StartingCall {
  sessionID: string;
  agent?: string | undefined;
  id: string;
  tool: string;
  input: unknown;
}

/**
 * The hook before a tool runs, in both opencodes. A rewrite changes the call's input in place. A stop is the one error that
 * hardwon lets reach a host, since throwing is how a plugin refuses.
 */
export function beforeTool<Args extends unknown[]>(
  bridge: Bridge,
  rules: SessionRules,
  cwd: string,
  callOf: (...args: Args) => StartingCall,
  onRewrite?: (id: string) => void,
): (...args: Args) => Promise<void> {
  const start = bridge.hook("execute.before", async (...args: Args) => {
    const { sessionID: session, agent, id, tool, input } = callOf(...args);
    const event = startOf(id, tool, input, cwd);
    const typed = event.action.kind === "shell" ? event.action.command : "";
    const known = typed ? await rules.of(session, agent, tool) : undefined;
    const { rewrite, stop } = bridge.handle(
      { id: session },
      { ...event, permits: (to) => known !== undefined && permits(known, typed, to) },
    );
    if (rewrite) {
      Object.assign(input as object, { command: rewrite });
      onRewrite?.(id);
    }
    return stop;
  });
  return async (...args) => {
    const stop = await start(...args);
    if (stop) throw new Error(stop);
  };
}
