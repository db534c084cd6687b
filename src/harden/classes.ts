import { DAY_MS } from "../store/clock.ts";
import type { EvidenceIndex } from "../store/evidence-index.ts";

/** All the failures that share a fingerprint. */
export interface ErrorClass {
  fingerprint: string;
  message: string;
  /** The file and line that the error names, if it names one. */
  source: string | undefined;
  fault: string;
  count: number;
  sessions: number;
  firstSeen: string;
  lastSeen: string;
}

/** An error counts half as much for every 30 days that it has been quiet. */
const HALF_LIFE_MS = 30 * DAY_MS;

/** Sessions hit, weighed by recency. The order of two errors does not depend on when it is asked for. */
const weightOf = ({ sessions, lastSeen }: ErrorClass): number =>
  Math.log2(sessions) + Date.parse(lastSeen) / HALF_LIFE_MS;

/** Every class in the evidence, the most pressing first. */
export function errorClasses(index: EvidenceIndex): ErrorClass[] {
  index.cache.sync();
  const rows = index.cache.all<Omit<ErrorClass, "source"> & { source: string | null }>(
    `SELECT fingerprint, fields ->> 'output_summary' AS message, fields ->> 'source' AS source, fields ->> 'fault' AS fault,
       count, sessions, firstSeen, lastSeen
     FROM (
       SELECT count(*) AS count, count(DISTINCT sid) AS sessions, min(ts) AS firstSeen, max(ts) AS lastSeen, max(n) AS n
       FROM lines WHERE fingerprint IS NOT NULL GROUP BY fingerprint
     ) JOIN lines USING (n)`,
  );
  return rows.map((row) => ({ ...row, source: row.source ?? undefined })).sort((a, b) => weightOf(b) - weightOf(a));
}
