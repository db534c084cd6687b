import { join } from "node:path";
import { listPacks, waitingIn } from "../../lessons/packs/list.ts";
import { arePacksChosen } from "../../lessons/packs/switches.ts";
import { trustStatus } from "../../lessons/team/trust.ts";
import { spelledOut } from "../../prompt/invisible.ts";
import { allDamage } from "../../runtime/damage.ts";
import { facetFaults, facetProblem } from "../../runtime/facet-faults.ts";
import { type ProjectStore, type StoreOptions, withStore } from "../../runtime/project-store.ts";
import { loadSettings } from "../../runtime/settings.ts";
import { openThreads } from "../../runtime/threads.ts";
import { systemClock } from "../../store/clock.ts";
import { findCheckout } from "../../store/git.ts";
import { type Env, storeHome } from "../../store/home.ts";
import { Projects } from "../../store/projects.ts";
import { messageOf } from "../../store/refusal.ts";
import { checkWritable } from "../setup/store-health.ts";
import { type Attempt, hostsOf } from "./hosts.ts";
import type { Status, StatusCounts } from "./model.ts";
import { briefText, INDEX_BEHIND, nextCommand, problemsOf, statusText } from "./sentences.ts";

type Contents = Pick<Status, "counts" | "damaged" | "packs" | "trust">;

const NO_CONTENTS: Contents = {
  packs: { enabled: [], waiting: [] },
  damaged: [],
  counts: { active: 0, proposed: 0, stale: 0, threads: 0, sessions: 0, calls: 0 },
};

function contentsOf(store: ProjectStore): Contents {
  const { memories, evidenceIndex } = store;
  const journals = memories.journals();
  const total = (state: "active" | "proposed" | "stale"): number =>
    journals.reduce((sum, journal) => sum + journal.index.total(state), 0);
  const sql = "SELECT count(DISTINCT sid) AS sessions, count(*) AS calls FROM lines WHERE ev = 'tool_result'";
  const { sessions = 0, calls = 0 } = evidenceIndex.cache.get<Partial<StatusCounts>>(sql) ?? {};
  const damaged = allDamage(store).map(({ file, lines }) => ({ file, lines }));
  const threads = openThreads(store).length;
  const packs = arePacksChosen(store) ? listPacks(store) : [];
  return {
    packs: { enabled: packs.filter(({ enabled }) => enabled).map(({ name }) => name), waiting: waitingIn(packs) },
    trust: trustStatus(store),
    damaged,
    counts: { active: total("active"), proposed: total("proposed"), stale: total("stale"), threads, sessions, calls },
  };
}

export function draftsIn(options: StoreOptions): number {
  try {
    return withStore(options, ({ memories }) => memories.project.index.total("proposed"));
  } catch {
    // A project that cannot be read is no problem of this one. Its own status says why.
    return 0;
  }
}

/** The other projects that have drafts, those with the most first. */
function draftsElsewhere(here: StoreOptions): Status["elsewhere"] {
  return new Projects(here.home)
    .all()
    .filter(({ id }) => id !== here.project.id)
    .map((project) => ({
      id: project.id,
      name: project.name,
      root: project.root,
      drafts: draftsIn({ ...here, project }),
    }))
    .filter(({ drafts }) => drafts > 0)
    .sort((a, b) => b.drafts - a.drafts);
}

interface StatusOptions {
  /** Also does what is slow: it asks each host for its version, and looks for drafts in other projects. */
  thorough?: boolean;
  hosted?: boolean;
}

/** It reports what is broken, and does not throw for it. */
export function readStatus(
  env: Env,
  directory: string,
  { thorough = false, hosted = false }: StatusOptions = {},
): Status {
  const home = storeHome(env);
  const unusable = new Map<string, string>();
  const attempt: Attempt = (what, check) => {
    try {
      return check();
    } catch (error) {
      // One cause, such as a file where the store should be, fails every later check too.
      if (!unusable.has(what)) unusable.set(what, messageOf(error));
      return undefined;
    }
  };
  attempt("The store", () => checkWritable(home));
  const project = attempt("The store", () => new Projects(home).open(directory, { create: false }));
  const root = project?.root ?? findCheckout(directory)?.root ?? directory;
  const { settings, problems: badSettings } = loadSettings(env, root);
  const options = project && { home, project, settings, clock: systemClock, hosted };
  const warnings: string[] = [];
  function inspect(store: ProjectStore): Contents {
    if (hosted && !(store.memories.isReady() && store.evidenceIndex.cache.covers())) warnings.push(INDEX_BEHIND);
    warnings.push(...facetFaults(store).map(facetProblem));
    return contentsOf(store);
  }
  const contents = options && attempt("The store", () => withStore(options, inspect));
  for (const folder of project ? [project.folder, join(project.folder, "evidence")] : [])
    attempt("The store", () => checkWritable(folder));
  const found = {
    store: home,
    project: project && { id: project.id, name: project.name, root },
    ...(contents ?? NO_CONTENTS),
    elsewhere: thorough && options && contents?.counts.proposed === 0 ? draftsElsewhere(options) : [],
    hosts: hostsOf(env, root, thorough, attempt),
  };
  const status = { ...found, problems: problemsOf(found, unusable, [...warnings, ...badSettings]) };
  return { ...status, next: nextCommand(status, env) };
}

/** For the `/hardwon` command: `text` for the user, and `brief` for a model. */
export function statusInHost(directory: string): { text: string; brief: string } {
  const status = readStatus(process.env, directory, { hosted: true });
  return { text: spelledOut(statusText(status)), brief: briefText(status) };
}
