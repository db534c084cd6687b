import { type Action, type SessionEvent, subjectOf } from "../read/call.ts";
import { markOf } from "../store/seen.ts";

export const callMark = (session: string, call: string, action: Action): number =>
  markOf(`live ${session} result ${call} ${subjectOf(action).slice(0, 500)}`);

/** Names an event that the plugin saw, in terms that the host's history also has. Start times differ between the two. */
export const liveMark = (session: string, event: SessionEvent): number =>
  event.type === "result"
    ? callMark(session, event.result.call, event.result.action)
    : markOf(`live ${session} ${event.type} `);
