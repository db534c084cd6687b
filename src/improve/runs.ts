import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { endProcesses } from "../hosts/processes.ts";
import { isoTime } from "../store/clock.ts";
import { ifPresent, namesIn, parseJson, readText, replaceFile } from "../store/files.ts";
import { takeLock } from "../store/lock.ts";
import { checkVersion, FORMAT_VERSION } from "../store/log.ts";
import type { Project } from "../store/projects.ts";
import { Refusal } from "../store/refusal.ts";
import { fullId } from "../store/short-ids.ts";
import type { RunLedger } from "./run-ledger.ts";
import { removeScratch } from "./workspace.ts";

/** Long enough to sit out another process that only looks whether a run is alive. */
const LOCK_WAIT_MS = 500;
const STOP_WAIT_MS = 60_000;

/** A project's runs. They live in the store, so they never show in `git status`. */
export class Runs {
  readonly #folder: string;
  #holding = false;

  constructor(project: Project) {
    this.#folder = join(project.folder, "improve");
  }

  path(id: string, ...names: string[]): string {
    return join(this.#folder, "runs", id, ...names);
  }

  write(id: string, name: string, content: string | object): void {
    replaceFile(this.path(id, name), typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
  }

  read<T>(id: string, name: string): T | undefined {
    return parseJson(ifPresent(() => readText(this.path(id, name))) ?? "") as T | undefined;
  }

  save(ledger: RunLedger): void {
    this.write(ledger.id, "ledger.json", { v: FORMAT_VERSION, ...ledger });
  }

  /** Newest first. */
  list(): RunLedger[] {
    // Asked first, or a run that ends in between would be taken for an orphan.
    const isAlive = !this.#holding && this.#isLocked();
    const ledgers = namesIn(join(this.#folder, "runs")).flatMap((id) => {
      const ledger = this.read<RunLedger & { v: number }>(id, "ledger.json");
      if (ledger) checkVersion(ledger.v, this.path(id, "ledger.json"));
      return ledger ?? [];
    });
    return ledgers
      .sort((a, b) => b.started.localeCompare(a.started))
      .map((run) => (run.outcome === "running" && !isAlive ? { ...run, outcome: "orphaned" } : run));
  }

  /** The latest one, unless an id is given. */
  get(id?: string): RunLedger {
    const runs = this.list();
    const ids = runs.map((one) => one.id);
    const full = id && fullId(id, "run", ids);
    const run = runs.find((one) => full === undefined || one.id === full);
    if (run) return run;
    throw new Refusal(
      "not-found",
      id ? `There is no run ${id}. \`hardwon improve\` lists them.` : "There has been no run in this project.",
    );
  }

  /** Does some work as the project's one run, across processes. What a killed run left is cleared away first. */
  async exclusively<T>(work: () => T | Promise<T>): Promise<T> {
    const release = this.#take(LOCK_WAIT_MS);
    if (!release)
      throw new Refusal(
        "busy",
        "Another improve run is going on in this project. Follow it with `hardwon improve watch`, or end it with `hardwon improve stop`.",
      );
    this.#holding = true;
    try {
      for (const run of this.list().filter(({ outcome }) => outcome === "orphaned")) {
        await endProcesses(run.id);
        removeScratch(run.scratch);
        const reason = "its process died";
        // Reflection comes after the adoption, which stands.
        const end: Partial<RunLedger> =
          run.stage === "reflect"
            ? { outcome: "adopted", reflection: { error: reason } }
            : { outcome: "stopped", reason, ended: isoTime(Date.now()) };
        this.save({ ...run, ...end, active: [] });
      }
      return await work();
    } finally {
      this.#holding = false;
      release();
    }
  }

  isAskedToStop(id: string): boolean {
    return existsSync(this.path(id, "stop"));
  }

  clearStop(id: string): void {
    rmSync(this.path(id, "stop"), { force: true });
  }

  /** Ends the run that is going on, or clears away an orphaned one. */
  async stop(): Promise<RunLedger> {
    const run = this.list().find(({ outcome }) => outcome === "running" || outcome === "orphaned");
    if (!run) throw new Refusal("not-found", "No run is going on in this project.");
    // Asked through a file rather than a signal, since a recorded process id may by now be another program's.
    this.write(run.id, "stop", "");
    this.#take(STOP_WAIT_MS)?.();
    return this.exclusively(() => this.get(run.id));
  }

  /** Keeps the newest runs, and every one that waits for a decision. */
  prune(keep: number): void {
    const old = this.list()
      .filter(({ outcome }) => outcome !== "pending")
      .slice(keep);
    for (const { id } of old) rmSync(this.path(id), { recursive: true, force: true });
  }

  #take(waitMs: number): (() => void) | undefined {
    try {
      return takeLock(join(this.#folder, "lock.sqlite"), waitMs);
    } catch (error) {
      if (error instanceof Refusal && error.kind === "busy") return undefined;
      throw error;
    }
  }

  #isLocked(): boolean {
    if (!existsSync(this.#folder)) return false;
    const release = this.#take(0);
    release?.();
    return !release;
  }
}
