import { Engine } from "../../src/runtime/engine.ts";
import { tailEvidence } from "../../src/store/evidence-tail.ts";
import { sandbox } from "../support/sandbox.ts";
import { resultOf } from "./calls.ts";

/** A live engine on a real store, fed and flushed as a host's hook does it. */
export function liveEngine({ box = sandbox(), root = "/project", ...options } = {}) {
  const store = box.open({ hosted: true, ...options });
  const engine = new Engine(store, "live");
  let made = 0;

  /** Gives the hints that the calls got. */
  function feed(id, ...calls) {
    return calls.flatMap((call) => {
      const result = resultOf(call, made++, root);
      const hint = engine.handle({ type: "result", at: result.ended, result, session: { id, root } });
      engine.flush();
      return hint.text ?? [];
    });
  }

  function memories(state) {
    return store.memories.project.index.list().filter((memory) => memory.state === state);
  }

  const evidence = (name) => [...tailEvidence(store.project.folder)()].filter(({ ev }) => !name || ev === name);
  const approveAll = () =>
    store.memories.apply({ action: "approve", ids: memories("proposed").map(({ id }) => id) }, { actor: "person" });
  return { box, store, engine, feed, memories, evidence, approveAll, [Symbol.dispose]: () => engine.close() };
}
