import { useEffect, useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import { navigate, withQuery } from "./router.tsx";

/** Longer than the gap between the repeats of a held key. */
const SETTLE_MS = 90;
/** Longer than a bouncing key or a double tap, and shorter than reading a line. */
const REST_MS = 400;
const PAUSE_MS = 150;

const useRedraw = (): (() => void) => {
  const [, bump] = useReducer<number, void>((n) => n + 1, 0);
  return bump;
};

/** A text as it stood when its typing last paused. */
export function usePaused(text: string): string {
  const [paused, setPaused] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setPaused(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return paused;
}

interface Cursor<Item> {
  current: Item | undefined;
  /** The id that it has stayed on for a moment. Only that is worth a request, or a place in the address. */
  settled: string | undefined;
  point(item: Item | undefined): void;
  move(by: number): void;
}

/** Follows an item and not a position, so that one that arrives never takes its place. The address gives only its start. */
export function useCursor<Item extends { id: string }>(items: Item[], start: string | undefined): Cursor<Item> {
  const redraw = useRedraw();
  const at = useRef({ id: start, place: 0 }).current;
  const found = items.findIndex(({ id }) => id === at.id);
  at.place = found === -1 ? Math.max(Math.min(at.place, items.length - 1), 0) : found;
  const current = items[at.place];
  at.id = current?.id;

  const [settled, setSettled] = useState(at.id);
  useLayoutEffect(() => {
    const timer = setTimeout(() => {
      setSettled(at.id);
      navigate(withQuery({ id: at.id }), { replace: true });
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [at.id]);

  const point = (item: Item | undefined): void => {
    at.id = item?.id ?? at.id;
    redraw();
  };
  return { current, settled, point, move: (by) => point(items[at.place + by]) };
}

/**
 * Whether what a decision would apply to has only just changed by itself, so that nobody can have read it.
 * `wake` goes with a change that the user makes on purpose.
 */
export function useReadingPause(subject: string): { isResting: boolean; previous: string; wake(): void } {
  const redraw = useRedraw();
  const rest = useRef({ subject, previous: subject, isResting: false, isMeant: false }).current;
  rest.isResting = !rest.isMeant && (rest.isResting || subject !== rest.subject);
  if (subject !== rest.subject) rest.previous = rest.subject;
  Object.assign(rest, { subject, isMeant: false });
  useEffect(() => {
    if (!rest.isResting) return;
    const timer = setTimeout(() => {
      if (rest.subject === subject) rest.isResting = false;
      redraw();
    }, REST_MS);
    return () => clearTimeout(timer);
  }, [subject]);
  const wake = (): void => {
    rest.isMeant = true;
    redraw();
  };
  return { isResting: rest.isResting, previous: rest.previous, wake };
}
