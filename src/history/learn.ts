import { join } from "node:path";
import type { ProjectStore } from "../runtime/project-store.ts";
import { keepUp } from "../runtime/upkeep.ts";
import { withLock } from "../store/lock.ts";
import type { Project } from "../store/projects.ts";
import { Written } from "../store/written.ts";
import { type FeedOptions, feedHistory } from "./feed.ts";
import { History, type Problem } from "./files.ts";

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
  problems: Problem[];
}

const OTHER_LEARN_MS = 60_000;

/** Learns from history files and folders. Gives the counts, and the open stores of the projects that they went to. */
export function learn(
  paths: string[],
  home: string,
  options: Omit<FeedOptions, "mode">,
): { learned: Learned; stores: ProjectStore[] } {
  using history = new History(paths);
  // Two at once would each count what the other has not written yet.
  const { sessions, calls, engines } = withLock(join(home, "learn-lock.sqlite"), OTHER_LEARN_MS, () => {
    const runs: Written[] = [];
    const openStore = (project: Project): ProjectStore => {
      const [store, written] = [options.openStore(project), new Written(project.folder)];
      store.evidence.isWritten = store.memories.project.tally.isWritten = written.has;
      runs.push(written);
      return store;
    };
    const fed = feedHistory(history.sessions, { ...options, openStore, mode: "learn" });
    for (const written of runs) written.finish();
    return fed;
  });
  for (const engine of engines) {
    engine.sweep();
    keepUp(engine.store);
  }
  const { problems } = history;
  const failures = engines.reduce((sum, engine) => sum + engine.failures, 0);
  const proposals = engines.reduce((sum, engine) => sum + engine.lessons.queue.filed, 0);
  const skipped = problems.filter((problem) => problem.skipped).length;
  const learned = { sessions, calls, failures, proposals, skipped, read: history.sessions.length, problems };
  return { learned, stores: engines.map(({ store }) => store) };
}
