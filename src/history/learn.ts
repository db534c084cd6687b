import type { ProjectStore } from "../runtime/project-store.ts";
import { keepUp } from "../runtime/upkeep.ts";
import { isoTime, systemClock } from "../store/clock.ts";
import type { Project } from "../store/projects.ts";
import { type FeedOptions, feedHistory } from "./feed.ts";
import { type FileProblem, History } from "./files.ts";
import { type LearnRun, runsIn, takeBack, withLearnLock } from "./unlearn.ts";

export interface Learned {
  /** Only what had not been counted before. */
  sessions: number;
  calls: number;
  failures: number;
  proposals: number;
  /** Files that were left out whole. `problems` names them. */
  skipped: number;
  /** All the sessions that were found, new or not. */
  read: number;
  problems: FileProblem[];
  /** What `unlearn` takes back. There is none if nothing was new. */
  run: string | undefined;
  /** Runs that had been cut short, and were taken back first. */
  unfinished: string[];
}

/** Learns from history files and folders. Gives the counts, and the open stores of the projects that they went to. */
export function learn(
  paths: string[],
  home: string,
  options: Omit<FeedOptions, "mode">,
): { learned: Learned; stores: ProjectStore[] } {
  using history = new History(paths);
  const runs = runsIn(home);
  const run: LearnRun = { id: systemClock.id(), started: isoTime(systemClock.now()), projects: [] };
  const openStore = (project: Project): ProjectStore => {
    const store = options.openStore(project);
    run.projects.push(project.id);
    runs.write(run.id, run);
    store.markAs(run.id);
    return store;
  };
  const { sessions, calls, engines, unfinished } = withLearnLock(home, () => {
    // A run that was killed has written lines whose calls it has not marked as counted.
    const cutShort = runs.all().filter(({ calls }) => calls === undefined);
    for (const one of cutShort) takeBack(home, one, options.openStore);
    const fed = feedHistory(history.sessions, { ...options, openStore, mode: "learn" });
    if (fed.sessions > 0) runs.write(run.id, { ...run, calls: fed.calls });
    else runs.remove(run.id);
    return { ...fed, unfinished: cutShort.map(({ id }) => id) };
  });
  for (const engine of engines) {
    engine.store.markAs(undefined);
    engine.sweep();
    keepUp(engine.store);
  }
  const { problems } = history;
  const failures = engines.reduce((sum, engine) => sum + engine.results.failures, 0);
  const proposals = engines.reduce((sum, engine) => sum + engine.lessons.queue.filed, 0);
  const skipped = problems.filter((problem) => problem.skipped).length;
  const counts = { sessions, calls, failures, proposals, skipped, read: history.sessions.length };
  const learned = { ...counts, problems, run: sessions > 0 ? run.id : undefined, unfinished };
  return { learned, stores: engines.map(({ store }) => store) };
}
