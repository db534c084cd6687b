import { addLessons } from "../lessons/queue/decisions.ts";
import { type Lesson, listOf } from "../match/form.ts";
import { ProjectStore } from "../runtime/project-store.ts";
import type { Settings } from "../runtime/settings.ts";
import { systemClock } from "../store/clock.ts";
import { type Project, Projects } from "../store/projects.ts";
import { type FeedOptions, feedHistory } from "./feed.ts";
import { type FileProblem, History } from "./files.ts";
import type { AnsweredCall, PlayedCall } from "./lesson-player.ts";
import { scratchFolder } from "./scratch.ts";

export interface Backtest {
  sessions: number;
  failures: number;
  /** The failures that a pack, or a lesson learned before them, would have answered. */
  hinted: number;
  lessons: { content: string; hints: number; project: string; why: string[]; delivery: string }[];
  answers: AnsweredCall[];
  problems: FileProblem[];
  /** With `explain`: the fixes that were never drafted. */
  undrafted?: { verdict: string; content: string; why: string[]; project: string }[];
}

interface BacktestOptions extends Pick<FeedOptions, "onProgress"> {
  /** Treats every session as this directory's. */
  directory?: string | undefined;
  explain?: boolean | undefined;
  /** Played too, with what they ask for: each after the session of its `from`, or else from the start. */
  lessons?: Lesson[] | undefined;
  settingsFor(project: Project): Settings;
}

/** The given lessons, by the session after which each is active. */
function bySession(lessons: Lesson[], paths: string[]): Map<string | undefined, Lesson[]> {
  const wanted = new Set(lessons.flatMap(({ from }) => from ?? []));
  const homes = new Map<string | undefined, string>();
  // A history gives each session's events only once, so this look needs its own.
  using history = new History(wanted.size > 0 ? paths : []);
  for (const session of history.sessions.toReversed())
    for (const event of session.events())
      if (event.type === "result" && wanted.has(event.result.call)) homes.set(event.result.call, session.id);
  return Map.groupBy(lessons, ({ from }) => homes.get(from));
}

/** Replays history into a throw-away store, as if each draft had been approved the moment that it was drafted. */
export function backtest(paths: string[], options: BacktestOptions): Backtest {
  const { directory, explain, settingsFor, onProgress } = options;
  const given = bySession(options.lessons ?? [], paths);
  using history = new History(paths);
  using scratch = scratchFolder();
  const projects = new Projects(scratch.path);
  const answered: PlayedCall[] = [];
  const { sessions, engines } = feedHistory(history.sessions, {
    mode: "backtest",
    projects,
    project: directory === undefined ? undefined : projects.open(directory, { create: true }),
    openStore: (project) =>
      new ProjectStore({
        home: scratch.path,
        project,
        settings: settingsFor(project),
        clock: systemClock,
        everyPack: true,
      }),
    onAnswer: (answer) => answered.push(answer),
    onSession: ({ store }, ended) => {
      const due = given.get(ended);
      if (due) addLessons(store, due, {});
    },
    onProgress,
  });
  const lessons = engines.flatMap(({ store: { memories, project } }) =>
    memories.project.index.list().map(({ id, content, lesson, granted }) => ({
      content,
      hints: answered.filter(({ memory, failed }) => memory === id && failed).length,
      project: project.name,
      why: listOf(lesson?.form.why),
      delivery: granted ?? "hint",
    })),
  );
  const undrafted = engines.flatMap(({ lessons, store: { project } }) =>
    lessons.neverDrafted().map(({ verdict, body }) => ({
      verdict,
      content: body.content,
      why: listOf(body.lesson.form.why),
      project: project.name,
    })),
  );
  const unseen = answered.filter(({ how, failed }) => how !== "hint" && failed).length;
  for (const engine of engines) engine.close();
  return {
    sessions,
    failures: engines.reduce((sum, engine) => sum + engine.results.failures, unseen),
    hinted: answered.filter(({ failed }) => failed).length,
    lessons: lessons.toReversed().sort((a, b) => b.hints - a.hints),
    answers: answered.map(({ memory, failed, ...answer }) => answer),
    problems: history.problems,
    ...(explain && { undrafted }),
  };
}
