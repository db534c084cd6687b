import { isoTime } from "../store/clock.ts";
import type { Values } from "../store/logfmt.ts";
import type { Session } from "./session.ts";

export const TRACKED_SESSIONS = 6;

/** Notes the first recall that returned an open thread. True if this was it. */
export function noteFirstRecall(session: Session, at: number): boolean {
  if (session.tap) return false;
  session.tap = { turn: Math.max(session.turns, 1), at };
  return true;
}

/** How a root session has gone so far, or `undefined` if there is nothing new to say. Without such a recall, its fields are empty. */
export function rollUp(session: Session): Values | undefined {
  const { parent, turns, calls, failures, rederives, tap, started } = session;
  const state = [turns, calls, tap?.turn].join();
  if (parent || (calls === 0 && !tap) || session.rolledUp === state) return undefined;
  session.rolledUp = state;
  return {
    turns: Math.max(turns, 1),
    tap_at: tap ? isoTime(tap.at) : "",
    turns_to_tap: tap?.turn ?? "",
    ms_to_tap: tap ? Math.max(tap.at - started, 0) : "",
    re_derives: rederives,
    calls,
    failures,
  };
}
