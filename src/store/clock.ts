import { customAlphabet } from "nanoid";

/** The only sources of time and chance. They are passed in, so that a replay gives the same bytes. */
export interface Clock {
  now(): number;
  id(): string;
}

export const DAY_MS = 86_400_000;

/** Ids hold no dash, which would read as a flag, and no letters that look like digits. */
export const systemClock: Clock = { now: () => Date.now(), id: customAlphabet("23456789abcdefghjkmnpqrstuvwxyz", 10) };

export const isoTime = (time: number): string => new Date(time).toISOString();
export const isoDay = (time: number): string => isoTime(time).slice(0, 10);
