/* Plays a project's past failures against the lessons as they stand now. */
import { activeFor, lookUpFor, packedFor } from "../../lessons/deliver/deliver.ts";
import { isEveryday } from "../../lessons/model/episodes.ts";
import { isUnwanted, memoryOfPackLesson, switchesOf } from "../../lessons/packs/switches.ts";
import { answersCalls } from "../../lessons/queue/review.ts";
import { actedOn, askOnce, callKey, failuresIn, type Struck } from "../../lessons/trial/recorded.ts";
import { claimsFailure } from "../../lessons/trial/trial.ts";
import type { FailedCall } from "../../match/call.ts";
import { fullDelivery } from "../../match/examples.ts";
import type { Facts } from "../../match/facts.ts";
import { matchOne } from "../../match/match.ts";
import { lessonOf } from "../../memory/lesson.ts";
import type { LessonMemory } from "../../memory/memory.ts";
import { listMemories } from "../../memory/recall.ts";
import type { Evidence } from "../../store/evidence.ts";
import type { ProjectStore } from "../project-store.ts";

/** A failure counts for the first of these that answers it. */
export const GROUPS = ["active", "waiting", "packs"] as const;
export type Group = (typeof GROUPS)[number];

export interface GroupAnswer {
  group: Group;
  memory: LessonMemory;
  /** Of a pack's lesson that is off: the pack, unless a person has said no to the lesson. */
  offer?: string | undefined;
}

export interface Replayed {
  line: Evidence;
  kind: "wall" | "everyday" | "edit";
  /** Its error struck in more than one session. */
  recurs: boolean;
  answers: GroupAnswer[];
}

const answerOf = (memory: LessonMemory): GroupAnswer => ({
  group: memory.state === "active" ? "active" : "waiting",
  memory,
});

/** As in their own trials, a stored lesson's `if` is taken to hold, and a pack's is put to today's `facts`. */
function answersTo(store: ProjectStore, facts: Facts): (struck: Struck) => GroupAnswer[] | undefined {
  const switches = switchesOf(store);
  return askOnce((call): GroupAnswer[] => {
    const stored = [...activeFor(store, call, switches), ...lookUpFor(store.memories, call, ["proposed", "stale"])];
    const packed = packedFor(call).map((one) => ({ group: "packs" as const, memory: memoryOfPackLesson(one), one }));
    return [...stored.filter((one) => answersCalls(one) && !one.forgets).map(answerOf), ...packed]
      .filter(({ memory }) => matchOne(lessonOf(memory), "hint", call, memory.lesson.by === "pack" ? facts : undefined))
      .map((found) =>
        "one" in found && !isUnwanted(store, switches, found.one) ? { ...found, offer: found.one.pack } : found,
      );
  });
}

/** The lessons that know no failure and would have acted before a call, by call. A mere rule answers nothing. */
function actionsBefore(store: ProjectStore): Map<string, { answer: GroupAnswer }[]> {
  const acts = listMemories(store.memories, { states: ["active", "proposed", "stale"] })
    .filter(answersCalls)
    .flatMap((memory) => {
      const lesson = lessonOf(memory);
      if (lesson.after || memory.forgets || !(lesson.becomes || claimsFailure(lesson))) return [];
      return actedOn(store, lesson, fullDelivery(lesson)).map(({ line }) => ({ line, answer: answerOf(memory) }));
    });
  return Map.groupBy(acts, ({ line }) => callKey(line));
}

/** An error that the output does not explain goes by its command's name, so it comes back without being the same. */
function kindOf(call: FailedCall | undefined, recurs: boolean): Replayed["kind"] {
  if (call?.kind === "edit") return "edit";
  if (!call || isEveryday(call)) return "everyday";
  const { fault, family, cause } = call.failure;
  return fault === "environment" || family || (recurs && cause !== "unknown") ? "wall" : "everyday";
}

/** The recent failures from an ISO time on, newest first. A call has one for each of its commands that failed. */
export function replay(store: ProjectStore, facts: Facts, since: string): Replayed[] {
  const [failures, answering, before] = [failuresIn(store), answersTo(store, facts), actionsBefore(store)];
  const byError = Map.groupBy(failures, ({ line }) => line.fingerprint);
  return failures
    .filter(({ line }) => line.ts >= since)
    .map((struck) => {
      const { line } = struck;
      const recurs = Boolean(byError.get(line.fingerprint)?.some((other) => other.line.sid !== line.sid));
      const [kind, hints] = [kindOf(struck.call(), recurs), answering(struck) ?? []];
      const actions = kind === "wall" ? (before.get(callKey(line)) ?? []).map(({ answer }) => answer) : [];
      return { line, recurs, kind: hints.length > 0 ? "wall" : kind, answers: [...hints, ...actions] };
    });
}

/** The same with each call once, however many of its commands failed. */
export const byCall = (failures: Replayed[]): Replayed[] =>
  [...Map.groupBy(failures, ({ line }) => callKey(line)).values()].map((all) => {
    // Only the call's own line is timed.
    const own = all.find(({ line }) => line.ev === "tool_result") ?? (all[0] as Replayed);
    const { kind, recurs } = all.find((one) => one.kind === "wall") ?? own;
    return { line: own.line, kind, recurs, answers: all.flatMap(({ answers }) => answers) };
  });

export const groupOf = ({ answers }: Replayed): Group | undefined =>
  GROUPS.find((group) => answers.some((one) => one.group === group));

/** The calls that only hindsight answers: a lesson that is learned cannot be there for the first session that needed it. */
export function hindsightIn(calls: Replayed[]): Replayed[] {
  const newestFirst = calls.toSorted((a, b) => b.line.ts.localeCompare(a.line.ts));
  const first = new Map(newestFirst.flatMap(({ line, answers }) => answers.map(({ memory }) => [memory.id, line.sid])));
  return calls.filter(
    ({ line, answers }) =>
      answers.length > 0 &&
      answers.every(({ memory: { id, lesson } }) => /^(?:draft|model)$/.test(lesson.by) && first.get(id) === line.sid),
  );
}
