import { ProjectStore } from "../runtime/project-store.ts";
import type { Settings } from "../runtime/settings.ts";
import { systemClock } from "../store/clock.ts";
import { type Project, Projects } from "../store/projects.ts";
import { type FeedOptions, feedHistory } from "./feed.ts";
import { History, type Problem } from "./files.ts";
import { scratchFolder } from "./scratch.ts";

/** A call that a lesson would have acted on. */
export interface Answer {
  session: string;
  /** The host's own id. */
  call: string;
  how: "hint" | "rewrite" | "stop";
  /** Whether the call in fact passed. */
  passed: boolean;
  content: string;
}

export interface Backtest {
  sessions: number;
  failures: number;
  /** The failures that a lesson learned before them would have answered. */
  hinted: number;
  lessons: { content: string; hints: number; project: string; why: string[] }[];
  answers: Answer[];
  problems: Problem[];
  /** With `explain`: the fixes that were never drafted. */
  undrafted?: { verdict: string; content: string; why: string[]; project: string }[];
}

export interface BacktestOptions extends Pick<FeedOptions, "onProgress"> {
  /** Treats every session as this directory's. */
  directory?: string | undefined;
  explain?: boolean | undefined;
  settingsFor(project: Project): Settings;
}

/** Replays history into a throw-away store, as if each draft had been approved the moment that it was drafted. */
export function backtest(paths: string[], { directory, explain, settingsFor, onProgress }: BacktestOptions): Backtest {
  using history = new History(paths);
  using scratch = scratchFolder();
  const projects = new Projects(scratch.path);
  const hints = new Map<string, number>();
  const answers: Answer[] = [];
  const { sessions, engines } = feedHistory(history.sessions, {
    mode: "backtest",
    projects,
    project: directory === undefined ? undefined : projects.open(directory, { create: true }),
    openStore: (project) =>
      new ProjectStore({ home: scratch.path, project, settings: settingsFor(project), clock: systemClock }),
    onHint({ memory }, { call }, session) {
      hints.set(memory.id, (hints.get(memory.id) ?? 0) + 1);
      // Only a failure gets a hint, even where a pipe gave it the exit code 0.
      answers.push({ session: session.id, call, how: "hint", passed: false, content: memory.content });
    },
    onProgress,
  });
  const lessons = engines.flatMap(({ store: { memories, project } }) =>
    memories.project.index.list().map(({ id, content, lesson }) => ({
      content,
      hints: hints.get(id) ?? 0,
      project: project.name,
      why: lesson?.why ?? [],
    })),
  );
  const undrafted = engines.flatMap(({ lessons, store: { project } }) =>
    lessons.neverDrafted().map(({ verdict, body }) => ({
      verdict,
      content: body.content,
      why: body.lesson.why ?? [],
      project: project.name,
    })),
  );
  for (const engine of engines) engine.close();
  return {
    sessions,
    failures: engines.reduce((sum, engine) => sum + engine.failures, 0),
    hinted: lessons.reduce((sum, lesson) => sum + lesson.hints, 0),
    lessons: lessons.toReversed().sort((a, b) => b.hints - a.hints),
    answers,
    problems: history.problems,
    ...(explain && { undrafted }),
  };
}
