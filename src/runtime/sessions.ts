import { join } from "node:path";
import type { Watch } from "../lessons/outcomes.ts";
import type { SessionInfo } from "../read/call.ts";
import { newSession, type Session } from "../session/session.ts";
import type { Clock } from "../store/clock.ts";
import { JsonFolder } from "../store/json-folder.ts";

export type SessionState = Session & Watch;

const MAX_IN_MEMORY = 64;
const IDLE_MS = 30 * 60_000;

interface Held {
  session: SessionState;
  used: number;
}

/** The sessions in memory, backed by checkpoints: one that is dropped, or resumed elsewhere, carries on. */
export class Sessions {
  readonly #checkpoints: JsonFolder<SessionState>;
  readonly #clock: Clock;
  /** Least recently used first. */
  readonly #held = new Map<string, Held>();
  readonly #changed = new Set<SessionState>();

  constructor(folder: string, clock: Clock) {
    this.#checkpoints = new JsonFolder(join(folder, "sessions"));
    this.#clock = clock;
  }

  get({ id, parent }: SessionInfo, at: number): SessionState {
    const held = this.#held.get(id) ?? { session: this.#load(id, parent, at), used: 0 };
    held.used = this.#clock.now();
    held.session.parent ??= parent;
    this.#held.delete(id);
    this.#held.set(id, held);
    for (const [other, { used }] of this.#held) {
      if (this.#held.size <= MAX_IN_MEMORY && held.used - used < IDLE_MS) break;
      this.release(other);
    }
    return held.session;
  }

  /** Marks a session as holding something that a resume must know. */
  touch(session: SessionState): void {
    this.#changed.add(session);
  }

  /** Writes the checkpoints that are due. */
  save(): void {
    const due = [...this.#changed];
    this.#changed.clear();
    for (const session of due) this.#checkpoints.write(session.id, session);
  }

  /** Lets go of a session. Its next event reads the checkpoint, which another process may have moved on. */
  release(id: string): void {
    const held = this.#held.get(id);
    if (held) this.#changed.add(held.session);
    this.#held.delete(id);
  }

  releaseAll(): void {
    for (const id of this.#held.keys()) this.release(id);
  }

  /** Drops what is in memory without writing it. */
  forget(id?: string): void {
    for (const [one, { session }] of this.#held) {
      if (id !== undefined && (one !== id || this.#changed.has(session))) continue;
      this.#changed.delete(session);
      this.#held.delete(one);
    }
  }

  expire(before: number): void {
    this.#checkpoints.expire(before);
  }

  #load(id: string, parent: string | undefined, at: number): SessionState {
    const unsaved = [...this.#changed].find((session) => session.id === id);
    return unsaved ?? { ...newSession(id, parent, at), hints: [], ...this.#checkpoints.read(id) };
  }
}
