import { realpathSync } from "node:fs";
import { reporter } from "../errors/library.ts";
import { receiveShared } from "../lessons/team/receive.ts";
import { count, shorten } from "../prompt/words.ts";
import type { SessionInfo, ToolResult } from "../read/call.ts";
import { redact } from "../redact/secrets.ts";
import { handoff, sessionDigest } from "../runtime/digest.ts";
import { Engine } from "../runtime/engine.ts";
import { ProjectStore } from "../runtime/project-store.ts";
import { loadSettings } from "../runtime/settings.ts";
import { runTool } from "../runtime/tools/index.ts";
import { BUNDLED_SKILLS, skillsAt } from "../skills/folders.ts";
import { isoTime, systemClock } from "../store/clock.ts";
import { storeHome } from "../store/home.ts";
import { Projects } from "../store/projects.ts";
import { messageOf, Refusal } from "../store/refusal.ts";
import { type HostName, type SignsOfLife, signsOfLife } from "./signs-of-life.ts";

export interface BridgeOptions {
  host: HostName;
  directory: string;
  /** The plugin's options from the host's config. */
  options?: unknown;
  /** Shows the user a line, without involving the model. */
  notify(message: string, level: "info" | "warning"): unknown;
}

export type SessionRef = Omit<SessionInfo, "root">;

/** How long a store that could not be opened is left alone, and how often signs of life are written. */
const RETRY_MS = 30_000;
const SIGNS_MS = 60_000;

/** All that a host's plugin does, in no host's terms. No method throws: a fault costs one warning and no more. */
export class Bridge {
  readonly #options: BridgeOptions;
  readonly #home = storeHome(process.env);
  readonly #report = reporter();
  readonly #said = new Set<string>();
  #engine: Engine | undefined;
  #root = "";
  #retryAt = 0;
  #signs: SignsOfLife = { loaded: isoTime(Date.now()), fault: undefined };
  #signsAt = 0;

  constructor(options: BridgeOptions) {
    this.#options = options;
    this.guard("load", () => this.#beat());
  }

  /** Runs part of a hook, and gives `undefined` if it throws. */
  guard<T>(hook: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.#fault(hook, error);
      return undefined;
    }
  }

  /** Wraps a hook so that nothing that it throws or rejects with reaches the host. */
  hook<Args extends unknown[], T>(
    name: string,
    work: (...args: Args) => T,
  ): (...args: Args) => Promise<Awaited<T> | undefined> {
    return async (...args): Promise<Awaited<T> | undefined> => {
      try {
        return await work(...args);
      } catch (error) {
        this.#fault(name, error);
        return undefined;
      }
    };
  }

