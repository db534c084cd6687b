import type { SessionEvent } from "../read/call.ts";

interface Strand<Owner> {
  started: number;
  /** Called when the timeline reaches the strand's start. */
  open(): { owner: Owner; events: SessionEvent[] };
}

interface Cursor<Owner> {
  owner: Owner;
  /** Latest first, so that a used event is let go. */
  events: SessionEvent[];
}

const nextTime = ({ events }: Cursor<unknown>): number => events.at(-1)?.at ?? Number.NEGATIVE_INFINITY;

/**
 * Merges sessions, given in the order that they started, into one stream in time order. Only those that overlap are
 * in memory together. After a session's last event it is given once more, with none.
 */
export function* timeline<Owner>(
  strands: Strand<Owner>[],
): Generator<{ owner: Owner; event: SessionEvent | undefined }> {
  /** Soonest last. */
  const open: Cursor<Owner>[] = [];
  const insert = (cursor: Cursor<Owner>): void => {
    const before = open.findLastIndex((other) => nextTime(other) >= nextTime(cursor));
    open.splice(before + 1, 0, cursor);
  };
  for (let next = 0; next < strands.length || open.length > 0; ) {
    const [strand, soonest] = [strands[next], open.at(-1)];
    if (strand && (!soonest || strand.started <= nextTime(soonest))) {
      const { owner, events } = strand.open();
      insert({ owner, events: events.toReversed() });
      next++;
    } else if (soonest) {
      open.pop();
      const event = soonest.events.pop();
      if (event) insert(soonest);
      yield { owner: soonest.owner, event };
    }
  }
}
