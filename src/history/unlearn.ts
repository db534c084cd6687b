import { join } from "node:path";
import { type DraftsTakenBack, offeredToAll, reviveTwin, takeBackDrafts } from "../memory/learned-drafts.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import { rewindCheckpoints } from "../runtime/session-log.ts";
import { replaceFile } from "../store/files.ts";
import { purgeMarker } from "../store/home.ts";
import { JsonFolder } from "../store/json-folder.ts";
import { removeLearnedLines } from "../store/learned-lines.ts";
import { withLock } from "../store/lock.ts";
import { type Project, Projects } from "../store/projects.ts";
import { Refusal } from "../store/refusal.ts";

/** One run of `learn`. Every line that it writes bears its id. */
export interface LearnRun {
  id: string;
  started: string;
  /** The ids of the projects that it has opened. */
  projects: string[];
  /** How many calls it counted. Missing while it is being written or taken back, and so after a kill. */
  calls?: number | undefined;
}

type OpenStore = (project: Project) => ProjectStore;

const OTHER_LEARN_MS = 60_000;

export const runsIn = (home: string): JsonFolder<LearnRun> => new JsonFolder(join(home, "learned"));

/** Two at once would each count what the other has not written yet. */
export const withLearnLock = <T>(home: string, work: () => T): T =>
  withLock(join(home, "learn-lock.sqlite"), OTHER_LEARN_MS, work);

/** The caller holds the lock. Each step can be repeated, and the run is forgotten only after the last. */
export function takeBack(home: string, run: LearnRun, openStore: OpenStore): DraftsTakenBack {
  runsIn(home).write(run.id, { ...run, calls: undefined });
  const all: DraftsTakenBack = { withdrawn: [], kept: [] };
  const projects = new Projects(home).all();
  for (const project of projects.filter(({ id }) => run.projects.includes(id))) {
    {
      using store = openStore(project);
      for (const lesson of offeredToAll(store.memories, run.id)) {
        const first = projects.find(({ id }) => id === store.memories.firstDrafts.projectOf(lesson.key));
        using other = first && openStore(first);
        if (other) reviveTwin(other.memories, lesson, run.id);
      }
      const { withdrawn, kept } = takeBackDrafts(store.memories, run.id);
      all.withdrawn.push(...withdrawn);
      // Every project sees the global ones.
      all.kept.push(...kept.filter(({ id }) => !all.kept.some((one) => one.id === id)));
    }
    removeLearnedLines(project.folder, run.id);
    rewindCheckpoints(new JsonFolder(join(project.folder, "sessions")), run.id);
  }
  // Running plugins drop what they hold in memory.
  replaceFile(purgeMarker(home), "");
  runsIn(home).remove(run.id);
  return all;
}

/** Takes back a run's drafts, evidence and counts, so that its history can be learned afresh. */
export function unlearn(home: string, id: string, openStore: OpenStore): LearnRun & DraftsTakenBack {
  return withLearnLock(home, () => {
    const run = runsIn(home).read(id);
    if (run) return { ...run, ...takeBack(home, run, openStore) };
    throw new Refusal("not-found", `There is no run ${id} to take back. \`hardwon unlearn\` lists them.`);
  });
}
