import { Recent } from "../../store/recent.ts";
import type { NestedCall } from "./api.ts";

/** The result of a call that a codemode script makes goes to the script alone. This takes our texts on to the model. */
export class CodemodeRelay {
  readonly #held = new Recent<Set<string>>();

  /** Keeps a text for the result of the call that made this one, if one did. */
  hold({ parentToolCallId: parent }: NestedCall, text: string | undefined): void {
    if (parent && text) this.#held.set(parent, (this.#held.get(parent) ?? new Set<string>()).add(text));
  }

  /** The texts to add to a result: those of the calls that it made, unless its output has them, and its own. */
  deliver(call: NestedCall, output: string, own: string | undefined): string[] {
    const held = [...(this.#held.take(call.toolCallId) ?? [])];
    const texts = own ? [...held, own] : held;
    for (const text of texts) this.hold(call, text);
    return call.parentToolCallId ? [] : texts.filter((text) => text === own || !output.includes(text));
  }
}
