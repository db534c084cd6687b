import type { Evidence } from "../../src/store/evidence.ts";
import type { EvidenceIndex } from "../../src/store/evidence-index.ts";

export interface SessionSummary {
  id: string;
  started: string;
  ended: string;
  calls: number;
  failures: number;
  fixes: number;
  hints: number;
  compactions: number;
}

/** The failed call that a line shows as fixed: the first that it refers to. A search that missed has no fingerprint, and is no failure. */
const REFS = "coalesce(fields ->> 'evidence_refs', fields ->> 'evidence_chain') || ','";
const FIXED = `iif(ev IN ('t1_evidence', 't4_learning') AND fields ->> 'fingerprint' IS NOT NULL, substr(${REFS}, 1, instr(${REFS}, ',')), NULL)`;

const SUMMARY = `sid AS id, min(ts) AS started, max(ts) AS ended, sum(ev = 'tool_result') AS calls,
  count(fingerprint) AS failures, min(count(DISTINCT ${FIXED}), count(fingerprint)) AS fixes,
  sum(ev = 'hint_shown') AS hints, sum(ev = 't2_compaction') AS compactions`;

/** The sessions in the evidence, the latest first. */
export function listSessions(
  { cache }: EvidenceIndex,
  limit: number,
  offset: number,
): { total: number; items: SessionSummary[] } {
  const page = "SELECT sid FROM lines WHERE sid != '' GROUP BY sid ORDER BY max(ts) DESC LIMIT ? OFFSET ?";
  return {
    total: cache.get<{ n: number }>("SELECT count(DISTINCT sid) AS n FROM lines WHERE sid != ''")?.n ?? 0,
    items: cache.all(
      `SELECT ${SUMMARY} FROM lines WHERE sid IN (${page}) GROUP BY sid ORDER BY ended DESC`,
      limit,
      offset,
    ),
  };
}

/** A call or another event of a session, with the lines that it gave rise to. */
export interface TimelineEntry {
  line: Evidence;
  notes: Evidence[];
}

/** Lines that stand by themselves, rather than saying more about the call before them. */
const IS_ENTRY = "(ev = 'tool_result' OR fields ->> 'call' IS NULL)";
const MAX_GATE_MARKS = 300;

export interface Timeline {
  summary: SessionSummary | undefined;
  /** The latest verdicts of the whole session, whichever page `items` is. */
  gates: Evidence[];
  total: number;
  items: TimelineEntry[];
}

export function sessionTimeline(index: EvidenceIndex, id: string, limit: number, offset: number): Timeline {
  const { cache } = index;
  const starts = cache
    .all<{ n: number }>(`SELECT n FROM lines WHERE sid = ? AND ${IS_ENTRY} ORDER BY n`, id)
    .map(({ n }) => n);
  const range = [starts[offset] ?? Number.MAX_SAFE_INTEGER, starts[offset + limit] ?? Number.MAX_SAFE_INTEGER];
  const items: TimelineEntry[] = [];
  for (const line of index.select("WHERE sid = ? AND n >= ? AND n < ? ORDER BY n", id, ...range)) {
    if (line.ev === "tool_result" || line.call === undefined) items.push({ line, notes: [] });
    else items.at(-1)?.notes.push(line);
  }
  const gates = index
    .select(`WHERE sid = ? AND ev = 'gate_check' ORDER BY n DESC LIMIT ${MAX_GATE_MARKS}`, id)
    .reverse();
  const summary = cache.get<SessionSummary>(`SELECT ${SUMMARY} FROM lines WHERE sid = ? GROUP BY sid`, id);
  return { summary, gates, total: starts.length, items };
}

export interface DayOfFailures {
  day: string;
  /** Failures with an error that an earlier session had already hit, and the rest. */
  repeated: number;
  fresh: number;
}

const CHART_POINTS = 60;

/** How failures and convergence have gone lately, oldest first. */
export function trends(index: EvidenceIndex): { failures: DayOfFailures[]; convergence: Evidence[] } {
  const failures = index.cache.all<DayOfFailures>(
    `SELECT substr(ts, 1, 10) AS day, sum(sid != first) AS repeated, sum(sid = first) AS fresh FROM (
       SELECT ts, sid, first_value(sid) OVER (PARTITION BY fingerprint ORDER BY ts) AS first
       FROM lines WHERE fingerprint IS NOT NULL
     ) GROUP BY day ORDER BY day DESC LIMIT ${CHART_POINTS}`,
  );
  // The second condition is what lets SQLite use the partial index of lines that are not results.
  const latest = "SELECT max(n) FROM lines WHERE ev = 'session_convergence' AND ev != 'tool_result' GROUP BY sid";
  const convergence = index.select(`WHERE n IN (${latest}) ORDER BY ts DESC LIMIT ${CHART_POINTS}`);
  return { failures: failures.reverse(), convergence: convergence.reverse() };
}
