import { realpathSync } from "node:fs";
import { reporter } from "../errors/library.ts";
import type { Facts } from "../match/facts.ts";
import { actedLine } from "../prompt/status-lines.ts";
import { shorten } from "../prompt/words.ts";
import { isPowerShell, type SessionInfo } from "../read/call.ts";
import { redact } from "../redact/secrets.ts";
import { Engine } from "../runtime/engine.ts";
import type { Happening, Notice, Reply } from "../runtime/events.ts";
import { ProjectStore } from "../runtime/project-store.ts";
import { loadSettings } from "../runtime/settings.ts";
import { faultNotice } from "../runtime/upkeep.ts";
import { resolvePath } from "../shell/paths.ts";
import { BUNDLED_SKILLS, skillsAt } from "../skills/folders.ts";
import { isoTime, systemClock } from "../store/clock.ts";
import { storeHome } from "../store/home.ts";
import { Projects } from "../store/projects.ts";
import { messageOf } from "../store/refusal.ts";
import { FITS } from "./hook-limits.ts";
import { lookAt } from "./look/index.ts";
import type { AgentShell } from "./look/shell.ts";
import { type SignsOfLife, signsOfLife } from "./signs-of-life.ts";

interface BridgeOptions {
  /** One of the `plugins` of a host's descriptor. */
  host: string;
  directory: string;
  /** The plugin's options from the host's config. */
  options?: unknown;
  /** The process handles one event. It is no new load, so the last fault stays on record. */
  oneShot?: boolean;
  /** The user gets a line for each hint, rewrite, stop, refusal and hold. */
  showsActions?: boolean;
  /** Describes the shell of a session's command in `cwd`. It is asked only when a lesson needs to know, and may throw. */
  shell?(session: SessionRef, cwd: string): AgentShell;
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
  /** The sessions' logs know what was said. This spares a user of many sessions, or of a store that keeps nothing. */
  readonly #said = new Set<Notice["topic"]>();
  /** The session whose event is being handled. */
  #session: SessionRef | undefined;
  #engine: Engine | undefined;
  #root = "";
  #retryAt = 0;
  #signs: SignsOfLife = { loaded: isoTime(Date.now()), fault: undefined };
  #signsAt = 0;

