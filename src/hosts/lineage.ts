import { Recent } from "../store/recent.ts";
import type { SessionRef } from "./bridge.ts";

const LOOKUP_MS = 1000;
const MAX_DEPTH = 8;

/** Which root session each subagent works for. A resumed session is not announced, so the host may have to be asked. */
export class Lineage {
  readonly #parents = new Recent<string | undefined>(2000);
  readonly #ask: (id: string) => Promise<string | undefined>;

  constructor(ask: (id: string) => Promise<string | undefined>) {
    this.#ask = ask;
  }

  note(id: string, parent: string | undefined): void {
    this.#parents.set(id, parent);
  }

  /** Asks the host about a session that is new here, but does not wait long. */
  async learn(id: string): Promise<void> {
    if (this.#parents.has(id)) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const late = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), LOOKUP_MS);
    });
    this.note(id, await Promise.race([this.#ask(id).catch(() => undefined), late]));
    clearTimeout(timer);
  }

  of(id: string): SessionRef {
    let parent = this.#parents.get(id);
    for (let depth = 0; parent && depth < MAX_DEPTH; depth++) parent = this.#parents.get(parent) ?? parent;
    return { id, parent };
  }
}
