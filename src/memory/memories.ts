import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { commandLine } from "../prompt/words.ts";
import { redact } from "../redact/secrets.ts";
import { type Clock, isoTime } from "../store/clock.ts";
import type { EvidenceLog } from "../store/evidence.ts";
import { ifPresent } from "../store/files.ts";
import { globalFolder, JOURNAL_FILE } from "../store/home.ts";
import { type Project, Projects } from "../store/projects.ts";
import { Refusal } from "../store/refusal.ts";
import { admit } from "./admit.ts";
import { commit, finishInterrupted, type Journals } from "./commit.ts";
import { FirstDrafts } from "./first-drafts.ts";
import { Journal } from "./journal.ts";
import type { JournalEntry } from "./journal-format.ts";
import { type Actor, type Body, type Memory, NO_ACTION, noSuchMemory, type Standing } from "./memory.ts";
import { MOVE, splitForMove } from "./moving.ts";
import { type Operation, plan } from "./operations.ts";

interface MemoriesOptions {
  home: string;
  project: Project;
  clock: Clock;
  evidence: EvidenceLog;
  hintBudget: number;
  /** Inside a host, where only the agent's own tools may wait for the lock. */
  hosted: boolean;
}

/** Who does something, and why. */
export interface Origin {
  actor: Actor;
  reason?: string | undefined;
  /** The agent's session. */
  session?: string | undefined;
  /** Puts a new memory or a snapshot in the global journal. */
  global?: boolean | undefined;
  /** The memories that a person was shown, each with its `updated`. If one has changed since, nothing is done. */
  seen?: Record<string, string> | undefined;
}

export interface Done {
  op: string;
  action: string;
  /** The memory that it created, or the first that it changed. */
  id: string | undefined;
  changed: number;
}

const NEED_A_REASON = ["edit", "delete", "block", "unblock"];
const MAX_REASON = 500;
const LOCK_WAIT_MS = 10_000;
/** Another process holds the index for about a millisecond at a time, which even a hook can sit out. */
export const HOSTED_INDEX_WAIT_MS = 50;
/** An agent's tool runs in the host's own thread, so it sits out another writer and no more. */
const TOOL_WAIT_MS = 500;

/** The new text that an operation brings, if any. */
function typedIn(operation: Operation): string | undefined {
  if (operation.action === "add") return "body" in operation ? operation.body.content : undefined;
  if (operation.action === "edit") return operation.wording.content;
  return operation.action === "merge" ? operation.content : undefined;
}

/** A project's memories with the global ones beside them, and the one door through which they change. */
export class Memories {
  /** The run of `learn` that is writing. */
  learned: string | undefined;
  readonly project: Journal;
  readonly firstDrafts: FirstDrafts;
  readonly #global: Journal;
  readonly #pair: Journals;
  readonly #options: MemoriesOptions;

  constructor(options: MemoriesOptions) {
    const { home, project, hosted } = options;
    const waitMs = hosted ? HOSTED_INDEX_WAIT_MS : LOCK_WAIT_MS;
    this.#options = options;
    this.project = new Journal({ folder: project.folder, global: false, waitMs });
    this.#global = new Journal({ folder: globalFolder(home), global: true, waitMs });
    this.firstDrafts = new FirstDrafts(home, project.id);
    this.#pair = { project: this.project, global: this.#global };
    if (!hosted) this.finishInterrupted();
  }

