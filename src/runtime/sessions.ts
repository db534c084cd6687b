import { join } from "node:path";
import type { SessionInfo } from "../read/call.ts";
import type { Clock } from "../store/clock.ts";
import { shortHash } from "../store/hash.ts";
import { JsonFolder } from "../store/json-folder.ts";
import { Recent } from "../store/recent.ts";
import { type Checkpoint, type LogPlace, SessionLog } from "./session-log.ts";

const MAX_IN_MEMORY = 64;
const IDLE_MS = 30 * 60_000;
const MAX_DEPTH = 8;

/** A project's sessions. What it holds in memory only saves reading: the logs have it all. */
export class Sessions {
  readonly #folder: string;
  readonly #checkpoints: JsonFolder<Checkpoint>;
  readonly #clock: Clock;
  readonly #options: Pick<LogPlace, "writer" | "inMemory" | "learned">;
  readonly #held = new Recent<{ log: SessionLog; used: number }>(MAX_IN_MEMORY);
  /** Those that were used since the last flush. */
  readonly #used = new Map<string, SessionLog>();
  #fault: unknown;

  constructor(projectFolder: string, clock: Clock, options: Pick<LogPlace, "writer" | "inMemory" | "learned">) {
    this.#folder = join(projectFolder, "sessions");
    this.#checkpoints = new JsonFolder(this.#folder);
    this.#clock = clock;
    this.#options = options;
  }

  /** A session's log. If a parent is named and the log lacks it, the log learns the root session that it works for. */
  open({ id, parent }: Pick<SessionInfo, "id" | "parent">, at: number): SessionLog {
    const log = this.#used.get(id) ?? this.#hold(id, at);
    if (parent && !log.state.parent && !log.catchUp().parent)
      log.append({ type: "parent", at, parent: this.rootOf(parent, at) });
    return log;
  }

  /** The session at the top of a line of subagents. */
  rootOf(id: string, at: number): string {
    let root = id;
    for (let depth = 0; depth < MAX_DEPTH; depth++) {
      const { parent } = this.open({ id: root }, at).catchUp();
      if (!parent) break;
      root = parent;
    }
    return root;
  }

  /** Writes the checkpoints that are due, and throws if an entry could not be written. */
  flush(): void {
    const [used, fault] = [[...this.#used.values()], this.#fault];
    this.#used.clear();
    this.#fault = undefined;
    if (fault) throw fault;
    for (const log of used) if (log.needsCheckpoint) log.checkpoint();
  }

  /** Brings the checkpoints up to date. */
  close(): void {
    for (const { log } of this.#held.values()) log.leave();
    this.forget();
  }

  /** Drops what is in memory without writing it. */
  forget(): void {
    this.#held.clear();
    this.#used.clear();
  }

  /** Removes the logs and checkpoints that were last written before a time. */
  expire(before: number): void {
    this.#checkpoints.expire(before);
  }

  #hold(id: string, at: number): SessionLog {
    const now = this.#clock.now();
    for (const [other, { used }] of this.#held) {
      if (now - used < IDLE_MS) break;
      this.#held.delete(other);
    }
    const log = this.#held.get(id)?.log ?? new SessionLog(id, at, this.#placeOf(id));
    this.#held.set(id, { log, used: now });
    this.#used.set(id, log);
    return log;
  }

  #placeOf(id: string): LogPlace {
    const onFault = (error: unknown): void => {
      this.#fault ??= error;
    };
    const path = join(this.#folder, `${shortHash(id)}.logfmt`);
    return { ...this.#options, path, checkpoints: this.#checkpoints, onFault };
  }
}
