import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { FoundHost } from "../hosts/find-headless.ts";
import { endProcesses } from "../hosts/processes.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import { makeFolder } from "../store/files.ts";
import { IMPROVE_SCRATCH } from "../store/home.ts";
import { Children, Halt } from "./children.ts";
import type { RunLedger, Stage } from "./run-ledger.ts";
import type { Runs } from "./runs.ts";
import { removeScratch } from "./workspace.ts";

/** What a run needs from its caller. */
export interface Lab {
  store: ProjectStore;
  runs: Runs;
  onStage(stage: Stage, children: number): void;
}

const STOP_POLL_MS = 200;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Keeps a run within its limits: time, money, `stop` and Ctrl-C. However it ends, nothing of it is left behind. */
export class Supervisor {
  readonly children: Children;
  readonly #lab: Lab;
  readonly #ledger: RunLedger;
  readonly #controller = new AbortController();
  readonly #timers: ReturnType<typeof setTimeout>[];
  readonly #interrupt = (): void => this.#controller.abort(new Halt("stopped", "it was interrupted"));

  constructor(lab: Lab, ledger: RunLedger, host: FoundHost) {
    const { runs, store } = lab;
    const controller = this.#controller;
    this.#lab = lab;
    this.#ledger = ledger;
    runs.clearStop(ledger.id);
    ledger.scratch = realpathSync(mkdtempSync(join(tmpdir(), IMPROVE_SCRATCH)));
    runs.save(ledger);
    this.children = new Children({ ledger, runs, host, settings: store.settings, controller });
    this.#timers = [setInterval(() => this.#stopIfAsked(), STOP_POLL_MS), this.#limit("runMinutes", "the run")];
    for (const signal of SIGNALS) process.on(signal, this.#interrupt);
  }

  /** A folder with nothing in it, for a child that must not see the project. */
  emptyFolder(name: string): string {
    const path = join(this.#ledger.scratch, name);
    makeFolder(path);
    return path;
  }

  /** Runs a stage's children, as many together as the mode allows. The first that fails ends the others. */
  async stage<Item, Result>(
    stage: Stage,
    items: Item[],
    work: (item: Item, index: number) => Promise<Result>,
  ): Promise<Result[]> {
    const { runs, store, onStage } = this.#lab;
    const { signal } = this.#controller;
    this.#ledger.stage = stage;
    runs.save(this.#ledger);
    onStage(stage, items.length);
    const timer = this.#limit("stageMinutes", `the stage ${stage}`);
    const results: Result[] = [];
    const waiting = items.entries();
    const worker = async (): Promise<void> => {
      for (const [index, item] of waiting) if (!signal.aborted) results[index] = await work(item, index);
    };
    const together = this.#ledger.mode === "parallel" ? store.settings.improve.maxParallel : 1;
    this.children.together = Math.min(together, items.length);
    await Promise.all(Array.from({ length: together }, () => worker().catch((error) => this.#controller.abort(error))));
    clearTimeout(timer);
    // Or a request that came since the last poll would be lost, and `--yes` would go on to adopt.
    this.#stopIfAsked();
    signal.throwIfAborted();
    return results;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const timer of this.#timers) clearTimeout(timer);
    await endProcesses(this.#ledger.id);
    removeScratch(this.#ledger.scratch);
    for (const signal of SIGNALS) process.off(signal, this.#interrupt);
  }

  #stopIfAsked(): void {
    if (this.#lab.runs.isAskedToStop(this.#ledger.id))
      this.#controller.abort(new Halt("stopped", "it was asked to stop"));
  }

  #limit(setting: "stageMinutes" | "runMinutes", what: string): ReturnType<typeof setTimeout> {
    const minutes = this.#lab.store.settings.improve[setting];
    const halt = new Halt("capped", `${what} took longer than improve.${setting}, which is ${minutes}`);
    return setTimeout(() => this.#controller.abort(halt), minutes * 60_000);
  }
}