  setVersion(version: string | undefined): void {
    if (!version || version === this.#signs.version) return;
    this.#signs.version = version;
    this.guard("load", () => this.#beat());
  }

  /** Takes a finished call, and gives the hint to append to it, if there is one. */
  result(session: SessionRef, result: ToolResult): string | undefined {
    return this.#use("result", session, (engine, info) => {
      const hint = engine.feed(info, { type: "result", at: result.ended, result });
      this.#signs.lastResult = isoTime(result.ended);
      if (result.ended - this.#signsAt > SIGNS_MS) {
        this.#signsAt = result.ended;
        this.guard("result", () => this.#beat());
      }
      return hint?.text;
    });
  }

  turnStarted(session: SessionRef): void {
    this.#use("turn", session, (engine, info) => {
      engine.feed(info, { type: "turn", at: Date.now() });
      try {
        receiveShared(engine.store);
      } catch (error) {
        // With the lock taken, the team's lessons arrive on a later turn.
        if (!(error instanceof Refusal && error.kind === "busy")) throw error;
      }
    });
  }

  turnEnded(session: SessionRef): void {
    this.#use("idle", session, (engine, info) => {
      engine.feed(info, { type: "idle", at: Date.now() });
      engine.sweep();
      this.#beat();
      // Neither loses anything or throws, and both are worth a word if they last a whole turn.
      engine.lessons.queue.flush();
      const [damage] = engine.store.memories.project.cache.damage();
      if (engine.lessons.queue.isHeldUp)
        this.#warn("another process holds the store's lock, so a draft is filed later");
      if (damage) this.#warn(`${damage.name} has ${count(damage.damaged, "damaged line")}`);
      const waiting = session.parent ? 0 : engine.store.memories.project.index.total("proposed");
      if (waiting > 0)
        this.#sayOnce("drafts", `${count(waiting, "draft")} waiting for review. Run: hardwon viewer`, "info");
    });
  }

  /** Records a compaction, and gives the handoff for its summariser. */
  compacting(session: SessionRef): string | undefined {
    return this.#use("compaction", session, (engine, info) => {
      engine.feed(info, { type: "compaction", at: Date.now() });
      return handoff(engine.store, engine.sessions.get(info, Date.now()));
    });
  }

  digest(session: SessionRef): string | undefined {
    return this.#use("digest", session, (engine, info) => {
      const state = engine.sessions.get(info, Date.now());
      if (!state.digest) engine.sessions.touch(state);
      return sessionDigest(engine.store, state);
    });
  }

  tool(session: SessionRef, name: string, input: unknown): string {
    const reply = this.#use(name, session, (engine, info) => runTool(engine, info, name, input));
    return reply ?? `hardwon's store is not available, so nothing was read or stored: ${this.#signs.fault?.message}`;
  }

  /** The folders of the skills to offer the host. */
  skills(): string[] {
    const paths = (): string[] => [
      BUNDLED_SKILLS,
      ...loadSettings(process.env, undefined, this.#options.options).settings.skillPaths,
    ];
    return this.guard("skills", () => paths().flatMap(skillsAt)) ?? [];
  }

  /** For the `/hardwon` command. `brief` holds counts only, so a model may see it. */
  async status(): Promise<{ text: string; brief: string }> {
    // Loaded on demand: no session should pay for it at start.
    const [{ readStatus }, { statusText, memoriesLine }] = await Promise.all([
      import("./setup/status.ts"),
      import("./setup/status-text.ts"),
    ]);
    const status = readStatus(process.env, this.#options.directory, { askVersions: false });
    return { text: statusText(status), brief: `hardwon's memories: ${memoriesLine(status.counts)}` };
  }

  close(): void {
    this.guard("close", () => this.#engine?.close());
    this.#engine = undefined;
  }

  #use<T>(hook: string, session: SessionRef, work: (engine: Engine, info: SessionInfo) => T): T | undefined {
    const engine = this.#engine ?? this.guard(hook, () => this.#open());
    if (!engine) return undefined;
    const outcome = this.guard(hook, () => {
      engine.dropPurged();
      return work(engine, { ...session, root: this.#root });
    });
    // Apart from the work, so that a store that can be read but not written still gives its hints.
    this.guard(hook, () => engine.flush());
    return outcome;
  }

  #open(): Engine | undefined {
    if (Date.now() < this.#retryAt) return undefined;
    this.#retryAt = Date.now() + RETRY_MS;
    const { directory, options } = this.#options;
    const home = this.#home;
    const project = new Projects(home).open(directory, { create: true });
    const { settings, problems } = loadSettings(process.env, project.root, options);
    if (problems.length > 0) this.#sayOnce("settings", `${problems.join("; ")}. The default is used.`, "warning");
    // Tools report paths as the host spells them, which may be through a symbolic link.
    const below = realpathSync(directory).slice(project.root.length);
    this.#root = directory.endsWith(below) ? directory.slice(0, directory.length - below.length) : project.root;
    this.#engine = new Engine(new ProjectStore({ home, project, settings, clock: systemClock, hosted: true }), "live");
    return this.#engine;
  }

  #beat(): void {
    const all = signsOfLife(this.#home);
    all.write(this.#options.host, { ...all.read(this.#options.host), ...this.#signs });
  }

  #sayOnce(topic: string, message: string, level: "info" | "warning"): void {
    if (this.#said.has(topic)) return;
    this.#said.add(topic);
    // A host's way to notify may throw, reject or never answer. None of that is worth more.
    void (async () => this.#options.notify(`hardwon: ${message}`, level))().catch(() => {});
  }

  #warn(problem: string): void {
    this.#sayOnce("fault", `${problem} (your tools are not affected). Run: hardwon status`, "warning");
  }

  #fault(hook: string, error: unknown): void {
    const message = shorten(redact(messageOf(error)), 400);
    this.#signs.fault = { ts: isoTime(Date.now()), hook, message };
    this.#warn(message);
    try {
      this.#beat();
      if (this.#engine)
        this.#report(this.#engine.store.project, {
          level: "error",
          component: "hardwon",
          what: error,
          context: { hook },
        });
    } catch {
      // The store is what failed. `status` finds that out for itself.
    }
  }
}
