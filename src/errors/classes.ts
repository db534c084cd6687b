import { DETECTOR_VERSION } from "../read/index.ts";
import { readSample, type Sample } from "../read/sample.ts";
import { DAY_MS, isoTime } from "../store/clock.ts";
import type { Evidence } from "../store/evidence.ts";
import type { EvidenceIndex } from "../store/evidence-index.ts";
import { classOf } from "./filing.ts";

/** All the failures that share a fingerprint, or that break one lint rule. */
export interface ErrorClass {
  fingerprint: string;
  /** The other fingerprints that its failures were recorded under: an earlier detector's, or those of a rule's findings. */
  aliases: string[];
  message: string;
  /** The file and line that the error names, if it names one. */
  source: string | undefined;
  /** Shared by a tool's formatting failures, which one lesson answers. */
  family: string | undefined;
  count: number;
  sessions: number;
  firstSeen: string;
  lastSeen: string;
}

type ClassRow = Omit<ErrorClass, "source" | "family" | "aliases"> &
  Record<"source" | "family" | "aliases", string | null>;

/** An error counts half as much for every 30 days that it has been quiet. */
const HALF_LIFE_MS = 30 * DAY_MS;

/** Sessions hit, weighed by recency. As a logarithm, so that the order does not depend on when it is asked for. */
const weightOf = ({ sessions, lastSeen }: ErrorClass): number =>
  Math.log2(sessions) + Date.parse(lastSeen) / HALF_LIFE_MS;

/** Where a project's errors are kept: the evidence describes them, and the tally counts them. */
export interface ErrorRecords {
  evidenceIndex: EvidenceIndex;
  strikes(error: string): { count: number; sessions: number; first?: string | undefined };
}

/** Every class in the evidence, the most pressing first. */
export function errorClasses(records: ErrorRecords): ErrorClass[] {
  const rows = records.evidenceIndex.cache.all<ClassRow>(
    `SELECT fingerprint, aliases, fields ->> 'output_summary' AS message, fields ->> 'source' AS source,
       fields ->> 'family' AS family, count, sessions, firstSeen, lastSeen
     FROM (
       SELECT count(*) AS count, count(DISTINCT sid) AS sessions, min(ts) AS firstSeen, max(ts) AS lastSeen, max(n) AS n,
         group_concat(DISTINCT nullif(recorded, fingerprint)) AS aliases
       FROM lines WHERE fingerprint IS NOT NULL GROUP BY fingerprint
     ) JOIN lines USING (n)`,
  );
  return rows
    .map((row) => {
      const { count, sessions, first } = records.strikes(row.fingerprint);
      // What a program logs passes no hook, so its lines are its only count.
      const tallied = first && count >= row.count && { count, sessions, firstSeen: first };
      const aliases = row.aliases?.split(",") ?? [];
      return { ...row, ...tallied, aliases, source: row.source ?? undefined, family: row.family ?? undefined };
    })
    .sort((a, b) => weightOf(b) - weightOf(a));
}

const SAMPLES = 3;

/** The latest failures of a class that kept their output, each from another session. */
export function samplesOf(index: EvidenceIndex, fingerprint: string): Evidence[] {
  const kept = "SELECT max(n) FROM lines WHERE fingerprint = ? AND fields ->> 'excerpt' IS NOT NULL GROUP BY sid";
  return index.select(`WHERE n IN (${kept}) ORDER BY ts DESC LIMIT ${SAMPLES}`, fingerprint);
}

/** The commits that were checked out when a class struck after a time. Null where that is not known. */
export function headsSince({ cache }: EvidenceIndex, fingerprint: string, time: string): (string | null)[] {
  const sql =
    "SELECT DISTINCT fields ->> 'head' AS head FROM lines WHERE fingerprint = ? AND ts > ? ORDER BY ts DESC LIMIT 50";
  return cache.all<{ head: string | null }>(sql, fingerprint, time).map(({ head }) => head);
}

export interface TrendSpan {
  from: string;
  count: number;
}

/** Tells how often a class struck in each of some equal spans, from the first kept failure of any class to the last. */
export function trendsOf({ cache }: EvidenceIndex, spans: number): (fingerprint: string) => TrendSpan[] {
  const sql = "SELECT min(ts) AS oldest, max(ts) AS newest FROM lines WHERE fingerprint IS NOT NULL";
  const { oldest, newest } = cache.get<Record<"oldest" | "newest", string | null>>(sql) ?? {};
  if (!oldest || !newest) return () => [];
  const first = Date.parse(oldest);
  const length = Math.max(Date.parse(newest) - first, DAY_MS) / spans;
  return (fingerprint) => {
    const rows = cache.all<{ span: number; count: number }>(
      `SELECT min(?, cast((round((julianday(ts) - julianday(0, 'unixepoch')) * 86400000) - ?) / ? AS INTEGER)) AS span, count(*) AS count
       FROM lines WHERE fingerprint = ? GROUP BY span`,
      ...[spans - 1, first, length, fingerprint],
    );
    return Array.from({ length: spans }, (_, span) => ({
      from: isoTime(first + span * length),
      count: rows.find((row) => row.span === span)?.count ?? 0,
    }));
  };
}

export type LedgerSample = Sample & { detector: number };

export function classOfSample(sample: Sample): string | undefined {
  const failure = readSample(sample);
  return failure && classOf(failure);
}

/** The least of a failure that still gives its class, since a ledger is committed for all to read. */
export function leastSample(line: Evidence, errorClass: string): LedgerSample | undefined {
  const command = String(line.cmd ?? "");
  const tools = command
    ? [undefined]
    : [line.component, line.tool, "read", "edit", "search"].filter(Boolean).map(String);
  const commands = [command.split(" ").slice(0, 3).join(" "), command || String(line.input ?? "")];
  const candidates = [line.output_summary, line.excerpt].flatMap((output) =>
    tools.flatMap((tool) =>
      commands.map((one) => ({ detector: DETECTOR_VERSION, tool, command: one, output: String(output ?? "") })),
    ),
  );
  return candidates.find((sample) => classOfSample(sample) === errorClass);
}
