import { closeSync, openSync, readdirSync, readSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { anyHostWith, HISTORY_READERS } from "../hosts/list.ts";
import type { RecordedSession, SessionHead } from "../hosts/recorded.ts";
import { count } from "../prompt/words.ts";
import type { SessionEvent } from "../read/call.ts";
import { clip } from "../read/index.ts";
import { toSlashes } from "../shell/paths.ts";
import { IMPROVE_SCRATCH } from "../store/home.ts";
import { messageOf, Refusal } from "../store/refusal.ts";
import { type Database, openReadOnly } from "../store/sqlite.ts";
import { parseFile } from "./parse-file.ts";

/** Trimmed events up to this much in all are kept. Other files are read again when their turn comes, to keep memory flat. */
const KEPT_BYTES = 48 * 1024 * 1024;
/** About what an event takes beside its output and its action. */
const EVENT_BYTES = 600;
const LAST_TIME = Date.UTC(9999, 0);
const HISTORY_NAME = /\.(?:jsonl?|jsonl\.zst|ndjson|db)$/i;

export interface FileProblem {
  path: string;
  reason: string;
  /** The whole file was left out, rather than a part of it. */
  skipped: boolean;
}

export interface PastSession extends SessionHead {
  /** In time order. */
  events(): SessionEvent[];
}

function isDatabase(path: string): boolean {
  if (/\.jsonl?$/.test(path)) return false;
  const file = openSync(path, "r");
  try {
    const start = Buffer.alloc(15);
    readSync(file, start);
    return start.toString() === "SQLite format 3";
  } finally {
    closeSync(file);
  }
}

/** Lets go of the output that will not be read, since sessions that overlap in time are in memory together. */
function trimmed(event: SessionEvent): SessionEvent {
  if (event.type !== "result") return event;
  const { action, status, output } = event.result;
  const kept = action.kind === "shell" || status === "thrown" ? clip(output) : "";
  // Copied, because a part of a string keeps the whole of it alive.
  if (kept.length < output.length) event.result.output = Buffer.from(kept).toString();
  return event;
}

function bytesOf(event: SessionEvent): number {
  if (event.type !== "result") return EVENT_BYTES;
  const { action, output } = event.result;
  return EVENT_BYTES + output.length + JSON.stringify(action).length;
}

const isHistory = ({ directory }: SessionHead): boolean => !toSlashes(directory).includes(`/${IMPROVE_SCRATCH}`);

/** The sessions in some files and folders. They are only ever read. */
export class History {
  readonly sessions: PastSession[] = [];
  readonly problems: FileProblem[] = [];
  readonly #databases: Database[] = [];
  readonly #visited = new Set<string>();
  #kept = 0;

  constructor(paths: string[]) {
    const missing = paths.find((path) => !statSync(path, { throwIfNoEntry: false }));
    if (missing) throw new Refusal("not-found", `${resolve(missing)} does not exist.`);
    for (const path of paths) this.#visit(path, true);
    this.sessions.sort((a, b) => a.started - b.started || (a.id < b.id ? -1 : Number(a.id > b.id)));
  }

  [Symbol.dispose](): void {
    for (const database of this.#databases) database.close();
  }

  #visit(path: string, named: boolean): void {
    try {
      const stats = statSync(path);
      if (!stats.isDirectory() && !(stats.isFile() && (named || HISTORY_NAME.test(path)))) return;
      const real = realpathSync(path);
      if (this.#visited.has(real)) return;
      this.#visited.add(real);
      if (stats.isDirectory()) {
        const names = readdirSync(path).filter((name) => name !== "node_modules" && name !== ".git");
        for (const name of names.sort()) this.#visit(join(path, name), false);
        return;
      }
      const found = isDatabase(path) ? this.#readDatabase(path) : this.#readFile(path);
      // Hosts keep other JSON beside their sessions, which is no fault unless the user named it.
      if (!found && named) throw new Refusal("invalid", `it is not a session of ${anyHostWith("history")}`);
    } catch (error) {
      this.problems.push({
        path,
        reason: messageOf(error).replace(`${path} is`, "it is").replace(/\.$/, ""),
        skipped: true,
      });
    }
  }

  #readDatabase(path: string): boolean {
    const database = openReadOnly(path);
    this.#databases.push(database);
    const found = HISTORY_READERS.map((reader) => reader.fromDatabase?.(database));
    // Of a session that two readers find, the first one's is kept.
    const unique = new Map(
      found
        .flatMap((sessions) => sessions ?? [])
        .toReversed()
        .map((one) => [one.id, one]),
    );
    for (const session of [...unique.values()].filter(isHistory))
      this.sessions.push({ ...session, events: () => this.#events(path, session.id, () => session) });
    return found.some(Boolean);
  }

  #readFile(path: string): boolean {
    const { sessions, broken, damage } = parseFile(path);
    if (broken.length > 0) {
      const reason = `${count(broken.length, "line")} could not be read (line ${broken.slice(0, 5).join(", ")})`;
      this.problems.push({ path, reason: damage ? `${reason}; the file is ${damage}` : reason, skipped: false });
    }
    for (const session of sessions.filter(isHistory)) {
      const events = this.#kept < KEPT_BYTES ? this.#keep(path, session) : this.#reread(path, session.id);
      this.sessions.push({ ...session, events });
    }
    return sessions.length > 0;
  }

  #keep(path: string, session: RecordedSession): PastSession["events"] {
    const events = this.#events(path, session.id, () => session);
    for (const event of events) this.#kept += bytesOf(event);
    return once(events);
  }

  #reread(path: string, id: string): PastSession["events"] {
    return () => this.#events(path, id, () => parseFile(path).sessions.find((session) => session.id === id));
  }

  #events(path: string, id: string, load: () => RecordedSession | undefined): SessionEvent[] {
    let damaged = 0;
    try {
      const all = load()?.events(() => damaged++) ?? [];
      const events = all.filter(({ at }) => at > 0 && at < LAST_TIME);
      damaged += all.length - events.length;
      if (damaged > 0)
        this.problems.push({ path, reason: `${count(damaged, "record")} of ${id} could not be read`, skipped: false });
      return events.map(trimmed).sort((a, b) => a.at - b.at);
    } catch (error) {
      this.problems.push({ path, reason: messageOf(error), skipped: true });
      return [];
    }
  }
}

/** Lets go of a session's events once they have been given. */
const once = (events: SessionEvent[]) => (): SessionEvent[] => events.splice(0);
