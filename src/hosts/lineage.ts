import { Recent } from "../store/recent.ts";
import type { Bridge } from "./bridge.ts";
import { unlessLate } from "./unless-late.ts";

/** Tells the runtime which session started a subagent. A resumed session is not announced, so the host may have to be asked. */
export class Lineage {
  /** Whether each session is a subagent's. The parent itself is in the session's log. */
  readonly #known = new Recent<boolean>();
  readonly #bridge: Bridge;
  readonly #ask: (id: string) => Promise<string | undefined>;

  constructor(bridge: Bridge, ask: (id: string) => Promise<string | undefined>) {
    this.#bridge = bridge;
    this.#ask = ask;
  }

  note(id: string, parent: string | undefined): void {
    this.#known.set(id, Boolean(parent));
    if (parent) this.#bridge.handle({ id, parent }, { type: "parent" });
  }

  isSubagent(id: string): boolean {
    return this.#known.get(id) === true;
  }

  /** Asks the host about a session that is new here, but does not wait long. */
  async learn(id: string): Promise<void> {
    if (this.#known.has(id)) return;
    this.note(id, await unlessLate(this.#ask(id)));
  }
}
