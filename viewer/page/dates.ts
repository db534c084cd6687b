/** The reader's minutes east of UTC, by which the server tells one day from the next. */
export const ZONE = -new Date().getTimezoneOffset();

/** A day as `2026-01-31` is a date on the reader's calendar, where JavaScript would take it for midnight in UTC. */
const dateOf = (time: string): Date => new Date(time.includes("T") ? time : `${time}T00:00`);

export const shortDay = (time: string): string =>
  dateOf(time).toLocaleDateString("en-GB", { day: "numeric", month: "short" });

export const fullDay = (time: string): string => dateOf(time).toLocaleDateString("en-GB", { dateStyle: "medium" });

export const dayAndTime = (time: string): string =>
  dateOf(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export const period = (from: string, to: string): string =>
  new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" }).formatRange(dateOf(from), dateOf(to));

export const timeOfDay = (time: string): string => dateOf(time).toLocaleTimeString("en-GB");
