import { readFileSync } from "node:fs";
import { join } from "node:path";
import { listMemories } from "../../src/memory/recall.ts";
import { discardDatabase } from "../../src/store/discard.ts";
import { sandbox, tempFolder } from "../support/sandbox.ts";

export const PERSON = { actor: "person", reason: "a reason" };

export const body = (content, more = {}) => ({ type: "context", scope: "general", content, tags: [], ...more });

/** Starting git is slow, and most tests need none. */
export const plainSandbox = () => sandbox({ project: tempFolder() });

export const add = (store, content, more = {}, origin = {}) =>
  store.memories.apply({ action: "add", body: body(content, more) }, { ...PERSON, ...origin });

export const propose = (store, content, more = {}) =>
  store.memories.apply({ action: "propose", body: body(content, more) }, { actor: "agent" });

export const contents = (store, ...states) =>
  listMemories(store.memories, { states: states.length > 0 ? states : ["active"] })
    .map(({ content }) => content)
    .sort();

export const journalPath = (store) => join(store.project.folder, "journal.logfmt");
export const journalText = (store) => readFileSync(journalPath(store), "utf8");

/** A clock that a test moves by hand, with ids that count up. */
export function handClock(start = Date.UTC(2026, 0, 1)) {
  let ids = 0;
  const clock = { time: start, now: () => clock.time++, id: () => `id${++ids}` };
  return clock;
}

let calls = 0;

/** The event of a finished shell call. */
export function shell(store, command, output, exit) {
  const at = store.clock.now();
  const action = { kind: "shell", command, exit };
  const result = { call: `c${++calls}`, tool: "bash", action, status: "done", output, started: at, ended: at };
  return { type: "result", at, result: { ...result, cwd: store.project.root } };
}

/** The next question builds the project's index again. */
export function dropIndex(store) {
  store.memories.project.cache.close();
  discardDatabase(join(store.project.folder, "index.sqlite"));
}
