import { needsHardening, trackErrors } from "../errors/tracker.ts";
import { episodesOf } from "../lessons/episodes.ts";
import { lessonFor } from "./error-report.ts";
import type { ProjectStore } from "./project-store.ts";

/** An error that keeps coming back and has no lesson, with what its failed calls cost. */
export interface CostlyWall {
  fingerprint: string;
  message: string;
  sessions: number;
  calls: number;
  /** The time that those calls ran for. Only shell calls are timed. */
  ms: number;
  /** The project's root. */
  project: string;
}

/** Counts of what happened, and nothing estimated. */
export interface Report {
  calls: number;
  failures: number;
  /** Failures with an error that an earlier session had hit. */
  repeats: number;
  /** Rewrites that ran and got past their error, and stops that were not simply sent again. */
  prevented: number;
  hinted: number;
  /** Hints that were followed, and got the command past its error. */
  worked: number;
  /** Errors that no lesson answers, which `draft` would send. */
  episodes: number;
  /** The project that has most of them, if any has one. */
  mostEpisodes?: { project: string; episodes: number } | undefined;
  /** The costliest first. */
  walls: CostlyWall[];
}

const MAX_WALLS = 20;
/** For ranking alone: waiting this long counts as much as one more failed call. */
const MS_A_CALL = 10_000;

const TOTALS = `SELECT total(ev = 'tool_result') AS calls, total(ev = 'tool_result' AND fingerprint IS NOT NULL) AS failures,
  max(0, total(ev = 'call_stopped' OR (ev = 'call_rewritten' AND fields ->> 'result' IS NULL)) - total(ev = 'call_resent')) AS prevented,
  total(ev = 'hint_shown') AS hinted,
  total(ev = 'hint_outcome' AND fields ->> 'result' = 'worked') AS worked FROM lines WHERE ts >= ?`;
const FAILURES = `SELECT fingerprint, count(*) AS calls, count(DISTINCT sid) AS sessions, total(ms) AS ms, total(sid != first) AS repeats FROM (
    SELECT fingerprint, sid, ts, fields ->> 'ms' AS ms, first_value(sid) OVER (PARTITION BY fingerprint ORDER BY ts) AS first
    FROM lines WHERE fingerprint IS NOT NULL AND ev = 'tool_result'
  ) WHERE ts >= ? GROUP BY fingerprint`;

const costOf = ({ calls, ms }: Pick<CostlyWall, "calls" | "ms">): number => calls + ms / MS_A_CALL;
const costliestFirst = <T extends Pick<CostlyWall, "calls" | "ms">>(all: T[]): T[] =>
  all.toSorted((a, b) => costOf(b) - costOf(a));

/** What hardwon has seen and done in a project, as far as its evidence is kept. `since` is an ISO time. */
export function reportOf(store: ProjectStore, since = ""): Report {
  const { cache } = store.evidenceIndex;
  const { root } = store.project;
  const {
    calls = 0,
    failures = 0,
    prevented = 0,
    hinted = 0,
    worked = 0,
  } = cache.get<Partial<Report>>(TOTALS, since) ?? {};
  const classes = cache.all<Omit<CostlyWall, "message" | "project"> & { repeats: number }>(FAILURES, since);
  const recurring = new Map(
    trackErrors(store, root)
      .errors.filter(needsHardening)
      .map((error) => [error.fingerprint, error]),
  );
  const walls: CostlyWall[] = [];
  for (const { repeats: _, ...cost } of costliestFirst(classes)) {
    const error = walls.length < MAX_WALLS ? recurring.get(cost.fingerprint) : undefined;
    if (error && !lessonFor(store, error)) walls.push({ ...cost, message: error.message, project: root });
  }
  const repeats = classes.reduce((sum, one) => sum + one.repeats, 0);
  const episodes = episodesOf(store).length;
  const mostEpisodes = episodes > 0 ? { project: root, episodes } : undefined;
  return { calls, failures, repeats, prevented, hinted, worked, episodes, mostEpisodes, walls };
}

/** Several projects as one. */
export function joinReports(all: Report[]): Report {
  const sum = (key: Exclude<keyof Report, "walls" | "mostEpisodes">): number =>
    all.reduce((total, one) => total + one[key], 0);
  const walls = costliestFirst(all.flatMap((one) => one.walls)).slice(0, MAX_WALLS);
  return {
    calls: sum("calls"),
    failures: sum("failures"),
    repeats: sum("repeats"),
    prevented: sum("prevented"),
    hinted: sum("hinted"),
    worked: sum("worked"),
    episodes: sum("episodes"),
    mostEpisodes: all.toSorted((a, b) => b.episodes - a.episodes)[0]?.mostEpisodes,
    walls,
  };
}
