import type { LessonMode } from "../lessons/lessons.ts";
import { type SessionEvent, type SessionInfo, subjectOf } from "../read/call.ts";
import { Engine } from "../runtime/engine.ts";
import { liveMark } from "../runtime/live-marks.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import type { Project, Projects } from "../store/projects.ts";
import { markOf } from "../store/seen.ts";
import type { PastSession } from "./files.ts";
import { fileSessions, rootAt } from "./filing.ts";
import { LessonPlayer, type PlayedCall } from "./lesson-player.ts";
import { timeline } from "./timeline.ts";

export interface FeedOptions {
  mode: Exclude<LessonMode, "live">;
  projects: Projects;
  /** Files every session in this project. */
  project?: Project | undefined;
  openStore(project: Project): ProjectStore;
  onAnswer?(answer: PlayedCall): void;
  /** Called before a project's first session, and with the id of each session that has ended. */
  onSession?(engine: Engine, ended?: string): void;
  onProgress?(done: number, total: number): void;
}

interface Fed {
  /** Sessions and calls that had not been counted before. */
  sessions: number;
  calls: number;
  /** The engines that were used, flushed and still open. */
  engines: Engine[];
}

interface FedSession {
  engine: Engine;
  info: SessionInfo;
  /** How many times each of the plugin's marks has been matched with an event of this session. */
  matched: Map<number, number>;
  /** The time of the last event fed in the present turn. */
  busyUntil?: number | undefined;
  counted: boolean;
}

const BATCH_LINES = 4000;
const GROWTH_BYTES = 32 * 2 ** 20;
/** A host may date a session a moment after its first prompt. */
const FORK_MS = 10_000;

/** The same in a fork's copy of a call. A turn or a compaction has nothing but its time to go by. */
function identity(event: SessionEvent, session: string): number {
  if (event.type !== "result") return markOf(`${event.type} ${event.at} ${session}`);
  const { call, started, action } = event.result;
  return markOf(`${call} ${started} ${subjectOf(action).slice(0, 500)}`);
}

/** Whether an event has been counted: live, by an earlier `learn`, or as the original of a fork's copy. */
function isCounted({ engine: { seen }, info, matched }: FedSession, event: SessionEvent): boolean {
  const live = liveMark(info.id, event);
  const sawItLive = seen.count(live) > (matched.get(live) ?? 0);
  if (sawItLive) matched.set(live, (matched.get(live) ?? 0) + 1);
  return !seen.claim(identity(event, info.id)) || sawItLive;
}

/** Runs past sessions through the live engine, in time order. */
export function feedHistory(sessions: PastSession[], options: FeedOptions): Fed {
  const file = fileSessions(sessions, options.projects, options.project);
  const engines = new Map<string, Engine>();
  const players = new Map<Engine, LessonPlayer>();
  const fed = { sessions: 0, calls: 0 };
  let done = 0;
  let collectedAt = process.memoryUsage.rss();

  function open(session: PastSession): { owner: FedSession; events: SessionEvent[] } {
    const { project, root } = file(session);
    const engine = engines.get(project.id) ?? new Engine(options.openStore(project), options.mode);
    engines.set(project.id, engine);
    if (!players.has(engine)) {
      players.set(engine, new LessonPlayer(engine));
      options.onSession?.(engine);
    }
    // Turns and compactions from before a session began were copied from the one that it was forked from.
    const events = session.events().filter(({ type, at }) => type === "result" || at >= session.started - FORK_MS);
    // After the read, so that every call in it that the plugin saw is known.
    engine.seen.refresh();
    const info = { id: session.id, parent: session.parent, root };
    return { owner: { engine, info, matched: new Map(), counted: false }, events };
  }

  for (const { owner: fedSession, event } of timeline(
    sessions.map((one) => ({ started: one.started, open: () => open(one) })),
  )) {
    const { engine, info, busyUntil } = fedSession;
    // Histories do not say when a turn ended, but it had by the time that the next began.
    if (busyUntil !== undefined && (!event || event.type === "turn")) {
      engine.handle({ type: "idle", at: busyUntil, session: info });
      fedSession.busyUntil = undefined;
    }
    if (!event) {
      options.onSession?.(engine, info.id);
      options.onProgress?.(++done, sessions.length);
    } else if (!isCounted(fedSession, event)) {
      const root = event.type === "result" ? rootAt(event.result.cwd, info.root) : info.root;
      const session = { ...info, root };
      if (event.type === "result" && options.mode === "backtest") {
        const answer = players.get(engine)?.play(session, event.result, event.at);
        if (answer) options.onAnswer?.(answer);
      } else engine.handle({ ...event, session });
      if (event.type === "result") fed.calls++;
      if (!fedSession.counted) fed.sessions++;
      Object.assign(fedSession, { counted: true, busyUntil: event.at });
    }
    if (engine.store.evidence.pending < BATCH_LINES) continue;
    engine.flush();
    // Left to itself, the collector lets the heap grow to several times what is in use.
    if (process.memoryUsage.rss() < collectedAt + GROWTH_BYTES) continue;
    Bun.gc(true);
    collectedAt = process.memoryUsage.rss();
  }
  for (const engine of engines.values()) engine.flush();
  return { ...fed, engines: [...engines.values()] };
}