  constructor(options: BridgeOptions) {
    this.#options = options;
    if (options.oneShot) this.#signs = {};
    else this.guard("load", () => this.#writeSigns());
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
    this.guard("load", () => this.#writeSigns());
  }

  /** Gives an event to the engine and its notices to the user. After a fault the reply is empty. */
  handle(session: SessionRef, happening: Happening): Reply {
    const hook = happening.type === "tool" ? happening.name : happening.type;
    const at = happening.type === "result" ? happening.result.ended : Date.now();
    this.#session = session;
    try {
      const engine = this.#engine ?? this.guard(hook, () => this.#open());
      if (!engine) return {};
      const look = this.#look(session, happening);
      const reply = this.guard(hook, () =>
        engine.handle({ ...happening, at, look, session: { ...session, root: this.#root } }),
      );
      // Apart from the event, so that a store that can be read but not written still gives its hints.
      this.guard(hook, () => engine.flush());
      this.guard(hook, () => this.#showLife(happening.type, at));
      for (const notice of reply?.notices ?? []) this.#show(notice);
      if (reply && this.#options.showsActions) this.guard(hook, () => this.#showAction(happening, reply));
      return reply ?? {};
    } finally {
      this.#session = undefined;
    }
  }

  /** The main agent is about to end its turn. Gives the reply that holds it back, or else ends the turn. */
  finish(session: SessionRef, mayHold = true): Reply {
    const reply = this.handle(session, { type: "finish", mayHold });
    if (reply.stop) return reply;
    this.handle(session, { type: "idle" });
    return {};
  }

  /** One of the agent's tools, which must answer even after a fault. */
  tool(session: SessionRef, name: string, input: unknown): string {
    const { text } = this.handle(session, { type: "tool", name, input });
    return text ?? `hardwon's store is not available, so nothing was read or stored: ${this.#signs.fault?.message}`;
  }

  /** The folders of the skills to offer the host. */
  skills(): string[] {
    const paths = (): string[] => [
      BUNDLED_SKILLS,
      ...loadSettings(process.env, undefined, this.#options.options).settings.skillPaths,
    ];
    return this.guard("skills", () => paths().flatMap(skillsAt)) ?? [];
  }

  /** For the `/hardwon` command. */
  async status(): Promise<{ text: string; brief: string }> {
    // Loaded on demand: no session should pay for it at start.
    return (await import("./status/read.ts")).statusInHost(this.#options.directory);
  }

  close(): void {
    this.guard("close", () => this.#engine?.close());
    this.#engine = undefined;
  }

  #open(): Engine | undefined {
    if (Date.now() < this.#retryAt) return undefined;
    this.#retryAt = Date.now() + RETRY_MS;
    const { host, directory, options } = this.#options;
    const home = this.#home;
    const project = new Projects(home).open(directory, { create: true });
    const { settings, problems } = loadSettings(process.env, project.root, options);
    // Tools report paths as the host spells them, which may be through a symbolic link.
    const below = realpathSync(directory).slice(project.root.length);
    this.#root = directory.endsWith(below) ? directory.slice(0, directory.length - below.length) : project.root;
    this.#engine = new Engine(
      new ProjectStore({ home, project, settings, clock: systemClock, hosted: true, fits: FITS[host] }),
      "live",
    );
    if (problems.length > 0)
      this.#tell({ topic: "settings", text: `${problems.join("; ")}. The default is used.`, level: "warning" });
    return this.#engine;
  }

  #look(session: SessionRef, happening: Happening): Facts {
    const call = happening.type === "result" ? happening.result : happening.type === "start" ? happening : undefined;
    return lookAt(this.#root, () => {
      if (!call) return {};
      if (isPowerShell(call)) return { kind: "powershell" };
      const workdir = call.action.kind === "shell" ? call.action.workdir : undefined;
      return this.#options.shell?.(session, resolvePath(call.cwd, workdir ?? ".")) ?? {};
    });
  }

  #showLife(type: Happening["type"], at: number): void {
    if (type === "result") this.#signs.lastResult = isoTime(at);
    const isDue = type === "result" && at - this.#signsAt > SIGNS_MS;
    if (isDue) this.#signsAt = at;
    if (isDue || type === "turn" || type === "idle") this.#writeSigns();
  }

  #writeSigns(): void {
    const all = signsOfLife(this.#home);
    all.write(this.#options.host, { ...all.read(this.#options.host), ...this.#signs, seen: isoTime(Date.now()) });
  }

  #show({ topic, text, level }: Notice): void {
    if (this.#said.has(topic)) return;
    this.#said.add(topic);
    this.#notify(`hardwon: ${text}`, level);
  }

  #showAction({ type }: Happening, { hint, rewrite, stop, isRefusal, isEcho }: Reply): void {
    const stopped = type === "finish" ? "hold" : isRefusal ? "refuse" : "stop";
    // Only its result tells whether a rewrite ran.
    if (hint && !rewrite) this.#notify(actedLine(stop ? stopped : isEcho ? "rewrite" : "hint", hint.text), "info");
  }

  /** A host's way to notify may throw, reject or never answer. None of that is worth more. */
  #notify(message: string, level: Notice["level"]): void {
    void (async () => this.#options.notify(message, level))().catch(() => {});
  }

  /** Shows a notice of the bridge's own, unless the session's log says that some process has. */
  #tell(notice: Notice): void {
    if (this.#said.has(notice.topic)) return;
    const session = this.#session && { ...this.#session, root: this.#root };
    try {
      const reply = session && this.#engine?.handle({ type: "notice", notice, session, at: Date.now() });
      if (reply?.notices?.length === 0) return;
    } catch {
      // The log cannot be read, so nobody is known to have said it.
    }
    this.#show(notice);
  }

  #fault(hook: string, error: unknown): void {
    const message = shorten(redact(messageOf(error)), 400);
    this.#signs.fault = { ts: isoTime(Date.now()), hook, message };
    this.#tell(faultNotice(message));
    try {
      this.#writeSigns();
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
