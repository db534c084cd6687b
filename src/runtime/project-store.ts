import { FILING } from "../errors/filing.ts";
import { HOSTED_INDEX_WAIT_MS, Memories } from "../memory/memories.ts";
import type { Strikes } from "../memory/tally.ts";
import type { Fits } from "../prompt/budget.ts";
import type { Clock } from "../store/clock.ts";
import { EvidenceLog } from "../store/evidence.ts";
import { EvidenceIndex } from "../store/evidence-index.ts";
import type { Project } from "../store/projects.ts";
import type { Settings } from "./settings.ts";

export interface StoreOptions {
  home: string;
  project: Project;
  settings: Settings;
  clock: Clock;
  /** Inside a host, where hooks must never wait. */
  hosted?: boolean;
  everyPack?: boolean;
  fits?: Fits | undefined;
}

/** One project's part of the store, opened. Nothing is read or made until it is used. */
export class ProjectStore {
  readonly home: string;
  readonly project: Project;
  readonly settings: Settings;
  readonly clock: Clock;
  readonly hosted: boolean;
  readonly everyPack: boolean;
  readonly fits: Fits;
  readonly memories: Memories;
  readonly evidence: EvidenceLog;
  readonly evidenceIndex: EvidenceIndex;

  constructor({ home, project, settings, clock, hosted = false, everyPack = false, fits = () => true }: StoreOptions) {
    this.everyPack = everyPack;
    this.fits = fits;
    this.home = home;
    this.project = project;
    this.settings = settings;
    this.clock = clock;
    this.hosted = hosted;
    this.evidence = new EvidenceLog(project.folder, clock);
    this.evidenceIndex = new EvidenceIndex(project.folder, FILING, hosted ? HOSTED_INDEX_WAIT_MS : undefined);
    const hintBudget = settings.budgets.hint;
    this.memories = new Memories({ home, project, clock, hosted, hintBudget, evidence: this.evidence });
  }

  /** Marks all that is written from now on as a run of `learn`'s, so that it can be taken back. */
  markAs(run: string | undefined): void {
    this.evidence.learned = this.memories.learned = this.memories.project.tally.learned = run;
  }

  /** The one count of an error, which outlives its evidence. */
  strikes(error: string): Strikes {
    return this.memories.project.tally.strikes(error);
  }

  /** Inside a host, lets each index catch up by one more slice. */
  newSlice(): void {
    if (!this.hosted) return;
    for (const { cache } of [this.memories.project, this.memories.journal(true), this.evidenceIndex]) cache.newSlice();
  }

  /** Does the work of one event or report: with a new slice, and with one look at the journals. */
  atOnce<T>(work: () => T): T {
    this.newSlice();
    return this.memories.project.cache.atOnce(() => this.memories.journal(true).cache.atOnce(work));
  }

  close(): void {
    this.memories.close();
    this.evidenceIndex.cache.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}

/** Opens a store for one question. It stands in for `using`, which a host's Node may lack. */
export function withStore<T>(options: StoreOptions, ask: (store: ProjectStore) => T): T {
  const store = new ProjectStore(options);
  try {
    store.newSlice();
    return ask(store);
  } finally {
    store.close();
  }
}
