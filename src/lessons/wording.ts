/* What the terminal and the viewer both say about a lesson. The page bundles this file, so it imports no code that needs Node. */
import type { Counters } from "../memory/tally.ts";
import { count } from "../prompt/words.ts";
import type { TriedPack } from "./packs/trial.ts";
import type { Reviewed } from "./queue/review.ts";

export const timesInSessions = (struck: { count: number; sessions: number }): string =>
  `${count(struck.count, "time")} in ${count(struck.sessions, "session")}`;

export const hintRecord = ({ shown, worked, failed, ignored }: Counters): string =>
  `Shown ${count(shown, "time")}: ${worked} worked, ${failed} failed, ${ignored} ignored`;

export const wouldHaveTouched = (calls: number, passed: number): string =>
  `In this project's history it would have touched ${count(calls, "call")}${passed > 0 ? `, of which ${passed} passed as typed` : ""}`;

export const cautionsOf = ({ warnings, note }: Pick<Reviewed, "warnings" | "note">): string[] =>
  [...warnings.map((warning) => `the fix ${warning}`), ...(note ? [note] : [])].map((caution) => `! ${caution}`);

/** The failure that a lesson was drafted from, and its fix. A part that is not known has no text. */
export const evidenceOf = ({ lesson }: Reviewed): [heading: string, text: string | undefined][] => [
  ["What failed", lesson?.excerpt && `$ ${lesson.command}\n${lesson.excerpt}`],
  ["What was edited", lesson?.patch],
  ["What worked", lesson?.worked && `$ ${lesson.worked}\n${lesson.pass ?? ""}`.trimEnd()],
];

/** `exceptions` counts the lessons that are switched the other way, if there are any. */
export function packState({ enabled, rewrites, lessons }: TriedPack): { state: string; exceptions: string } {
  const others = lessons.filter(({ how }) => (how === "off") === enabled).length;
  return {
    state: enabled ? (rewrites ? "on, with rewrites" : "on") : "off",
    exceptions: others > 0 ? `${others} ${enabled ? "off" : "on"}` : "",
  };
}

export const packsWouldAnswer = (packs: TriedPack[], failures: number): string =>
  `The packs would have answered ${packs.reduce((sum, { answers }) => sum + answers, 0)} of this project's ${count(failures, "recent failure")}.`;
