/* What each active lesson and house rule has really done, and whether it has earned its place. */
import { findLesson } from "../../lessons/deliver/deliver.ts";
import { listPacks } from "../../lessons/packs/list.ts";
import { answersCalls } from "../../lessons/queue/review.ts";
import { claimsFailure } from "../../lessons/trial/trial.ts";
import type { LessonMemory } from "../../memory/memory.ts";
import { listMemories } from "../../memory/recall.ts";
import { codeIn, count } from "../../prompt/words.ts";
import { DAY_MS } from "../../store/clock.ts";
import type { ProjectStore } from "../project-store.ts";
import type { Replayed } from "./replay.ts";

export interface LessonUse {
  id: string;
  say: string;
  kind: "lesson" | "house rule" | "built-in lesson";
  acted: number;
  /** How often it acted, and what came of it. */
  summary: string;
  /** Why it is offered for retirement, and the words of the command that does it. */
  retire?: { why: string; words: string[] } | undefined;
  project: string;
}

const FAIR_CHANCE = { sessions: 20, days: 30 };
const IGNORED = { times: 5, share: 0.8 };

/** By lesson, each thing that it did, such as `hint_shown`, or that came of it, such as `hint_outcome ignored`. */
const ACTS = `SELECT fields ->> 'memory' AS id, count(*) AS times,
  trim(ev || ' ' || coalesce(fields ->> 'result', iif(fields ->> 'refused' IS NULL, '', 'refused'))) AS what
  FROM lines WHERE ev != 'tool_result' AND ts >= ? AND ev IN
  ('hint_shown', 'hint_outcome', 'call_rewritten', 'call_stopped', 'call_resent', 'finish_held') GROUP BY id, what`;

type Acts = Record<string, number>;

function deedsIn(acts: Acts): { verb: string; times: number; outcomes: string[] }[] {
  const deed = (verb: string, kinds: string[], outcomes: Record<string, string> = {}) => ({
    verb,
    times: kinds.reduce((sum, kind) => sum + (acts[kind] ?? 0), 0),
    outcomes: Object.entries(outcomes).flatMap(([kind, word]) => (acts[kind] ? `${acts[kind]} ${word}` : [])),
  });
  const rewrites = { call_rewritten: "worked", "call_rewritten failed": "failed", "call_rewritten unknown": "unclear" };
  return [
    deed("hinted", ["hint_shown"], {
      "hint_outcome worked": "worked",
      "hint_outcome failed": "failed",
      "hint_outcome ignored": "not followed",
    }),
    deed("rewrote a command", Object.keys(rewrites), rewrites),
    deed("stopped a call", ["call_stopped"], { call_resent: "sent again" }),
    deed("refused a call", ["call_stopped refused"]),
    deed("held the end of a turn", ["finish_held"]),
  ].filter(({ times }) => times > 0);
}

/** The sessions in which a lesson could have acted, once they are enough to judge it by. */
function fairChanceOf(store: ProjectStore, from: string): number | undefined {
  const sql = "SELECT count(DISTINCT sid) AS sessions, max(ts) AS last FROM lines WHERE ts > ? AND ev = 'tool_result'";
  const { sessions = 0, last = from } =
    store.evidenceIndex.cache.get<{ sessions: number; last: string }>(sql, from) ?? {};
  const isLong = Date.parse(last) - Date.parse(from) >= FAIR_CHANCE.days * DAY_MS;
  return isLong && sessions >= FAIR_CHANCE.sessions ? sessions : undefined;
}

/** Those that are offered for retirement come first, and then the busiest. Of the packs, only the lessons that have acted are listed. */
export function usesOf(store: ProjectStore, failures: Replayed[], since: string): LessonUse[] {
  const rows = store.evidenceIndex.cache.all<{ id: string; what: string; times: number }>(ACTS, since);
  const byLesson = Map.groupBy(rows, ({ id }) => id);
  const stored = listMemories(store.memories, { states: ["active"] }).filter(answersCalls);
  const packed = (rows.length > 0 ? listPacks(store) : [])
    .flatMap(({ lessons }) => lessons)
    .flatMap(({ id, how }) => (how !== "off" && byLesson.has(id) && findLesson(store, id)) || []);

  const useOf = (memory: LessonMemory): LessonUse => {
    const { id, content, lesson, global, updated } = memory;
    const acts: Acts = Object.fromEntries((byLesson.get(id) ?? []).map(({ what, times }) => [what, times]));
    const deeds = deedsIn(acts);
    const acted = deeds.reduce((sum, { times }) => sum + times, 0);
    const kind = packed.includes(memory) ? "built-in lesson" : claimsFailure(lesson.form) ? "lesson" : "house rule";
    // Only advice that names something to type can be seen to be followed.
    const ignored = (acts.call_resent ?? 0) + (codeIn(content).length > 0 ? (acts["hint_outcome ignored"] ?? 0) : 0);
    // A rule may guard against something rare, a global lesson may act elsewhere, and a wall may have struck with no plugin there.
    const from = updated > since ? updated : since;
    const isIdle =
      acted === 0 &&
      kind === "lesson" &&
      !global &&
      !failures.some(({ line, answers }) => line.ts > from && answers.some((one) => one.memory.id === id));
    const sessions = isIdle && fairChanceOf(store, from);
    const why = sessions
      ? `it has not acted in ${sessions} sessions`
      : ignored >= Math.max(IGNORED.times, acted * IGNORED.share) &&
        `the agent ignored it ${ignored} times in ${acted}`;
    const words =
      kind === "built-in lesson" ? ["lessons", "disable", id] : ["memory", "delete", id, "--reason", "retired"];
    const told = deeds.map(
      ({ verb, times, outcomes }) =>
        `${verb} ${count(times, "time")}${outcomes.length > 0 ? ` (${outcomes.join(", ")})` : ""}`,
    );
    return {
      id,
      say: content,
      kind,
      acted,
      summary: told.join(", ") || (kind === "house rule" ? "has not been needed" : "has not acted"),
      retire: why ? { why: global ? `${why}; this retires it for every project` : why, words } : undefined,
      project: store.project.root,
    };
  };
  return [...stored, ...packed].map(useOf).sort((a, b) => Number(!a.retire) - Number(!b.retire) || b.acted - a.acted);
}
