import { startOf } from "../actions.ts";
import type { Bridge } from "../bridge.ts";
import type { Rules } from "./rules.ts";

interface Call {
  session: string;
  agent: string | undefined;
  id: string;
  tool: string;
  input: unknown;
  cwd: string;
}

/**
 * The hook before a tool runs, in both opencodes. A rewrite changes the call's input in place. A stop is the one error that
 * hardwon lets reach a host, since throwing is how a plugin refuses.
 */
export function beforeTool<Args extends unknown[]>(
  bridge: Bridge,
  rules: Rules,
  callOf: (...args: Args) => Call,
): (...args: Args) => Promise<void> {
  const start = bridge.hook("execute.before", async (...args: Args) => {
    const { session, agent, id, tool, input, cwd } = callOf(...args);
    const event = startOf(id, tool, input, cwd);
    const asTyped = event.action.kind === "shell" && (await rules.holdBack(session, agent, tool, event.action.command));
    const { rewrite, stop } = bridge.handle({ id: session }, { ...event, permits: () => !asTyped });
    if (rewrite) Object.assign(input as object, { command: rewrite });
    return stop;
  });
  return async (...args) => {
    const stop = await start(...args);
    if (stop) throw new Error(stop);
  };
}
