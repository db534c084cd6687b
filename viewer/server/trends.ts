import { DAY_MS, isoDay } from "../../src/store/clock.ts";
import type { Evidence } from "../../src/store/evidence.ts";
import type { EvidenceIndex } from "../../src/store/evidence-index.ts";

export interface DayOfFailures {
  day: string;
  calls: number;
  /** Failures with an error that an earlier session had already hit, and the rest. */
  repeated: number;
  fresh: number;
}

const MAX_DAYS = 90;
const MAX_SESSIONS = 60;

const CALLS =
  "SELECT date(ts, ?) AS day, count(*) AS calls FROM lines WHERE ev = 'tool_result' GROUP BY day HAVING day NOT NULL ORDER BY day";
const FAILURES = `SELECT date(ts, ?) AS day, sum(sid != first) AS repeated, sum(sid = first) AS fresh FROM (
    SELECT ts, sid, first_value(sid) OVER (PARTITION BY fingerprint ORDER BY ts) AS first
    FROM lines WHERE fingerprint IS NOT NULL AND ev = 'tool_result'
  ) GROUP BY day`;

/** Every day up to the latest call, also those without a failure or a call. `zone` is the reader's minutes east of UTC. */
export function failuresByDay({ cache }: EvidenceIndex, zone: number): DayOfFailures[] {
  const calls = cache.all<Pick<DayOfFailures, "day" | "calls">>(CALLS, `${zone} minutes`);
  const failures = cache.all<Omit<DayOfFailures, "calls">>(FAILURES, `${zone} minutes`);
  const [first, last] = [calls[0], calls.at(-1)];
  if (!first || !last) return [];
  const end = Date.parse(last.day);
  const length = Math.min((end - Date.parse(first.day)) / DAY_MS + 1, MAX_DAYS);
  return Array.from({ length }, (_, n) => {
    const day = isoDay(end - (length - 1 - n) * DAY_MS);
    const isOfDay = (row: { day: string }): boolean => row.day === day;
    return { day, calls: 0, repeated: 0, fresh: 0, ...calls.find(isOfDay), ...failures.find(isOfDay) };
  });
}

/** How each of the latest sessions ended, oldest first. */
export function convergence(index: EvidenceIndex): Evidence[] {
  // The second condition is what lets SQLite use the partial index of lines that are not results.
  const latest = "SELECT max(n) FROM lines WHERE ev = 'session_convergence' AND ev != 'tool_result' GROUP BY sid";
  return index.select(`WHERE n IN (${latest}) ORDER BY ts DESC LIMIT ${MAX_SESSIONS}`).reverse();
}
