import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import fc from "fast-check";
import { listMemories, recall } from "../../src/memory/recall.ts";
import { operationLog } from "../../src/memory/versions.ts";
import { Refusal } from "../../src/store/refusal.ts";
import { body, dropIndex, handClock, journalPath, journalText, PERSON, plainSandbox } from "./support.ts";

const CURRENT = ["proposed", "active", "stale"];
const MOVES = {
  approve: ["active", ["proposed", "stale", "rejected"]],
  reject: ["rejected", ["proposed", "stale"]],
  delete: ["deleted", [...CURRENT, "rejected"]],
  block: ["blocked", [...CURRENT, "rejected", "deleted"]],
  stale: ["stale", ["active"]],
};

/** The rules, kept naively: each memory is known by its content, and each operation by a copy of the world before it. */
class Model {
  states = new Map();
  proposals = new Set();
  log = [];

  /** Gives the new states by content, or nothing if the operation must be refused. */
  changes({ action, one, other, fresh, target }) {
    const state = this.states.get(one);
    if (action in MOVES) return MOVES[action][1].includes(state) && { [one]: MOVES[action][0] };
    switch (action) {
      case "add":
        return { [fresh]: "active" };
      case "propose":
        return { [fresh]: "proposed" };
      case "import":
        return { [fresh]: "proposed", [`${fresh} too`]: "proposed" };
      case "edit":
        return CURRENT.includes(state) && { [fresh]: state === "active" ? state : "proposed", [one]: "superseded" };
      case "merge": {
        const both = [state, this.states.get(other)];
        if (one === other || !both.every((each) => CURRENT.includes(each))) return false;
        return { [fresh]: both.includes("active") ? "active" : "proposed", [one]: "superseded", [other]: "superseded" };
      }
      case "snapshot":
        return {};
      case "undo":
        return this.#canUndo(target) && Object.fromEntries(target.names.map((name) => [name, target.before.get(name)]));
      case "restore":
        return target && !this.isUndone(target) && this.#restore(target);
    }
  }

  isUndone(entry) {
    return this.log.some((later) => later.undoes === entry && !this.isUndone(later));
  }

  #canUndo(target) {
    if (!target || this.isUndone(target)) return false;
    const since = this.log.slice(this.log.indexOf(target));
    const stands = (later) => !this.isUndone(later) && !since.includes(later.undoes);
    return !since.slice(1).some((later) => stands(later) && later.names.some((name) => target.names.includes(name)));
  }

  #restore({ before }) {
    const wanted = [...this.states].map(([name, now]) => {
      const isLater = this.proposals.has(name) && !before.has(name);
      if (!isLater) return [name, before.get(name)];
      return [name, [undefined, "rejected", "blocked", "deleted"].includes(now) ? now : "proposed"];
    });
    return Object.fromEntries(wanted.filter(([name, state]) => state !== this.states.get(name)));
  }

  record(action, op, names, changes, target) {
    this.log.push({ action, op, names, before: new Map(this.states), undoes: action === "undo" ? target : undefined });
    for (const [name, state] of Object.entries(changes)) {
      if (action === "propose" || action === "import") this.proposals.add(name);
      this.states.set(name, state);
    }
  }
}

function operationOf({ action, one, other, fresh, target }, ids) {
  const [id, otherId] = [one, other].map((name) => ids.get(name) ?? "none");
  if (action in MOVES) return { action, ids: [id], note: "a note" };
  if (action === "import") return { action, bodies: [body(fresh), body(`${fresh} too`)], approve: false };
  if (action === "edit") return { action, id, wording: { content: fresh } };
  if (action === "merge") return { action, ids: [id, otherId], content: fresh };
  if (action === "undo") return { action, target: target?.op ?? "none" };
  if (action === "restore") return { action, target: target?.name ?? "none" };
  return { action, body: body(fresh), target: action === "snapshot" ? fresh : undefined };
}

const ACTIONS = [...Object.keys(MOVES), "add", "propose", "import", "edit", "merge", "snapshot", "restore"];
const step = fc.tuple(fc.constantFrom(...ACTIONS, "undo", "undo", "undo", "undo", "undo"), fc.nat(4), fc.nat(40));

const answers = ({ memories }) => ({
  all: listMemories(memories, {}),
  found: recall(memories, "fact too", { limit: 100 }),
  log: operationLog(memories),
  active: memories.project.index.total("active"),
});

test("random operations agree with a simple model, the journal only grows, and a rebuilt index answers the same", () => {
  const done = new Set();
  const property = fc.property(fc.array(step, { minLength: 20, maxLength: 60 }), (steps) => {
    using store = plainSandbox().open({ clock: handClock() });
    const [model, ids] = [new Model(), new Map()];
    let journal = "";
    for (const [index, [action, recent, any]] of steps.entries()) {
      const names = [...model.states.keys()];
      const snapshots = model.log.filter((entry) => entry.action === "snapshot");
      const target = action === "restore" ? snapshots[any % snapshots.length] : model.log.at(-1 - recent);
      const choice = {
        action,
        one: names.at(-1 - recent),
        other: names[any % names.length],
        fresh: `fact ${index}`,
        target,
      };
      const changes = model.changes(choice);
      const apply = () => store.memories.apply(operationOf(choice, ids), PERSON);
      if (changes) {
        const { op } = apply();
        // A restore may also name a memory whose state stays, to give it back its earlier successor.
        const { operations } = store.memories.project;
        const named = action === "restore" ? operations.effects(operations.get(op)).map(({ content }) => content) : [];
        model.record(action, op, [...Object.keys(changes), ...named], changes, target);
        model.log.at(-1).name = choice.fresh;
        done.add(action === "undo" ? `undo of ${target.action}` : action);
      } else expect(apply).toThrow(Refusal);

      const stored = listMemories(store.memories, {});
      for (const { content, id } of stored) ids.set(content, id);
      expect(Object.fromEntries(stored.map(({ content, state }) => [content, state]))).toEqual(
        Object.fromEntries(model.states),
      );
      const now = existsSync(journalPath(store)) ? journalText(store) : "";
      expect(changes ? now.length > journal.length && now.startsWith(journal) : now === journal).toBe(true);
      journal = now;
    }
    const live = answers(store);
    expect(live.log.map(({ undone }) => undone).reverse()).toEqual(model.log.map((entry) => model.isUndone(entry)));
    dropIndex(store);
    expect(answers(store)).toEqual(live);
  });
  fc.assert(property, { seed: 20_260_102, numRuns: 100, endOnFailure: true });
  expect([...done]).toEqual(expect.arrayContaining([...ACTIONS, "undo of undo", "undo of restore", "undo of merge"]));
}, 180_000);
