import { join } from "node:path";
import type { FailedCall } from "../../match/call.ts";
import { stated } from "../../match/facts.ts";
import { matchOne } from "../../match/match.ts";
import { lessonOf } from "../../memory/lesson.ts";
import { blamedStep } from "../../read/blamed.ts";
import { shapeOf } from "../../read/errors/about.ts";
import { isInspection } from "../../read/index.ts";
import { programOf } from "../../shell/steps.ts";
import type { Evidence } from "../../store/evidence.ts";
import { JsonFolder } from "../../store/json-folder.ts";
import { lookUpFor, matchesAmong, packHintsFor } from "../deliver/deliver.ts";
import type { LessonStore } from "../store.ts";
import { leftErrorBehind, retryAmong } from "../trial/fix-ran.ts";
import { askOnce, callsAfter, failuresIn } from "../trial/recorded.ts";

/** One time that an error struck, and what the agent did next. */
export interface Strike {
  line: Evidence;
  call: FailedCall;
  after: Evidence[];
  /** The calls that are left out after the first `KEPT_START`. */
  leftOut: number;
  isMended: boolean;
}

/** An error that no lesson answers. */
export interface Episode {
  key: string;
  /** Changes with new evidence. */
  mark: string;
  times: number;
  sessions: number;
  shown: Strike[];
}

type Failed = Pick<Strike, "line" | "call">;

const FOLLOWING = 7;
export const KEPT_START = 3;
const SESSIONS = { tried: 8, shown: 3 };
/** As far as a fix is looked for. Reads and searches of the host's own tools are passed over. */
const LOOKED_AHEAD = 20;
/** For ranking alone: waiting this long counts as much as one more failed call. */
const MS_A_CALL = 30_000;

const sentIn = ({ project }: LessonStore): JsonFolder<string> => new JsonFolder(join(project.folder, "sent"));

/** A lesson answers it, or waits to, or comes with a pack. */
function isAnswered(store: LessonStore, call: FailedCall): boolean {
  const stored = lookUpFor(store.memories, call, ["active", "proposed"]).filter(({ lesson }) => lesson.fix !== "edit");
  return (
    stored.some((one) => matchOne(lessonOf(one), "hint", call)) ||
    matchesAmong(store, packHintsFor(call), call, stated()).length > 0
  );
}

/** One wall strikes under many names: another missing module, another file to format. */
function keyOf({ line, call }: Failed): string {
  const { failure, tool, kind } = call;
  const step = blamedStep(call);
  const kindOfError = failure.family ?? (failure.fault === "environment" ? shapeOf(failure) : undefined);
  return kindOfError
    ? `${step ? programOf(step) : kind === "shell" ? "" : tool} ${kindOfError}`
    : String(line.fingerprint);
}

/** A finding in the code, or a look for a file that is not there, is a day's work and seldom a wall. */
export function isEveryday(call: FailedCall): boolean {
  const [{ fault, family, file, test, cause }, step] = [call.failure, blamedStep(call)];
  if (call.kind !== "shell" || (step && isInspection(step))) return cause === "missing-file" || call.kind !== "shell";
  return fault === "code" && !family && Boolean(file ?? test);
}

function costOf(all: Failed[], sessions: number): number {
  const ms = all.reduce((sum, { line }) => sum + Number(line.ms ?? 0), 0);
  const weight = all.some(({ call }) => isEveryday(call))
    ? 0.1
    : all[0]?.call.failure.fault === "environment"
      ? 1
      : 0.5;
  // An error that comes back in another session is a wall. Within one it may be a single struggle.
  return weight * (sessions ** 1.5 + Math.log2(all.length + ms / MS_A_CALL));
}

/** Its calls run up to the one that got past the error, if one did. Of a long way there, the start and the end are kept. */
function strikeOf(store: LessonStore, { line, call }: Failed): Strike {
  const tells = ({ cmd, tool }: Evidence): boolean =>
    cmd !== undefined || call.kind !== "shell" || /edit|write|patch/i.test(String(tool));
  const later = callsAfter(store, line, LOOKED_AHEAD).filter(tells);
  const retry = retryAmong(
    call,
    later.filter((one) => leftErrorBehind(line, one)),
  );
  if (!retry) return { line, call, after: later.slice(0, FOLLOWING), leftOut: 0, isMended: false };
  const after = later.slice(0, later.indexOf(retry) + 1);
  return {
    line,
    call,
    after,
    leftOut: after.splice(KEPT_START, Math.max(after.length - FOLLOWING, 0)).length,
    isMended: true,
  };
}

const wentOn = ({ after }: Strike): boolean => after.some(({ status }) => status !== "FAIL");

/** The first strike of the first sessions that got past it, since a lesson is worth most when it is learned early. */
function shownOf(store: LessonStore, all: Failed[]): Strike[] {
  const firsts = [...Map.groupBy(all, ({ line }) => line.sid).values()].flatMap((some) => some.slice(0, 1));
  const strikes = firsts.slice(0, SESSIONS.tried).map((one) => strikeOf(store, one));
  const mended = strikes.filter(({ isMended }) => isMended).slice(0, SESSIONS.shown);
  const isShown = (one: Strike, at: number): boolean =>
    mended.includes(one) || (at === 0 && mended.length < SESSIONS.shown);
  return strikes.filter((one) => one.isMended || wentOn(one)).filter(isShown);
}

/** The errors that no lesson answers and that have not been sent as they stand, the costliest first. */
export function episodesOf(store: LessonStore, limit = Number.POSITIVE_INFINITY): Episode[] {
  // No lesson mends an edit that did not apply.
  const unanswered = askOnce((call) => (call.kind === "edit" || isAnswered(store, call) ? undefined : call));
  const open = failuresIn(store).flatMap((struck): Failed[] => {
    const call = unanswered(struck);
    return call ? [{ line: struck.line, call }] : [];
  });
  const oldestFirst = open.toReversed().sort((a, b) => a.line.ts.localeCompare(b.line.ts));
  const ranked = [...Map.groupBy(oldestFirst, keyOf)]
    .map(([key, all]) => ({ key, all, sessions: new Set(all.map(({ line }) => line.sid)).size }))
    .filter(({ all, sessions }) => sessions > 1 || !all.every(({ call }) => isEveryday(call)))
    .sort((a, b) => costOf(b.all, b.sessions) - costOf(a.all, a.sessions));
  const [sent, episodes] = [sentIn(store), [] as Episode[]];
  for (const { key, all, sessions } of ranked) {
    if (episodes.length >= limit) break;
    const last = strikeOf(store, all.at(-1) as Failed);
    const mark = `${last.line.sid} ${last.line.call} ${last.after.length}`;
    const before = sent.read(key);
    if (before === mark) continue;
    const firsts = shownOf(store, all);
    // What is sent again shows its new evidence.
    const older = firsts.filter(({ line }) => line !== last.line).slice(0, 1);
    const shown = before === undefined ? firsts : wentOn(last) ? [...older, last] : [];
    if (shown.length > 0) episodes.push({ key, mark, times: all.length, sessions, shown });
  }
  return episodes;
}

/** From this many on, the report may name `draft`. */
export const ENOUGH_EPISODES = 3;

export function markSent(store: LessonStore, episodes: Episode[]): void {
  const sent = sentIn(store);
  for (const { key, mark } of episodes) sent.write(key, mark);
}
