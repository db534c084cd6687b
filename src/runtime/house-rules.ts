import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { matchesPending } from "../lessons/deliver/deliver.ts";
import type { Hint } from "../lessons/deliver/hints.ts";
import { editCall, FINISH } from "../match/call.ts";
import { type Facts, firstOf } from "../match/facts.ts";
import { holdText } from "../prompt/hint.ts";
import type { Action } from "../read/call.ts";
import { failingGates, type Session } from "../session/session.ts";
import { normalPath, projectPath, resolvePath } from "../shell/paths.ts";
import type { EventOf, Reply } from "./events.ts";
import type { ProjectStore } from "./project-store.ts";
import type { SessionLog } from "./session-log.ts";

/* The lessons that are about an edit, or about the end of a turn. */

/** A file that is still to be written lies where its folder really does. */
function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

/** The files that a call changes or deletes. */
export const filesOf = (action: Action): string[] =>
  action.kind === "edit" ? [...action.files, ...(action.deleted ?? [])] : [];

/** The paths from the project's root that some files have: as they are spelled, and with `isLive` also behind their links. */
export function pathsOf(files: string[], cwd: string, root: string, isLive: boolean): string[] {
  const behind = (file: string): string =>
    projectPath(normalPath(realPath(resolvePath(cwd, file))), cwd, realPath(root));
  return [...new Set(files.flatMap((file) => [projectPath(file, cwd, root), ...(isLive ? [behind(file)] : [])]))];
}

/** What a session knows of itself. Only a gate that has failed since its call number `since` counts. */
export const factsOfSession =
  (session: Session, since = 0): Facts =>
  ({ kind, name }) =>
    kind === "failing"
      ? failingGates(session).some(({ shell, seq }) => shell.gate.kind === name && seq > since)
      : undefined;

/** The reminders that an edit brings. Each is given once, and again only after it has been followed. */
export function remindersAfter(
  store: ProjectStore,
  log: SessionLog,
  { result, session, look }: EventOf<"result">,
  facts: Facts,
): Hint[] {
  const files = pathsOf(filesOf(result.action), result.cwd, session.root, Boolean(look));
  if (files.length === 0) return [];
  return matchesPending(store, editCall(files, "done"), facts)
    .filter(({ candidate }) => !log.state.reminded.some(({ memory }) => memory === candidate.memory.id))
    .map(({ candidate: { memory }, say: text }) => {
      log.append({ type: "reminded", at: result.ended, memory: memory.id, advice: text });
      return { memory, text };
    });
}

/** Holds back a turn that is about to end. The next try goes through, and only new work can bring another hold. */
export function beforeFinish(
  store: ProjectStore,
  log: SessionLog,
  { at, mayHold = true }: EventOf<"finish">,
  look: Facts,
): Reply {
  const { id: sid, calls, held = { seq: 0, isOpen: false } } = log.catchUp();
  if (held.isOpen) log.append({ type: "held", at, isOpen: false });
  if (held.isOpen || !mayHold || calls === held.seq) return {};
  const [found] = matchesPending(store, FINISH, firstOf(factsOfSession(log.state, held.seq), look));
  if (found?.how !== "stop") return {};
  const { memory } = found.candidate;
  log.append({ type: "held", at, isOpen: true });
  store.evidence.add(at, { ev: "finish_held", sid, memory: memory.id });
  return { hint: { memory, text: found.say }, stop: holdText(found.say) };
}
