import { join } from "node:path";
import { listPacks, waitingIn } from "../../lessons/packs/list.ts";
import { arePacksChosen } from "../../lessons/packs/switches.ts";
import { type TrustStatus, trustStatus } from "../../lessons/team/trust.ts";
import { count } from "../../prompt/words.ts";
import { allDamage } from "../../runtime/damage.ts";
import { facetFaults, facetProblem } from "../../runtime/facet-faults.ts";
import { ProjectStore } from "../../runtime/project-store.ts";
import { loadSettings } from "../../runtime/settings.ts";
import { openThreads } from "../../runtime/threads.ts";
import { systemClock } from "../../store/clock.ts";
import { findCheckout } from "../../store/git.ts";
import { type Env, storeHome } from "../../store/home.ts";
import { type Project, Projects } from "../../store/projects.ts";
import { messageOf } from "../../store/refusal.ts";
import { HOSTS, historyPaths } from "../list.ts";
import { type Attempt, type HostStatus, hostProblems, hostsOf } from "./host-status.ts";
import { type DraftsElsewhere, draftsElsewhere } from "./status-elsewhere.ts";
import { checkWritable } from "./store-health.ts";

export type Counts = Record<"active" | "proposed" | "stale" | "threads" | "sessions" | "calls", number>;

export interface Status {
  store: string;
  project: Pick<Project, "id" | "name" | "root"> | undefined;
  counts: Counts;
  /** Looked for only when this project has no drafts. */
  elsewhere: DraftsElsewhere[];
  /** The packs that are on, and their lessons whose rewrite or stop waits for a person. */
  packs: { enabled: string[]; waiting: string[] };
  /** Set while the repository governs. */
  trust?: TrustStatus | undefined;
  hosts: HostStatus[];
  damaged: { file: string; lines: number }[];
  /** Each names its cause. */
  problems: string[];
  /** The one command to type next. */
  next: string;
}

function readStore(store: ProjectStore): Pick<Status, "counts" | "damaged" | "packs" | "trust"> {
  const { memories, evidenceIndex } = store;
  const journals = memories.journals();
  const total = (state: "active" | "proposed" | "stale"): number =>
    journals.reduce((sum, journal) => sum + journal.index.total(state), 0);
  const sql = "SELECT count(DISTINCT sid) AS sessions, count(*) AS calls FROM lines WHERE ev = 'tool_result'";
  const { sessions = 0, calls = 0 } = evidenceIndex.cache.get<Partial<Counts>>(sql) ?? {};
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

function nextCommand({ problems, hosts, counts, damaged, packs, trust }: Omit<Status, "next">, env: Env): string {
  const unused = hosts.find(({ path, loaded, config }) => path && !(loaded && config));
  const mend = hosts.find(({ broken }) => broken)?.broken?.mend ?? hosts.find(({ outdated }) => outdated)?.outdated;
  if (mend) return mend;
  // Other problems say themselves what to mend, and come first.
  const over = damaged.length + hosts.filter(({ fault }) => fault).length;
  if (over > 0 && over === problems.length) return "hardwon repair";
  if (problems.length > 0) return "hardwon status --check";
  if (counts.proposed + counts.stale > 0 || trust?.waiting.length) return "hardwon review";
  if (packs.waiting.length > 0) return "hardwon lessons packs";
  if (unused && !unused.config) return "hardwon install --global";
  if (counts.calls === 0 && historyPaths(env).length > 0 && hosts.every(({ lastResult }) => !lastResult))
    return "hardwon learn";
  const toStart = unused ?? (counts.calls + counts.active > 0 ? undefined : hosts[0]);
  if (toStart) return HOSTS.find(({ name }) => name === toStart.program)?.program?.command ?? toStart.program;
  return counts.calls + counts.active > 0 ? "hardwon viewer" : "hardwon start";
}

/** How hardwon stands for a directory. It reports what is broken, and does not throw for it. */
export function readStatus(
  env: Env,
  directory: string,
  {
    askVersions,
    lookElsewhere = false,
    hosted = false,
  }: { askVersions: boolean; lookElsewhere?: boolean; hosted?: boolean },
): Status {
  const home = storeHome(env);
  const problems: string[] = [];
  const attempt: Attempt = (what, check) => {
    try {
      return check();
    } catch (error) {
      // One cause, such as a file where the store should be, fails every later check too.
      if (!problems.some((problem) => problem.startsWith(what)))
        problems.push(`${what} cannot be used: ${messageOf(error)}`);
      return undefined;
    }
  };
  attempt("The store", () => checkWritable(home));
  const project = attempt("The store", () => new Projects(home).open(directory, { create: false }));
  const root = project?.root ?? findCheckout(directory)?.root ?? directory;
  const { settings, problems: badSettings } = loadSettings(env, root);
  const read =
    project &&
    attempt("The store", () => {
      const store = new ProjectStore({ home, project, settings, clock: systemClock, hosted });
      try {
        store.newSlice();
        if (hosted && !(store.memories.isReady() && store.evidenceIndex.cache.covers()))
          problems.push("The index is still being built, so the counts are too low. `hardwon status` finishes it.");
        problems.push(...facetFaults(store).map(facetProblem));
        return readStore(store);
      } finally {
        store.close();
      }
    });
  for (const folder of project ? [project.folder, join(project.folder, "evidence")] : [])
    attempt("The store", () => checkWritable(folder));
  const { damaged = [], counts = { active: 0, proposed: 0, stale: 0, threads: 0, sessions: 0, calls: 0 } } = read ?? {};
  const hosts = hostsOf(env, root, askVersions, attempt);
  problems.push(
    ...badSettings,
    ...damaged.map(({ file, lines }) => `${file} has ${count(lines, "damaged line")}. The rest is read.`),
    ...hostProblems(hosts),
    ...hosts.flatMap(({ host, fault }) =>
      fault ? `A hook (${fault.hook}) failed in ${host} at ${fault.ts}: ${fault.message}` : [],
    ),
  );
  const isIdle = lookElsewhere && project && read && counts.proposed === 0;
  const status = {
    store: home,
    project: project && { id: project.id, name: project.name, root },
    counts,
    packs: read?.packs ?? { enabled: [], waiting: [] },
    trust: read?.trust,
    elsewhere: isIdle ? draftsElsewhere({ home, project, settings, clock: systemClock }) : [],
    hosts,
    damaged,
    problems,
  };
  return { ...status, next: nextCommand(status, env) };
}
