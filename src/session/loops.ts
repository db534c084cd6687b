import type { Reading } from "../read/reading.ts";
import { shortHash } from "../store/hash.ts";
import { alterationsOf } from "./alterations.ts";
import type { Session } from "./session.ts";

/** Counts how often one command has failed in one way, with nothing changed between. Looking around changes nothing. */
export function countRepeats(session: Session, result: Reading): void {
  const { failure, subject, dir = ".", kind, call, batch, gates } = result;
  const mark = failure && kind === "shell" ? shortHash(subject, dir, failure.fingerprint) : undefined;
  const earlier = session.repeat?.mark === mark ? session.repeat : undefined;
  // The calls of one reply were sent before the model had seen any of them fail.
  if (batch && earlier?.batch === batch) return;
  if (mark) session.repeat = { mark, call, batch, times: (earlier?.times ?? 0) + 1 };
  else if (gates.length > 0 || kind === "other" || alterationsOf(result, 0).length > 0) session.repeat = undefined;
}