  /** Finishes an operation that a kill left in one journal of the two. Inside a host, it never waits. */
  finishInterrupted(): void {
    finishInterrupted(this.#pair, this.#patience({ actor: "trigger" }));
  }

  /** The journals to read, the project's first. */
  journals(): Journal[] {
    return existsSync(globalFolder(this.#options.home)) ? [this.project, this.#global] : [this.project];
  }

  /** Whether the indexes hold every memory. Only inside a host can they be behind. */
  isReady(): boolean {
    return this.journals()
      .map(({ index }) => index.isReady())
      .every(Boolean);
  }

  journal(global: boolean | undefined): Journal {
    return global ? this.#global : this.project;
  }

  find(id: string): Memory | undefined {
    return this.journals()
      .map((journal) => journal.index.get(id))
      .find(Boolean);
  }

  get(id: string): Memory {
    const memory = this.find(id);
    if (memory) return memory;
    throw noSuchMemory(id);
  }

  /** Carries out an operation, or throws and changes nothing. */
  apply(operation: Operation, origin: Origin): Done {
    return this.applyParts(this.#split(operation, origin), origin);
  }

  /** Carries out an operation that has a part for each journal, the project's first. They share an id and undo as one. */
  applyParts(parts: [Journal, Operation][], origin: Origin): Done {
    const op = this.#options.clock.id();
    const entries = commit(
      this.#pair,
      this.#patience(origin),
      parts.map(([journal, part]) => [journal, () => this.#entry(journal, op, part, origin)]),
    );
    return this.#report(entries, origin);
  }

  /** Approves or edits, and makes the result global. A memory keeps its id as it moves, and it all undoes as one. */
  applyGlobally(operation: Extract<Operation, { action: "approve" | "edit" }>, origin: Origin): Done {
    const parts = new Map(this.#split(operation, origin));
    const [own, theirs] = [parts.get(this.project), parts.get(this.#global)];
    if (!own) return this.apply(operation, origin);
    const op = this.#options.clock.id();
    let arriving: JournalEntry;
    const leave = (): JournalEntry => {
      const entry = this.#entry(this.project, op, own.action === "approve" ? { ...own, again: true } : own, origin);
      const { project, global } = splitForMove(entry.effects, this.project.index, this.#options.project.id);
      arriving = { ...entry, action: MOVE, effects: global };
      return { ...entry, effects: project };
    };
    const arrive = (): JournalEntry => {
      const there =
        theirs?.action === "approve" ? this.#entry(this.#global, op, { ...theirs, again: true }, origin).effects : [];
      return { ...arriving, effects: [...arriving.effects, ...there] };
    };
    const entries = commit(this.#pair, this.#patience(origin), [
      [this.project, leave],
      [this.#global, arrive],
    ]);
    return this.#report(
      entries.toReversed().map((entry) => ({ ...entry, action: operation.action })),
      origin,
    );
  }

  /** For a caller whose choice depends on the memories as they stand: `decide` runs under the lock. */
  decide(origin: Origin, decide: () => Operation | undefined): Done | undefined {
    const journal = this.journal(origin.global);
    const entry = (): JournalEntry | undefined => {
      const operation = decide();
      return operation && this.#entry(journal, this.#options.clock.id(), operation, origin);
    };
    const entries = commit(this.#pair, this.#patience(origin), [[journal, entry]]);
    return entries.length > 0 ? this.#report(entries, origin) : undefined;
  }

  /** Checks a body against the limits, and gives it as it would be stored. */
  admit(body: Body, global = false): Body {
    const { project, hintBudget } = this.#options;
    return admit(body, hintBudget, global ? undefined : project.root);
  }

  /** Every project in the store. */
  projects(): Project[] {
    return new Projects(this.#options.home).all();
  }

  close(): void {
    this.project.cache.close();
    this.#global.cache.close();
  }

  /** The journals in which an operation is to be undone. Refuses one that has a part in another project's. */
  #holders(op: string): Journal[] {
    this.finishInterrupted();
    const holders = this.journals().filter(({ operations }) => operations.get(op));
    if (holders[0] === this.#global) {
      const holds = ({ folder }: Project) =>
        ifPresent(() => readFileSync(join(folder, JOURNAL_FILE)))?.includes(` op=${op} `);
      const owner = this.projects().find((one) => one.id !== this.#options.project.id && holds(one));
      if (owner) {
        const command = commandLine("memory", "undo", op, "--project", owner.root);
        throw new Refusal(
          "conflict",
          `Operation ${op} also changed another project's memories. Undo it in that project: ${command}`,
        );
      }
      // Half of a move, undone, would leave the memory in neither journal.
      if (this.#global.operations.get(op)?.action === MOVE)
        throw new Refusal(
          "conflict",
          `Operation ${op} made another project's memory global. Delete the memory instead.`,
        );
    }
    // A store may hold an undo that reached only one of the journals.
    const standing = holders.filter(({ operations }) => !operations.get(op)?.undone);
    return standing.length > 0 ? standing : [holders[0] ?? this.project];
  }

  #checkNotBlocked(content: string): void {
    const twins = this.journals().flatMap(({ index }) => index.same(redact(content)));
    const blocked = twins.find(({ state, forgets }) => state === "blocked" && !forgets);
    if (!blocked) return;
    const command = commandLine("memory", "unblock", blocked.id, "--reason", "WHY");
    throw new Refusal("conflict", `Not stored: it repeats ${blocked.id}, which is blocked. To allow it: ${command}`);
  }

  #patience({ actor }: Origin): number {
    if (!this.#options.hosted) return LOCK_WAIT_MS;
    return actor === "agent" ? TOOL_WAIT_MS : 0;
  }

  #split(operation: Operation, origin: Origin): [Journal, Operation][] {
    if (operation.action === "edit") return [[this.journal(this.get(operation.id).global), operation]];
    if (operation.action === "undo") return this.#holders(operation.target).map((journal) => [journal, operation]);
    if (!("ids" in operation)) return [[this.journal(origin.global), operation]];
    const globals = new Set(operation.ids.filter((id) => this.get(id).global));
    const parts = [false, true]
      .map((global) => ({ global, ids: operation.ids.filter((id) => globals.has(id) === global) }))
      .filter(({ ids }) => ids.length > 0);
    if (parts.length === 0) throw new Refusal("invalid", `Name at least one memory to ${operation.action}.`);
    if (operation.action === "merge" && parts.length > 1) {
      throw new Refusal("invalid", "A global memory cannot be merged with one of the project's.");
    }
    return parts.map(({ global, ids }) => [this.journal(global), { ...operation, ids }]);
  }

  #entry(journal: Journal, op: string, operation: Operation, { actor, reason, seen = {} }: Origin): JournalEntry {
    for (const [id, updated] of Object.entries(seen)) this.#checkSeen(id, updated);
    const { action } = operation;
    const { clock } = this.#options;
    if (NEED_A_REASON.includes(action) && !reason?.trim()) throw new Refusal("invalid", `Give a reason to ${action}.`);
    const target = "target" in operation ? operation.target : undefined;
    if (target?.trim() === "") throw new Refusal("invalid", `Give a name to ${action}.`);
    if (Math.max(reason?.length ?? 0, target?.length ?? 0) > MAX_REASON) {
      throw new Refusal("invalid", `A reason or a name can have at most ${MAX_REASON} characters.`);
    }
    if (target && redact(target) !== target) throw new Refusal("invalid", "That name looks like a secret.");
    const effects = plan(operation, {
      journal,
      newId: clock.id,
      admit: (body) => this.admit(body, journal === this.#global),
    }).filter(({ id }) => action !== "restore" || operation.returning?.includes(id) || !this.#hasMoved(journal, id));
    const typed = typedIn(operation);
    if (typed && actor === "person") this.#checkNotBlocked(typed);
    // A person's trust stands for their grant of a stop or a refusal, and never of a rewrite.
    const isTrusted = action === "follow" && journal.index.trust()?.state === "enabled";
    const needsPerson = ({ granted, approved = NO_ACTION }: Standing) =>
      approved !== NO_ACTION || (isTrusted ? granted === "rewrite" : granted);
    if (actor !== "person" && effects.some(({ standing }) => needsPerson(standing)))
      throw new Refusal("invalid", "Only a person can let a lesson rewrite or stop a command.");
    const head = { op, ts: isoTime(clock.now()), action, actor, reason: reason && redact(reason), target };
    return { ...head, learned: this.learned, effects };
  }

  #checkSeen(id: string, updated: string): void {
    const memory = this.get(id);
    if (memory.updated === updated) return;
    const problem = `Conflict: ${id} has changed since it was shown, and is now ${memory.state}.`;
    throw new Refusal("conflict", `${problem} Nothing was done.`);
  }

  /** Such a memory is no longer its project's to restore, or it would be there twice. */
  #hasMoved(from: Journal, id: string): boolean {
    return from === this.project && Boolean(this.find(id)?.global);
  }

  #report(entries: JournalEntry[], { actor, session = "" }: Origin): Done {
    const { evidence, clock } = this.#options;
    const { op = "", action = "" } = entries[0] ?? {};
    const effects = entries.flatMap((entry) => entry.effects);
    const id = effects[0]?.id;
    if (actor !== "trigger") {
      evidence.add(clock.now(), { ev: "memory_change", sid: session, op, action, actor, memory: id });
      try {
        evidence.flush();
      } catch {
        // The journal holds the operation, so it must be reported as done.
      }
    }
    return {
      op,
      action,
      id,
      changed: action === "restore" ? new Set(effects.map((one) => one.id)).size : effects.length,
    };
  }
}
