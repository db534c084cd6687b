import { needsHardening, trackErrors } from "../../errors/tracker.ts";
import { LOOKED_AT } from "../../lessons/trial/recorded.ts";
import type { Facts } from "../../match/facts.ts";
import { lessonFor } from "../error-report.ts";
import type { ProjectStore } from "../project-store.ts";
import { type Cost, type CostlyWall, OUTLOOKS, type Report } from "./model.ts";
import { usesOf } from "./records.ts";
import { byCall, type Group, groupOf, hindsightIn, type Replayed, replay } from "./replay.ts";
import { bestStep } from "./steps.ts";
import { gainOf, outlookOf } from "./verdict.ts";

const MAX_WALLS = 20;
/** For ranking alone: waiting this long counts as much as one more failed call. */
const MS_A_CALL = 10_000;

/** The time of a call includes the wait for a person to allow it, which can be hours. */
const LONGEST_MS = 120_000;

const TOTALS = `SELECT total(ev = 'tool_result') AS calls, total(ev = 'tool_result' AND fingerprint IS NOT NULL) AS failures,
  max(0, total(ev = 'call_stopped' OR (ev = 'call_rewritten' AND fields ->> 'result' IS NULL)) - total(ev = 'call_resent')) AS prevented,
  total(ev = 'hint_shown') AS hinted,
  total(ev = 'hint_outcome' AND fields ->> 'result' = 'worked') AS worked FROM lines WHERE ts >= ?`;
const FAILURES = `SELECT fingerprint, count(*) AS calls, count(DISTINCT sid) AS sessions, total(ms) AS ms,
    total(sid != first AND ev = 'tool_result') AS repeats FROM (
    SELECT fingerprint, ev, sid, ts, fields ->> 'ms' AS ms, first_value(sid) OVER (PARTITION BY fingerprint ORDER BY ts) AS first
    FROM lines WHERE fingerprint IS NOT NULL AND ev IN ('tool_result', 'command_failed')
  ) WHERE ts >= ? GROUP BY fingerprint`;
/** The calls since the last failure that is too old to be replayed. */
const REPLAYED = `lines WHERE ev = 'tool_result' AND ts >= ? AND n > coalesce((SELECT n FROM lines
  WHERE fingerprint IS NOT NULL AND ev IN ('tool_result', 'command_failed') ORDER BY n DESC LIMIT 1 OFFSET ${LOOKED_AT}), 0)`;

type Counted = Pick<CostlyWall, "fingerprint" | "calls" | "sessions" | "ms"> & { repeats: number };

const weightOf = ({ calls, ms }: CostlyWall): number => calls + ms / MS_A_CALL;
const costliestFirst = (all: CostlyWall[]): CostlyWall[] =>
  all.toSorted((a, b) => Number(b.needsLesson) - Number(a.needsLesson) || weightOf(b) - weightOf(a));

function wallsOf(store: ProjectStore, classes: Counted[], failures: Replayed[]): CostlyWall[] {
  const { root: project } = store.project;
  const recurring = new Map(
    trackErrors(store, project)
      .errors.filter(needsHardening)
      .map((error) => [error.fingerprint, error]),
  );
  const replayed = Map.groupBy(failures, ({ line }) => line.fingerprint);
  const candidates = classes.flatMap(({ repeats: _, ...cost }) => {
    const [error, [latest] = []] = [recurring.get(cost.fingerprint), replayed.get(cost.fingerprint)];
    const needsLesson = latest?.kind === "wall" && latest.answers.length === 0;
    // No lesson mends an edit that did not apply.
    return error && latest?.kind !== "edit" ? { ...cost, message: error.message, needsLesson, project } : [];
  });
  const walls: CostlyWall[] = [];
  for (const wall of costliestFirst(candidates)) {
    const error = walls.length < MAX_WALLS ? recurring.get(wall.fingerprint) : undefined;
    if (error && !lessonFor(store, error)) walls.push(wall);
  }
  return walls;
}

function costOf(failed: Replayed[], of: number): Cost {
  const { wall = [], everyday = [], edit = [] } = Object.groupBy(failed, ({ kind }) => kind);
  const ms = wall.reduce((sum, { line }) => sum + Math.min(Number(line.ms ?? 0), LONGEST_MS), 0);
  const open = wall.filter(({ recurs, answers }) => recurs && answers.length === 0).length;
  return { of, walls: wall.length, ms, open, everyday: everyday.length, edits: edit.length };
}

/** What hardwon has seen and done in a project, as far as its evidence is kept. `facts` are today's, and `since` is an ISO time. */
export function reportOf(store: ProjectStore, facts: Facts, since = ""): Report {
  const { cache } = store.evidenceIndex;
  const {
    calls = 0,
    failures = 0,
    prevented = 0,
    hinted = 0,
    worked = 0,
  } = cache.get<Partial<Report>>(TOTALS, since) ?? {};
  const classes = cache.all<Counted>(FAILURES, since);
  const repeats = classes.reduce((sum, one) => sum + one.repeats, 0);
  const replayed = store.atOnce(() => replay(store, facts, since));
  const failed = byCall(replayed);
  const cost = costOf(failed, cache.count(REPLAYED, since));
  const savedBy = (group: Group): number => failed.filter((call) => groupOf(call) === group).length;
  const saved = { active: savedBy("active"), waiting: savedBy("waiting"), packs: savedBy("packs") };
  const hindsight = hindsightIn(failed).length;
  const outlook = outlookOf({ cost, saved, hindsight, prevented });
  return {
    ...{ calls, failures, repeats, prevented, hinted, worked, cost, saved, hindsight, outlook },
    walls: wallsOf(store, classes, replayed),
    step: outlook === "little" ? undefined : bestStep(store, failed, cost.open),
    lessons: usesOf(store, replayed, since),
  };
}

/** Orders projects by what there is to gain. */
export const mostToGain = (a: Report, b: Report): number =>
  OUTLOOKS.indexOf(a.outlook) - OUTLOOKS.indexOf(b.outlook) ||
  (b.step?.worth ?? 0) - (a.step?.worth ?? 0) ||
  gainOf(b) - gainOf(a);

const sums = <Key extends string>(all: Record<NoInfer<Key>, number>[], ...keys: Key[]): Record<Key, number> =>
  Object.fromEntries(keys.map((key) => [key, all.reduce((total, one) => total + one[key], 0)])) as Record<Key, number>;

/** Several projects as one. The outlook and the step are those of the one with most to gain. */
export function joinReports(all: Report[]): Report {
  const ranked = all.filter(({ calls }) => calls > 0).sort(mostToGain);
  const [costs, saved] = [all.map((one) => one.cost), all.map((one) => one.saved)];
  return {
    ...sums(all, "calls", "failures", "repeats", "prevented", "hinted", "worked", "hindsight"),
    walls: costliestFirst(all.flatMap((one) => one.walls)).slice(0, MAX_WALLS),
    cost: sums(costs, "of", "walls", "ms", "open", "everyday", "edits"),
    saved: sums(saved, "active", "waiting", "packs"),
    outlook: ranked[0]?.outlook ?? "early",
    step: ranked[0]?.step,
    lessons: all.flatMap((one) => one.lessons),
  };
}
