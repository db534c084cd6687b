import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { journalLock, withLock } from "../store/lock.ts";
import { appendDurably, readRecords } from "../store/log.ts";
import { writeFailure } from "../store/refusal.ts";
import type { Journal } from "./journal.ts";
import { encodeEntry, type JournalEntry } from "./journal-format.ts";

/*
 * An operation on both journals stands once its global part is written. The project's part waits in a file of its own
 * from before then, so that it can be added after a kill. It still fits, since no writer of the project passes that file.
 */

export type Journals = Record<"project" | "global", Journal>;

/** A journal, and what decides on its entry. */
type CommitPart = [Journal, () => JournalEntry | undefined];

const waitingPart = ({ folder }: Journal): string => join(folder, "journal-next.logfmt");

/** Gives a function that takes the text back. */
function append(path: string, text: string): () => void {
  try {
    return appendDurably(path, text);
  } catch (error) {
    throw writeFailure(path, error);
  }
}

function catchUp(journal: Journal, waitMs: number): void {
  // Ends a line that a killed writer left, so that it is judged before this operation rather than after.
  append(journal.path, "");
  journal.requireIndex(waitMs);
}

/** Adds the project's part that a killed writer left, or drops it if the global part is missing. Needs the project's lock. */
function settleWaitingPart({ project, global }: Journals, waitMs: number): void {
  const path = waitingPart(project);
  if (!existsSync(path)) return;
  const op = [...readRecords(path)][0]?.fields?.op ?? "";
  withLock(journalLock(global.folder), waitMs, () => {
    for (const journal of [project, global]) catchUp(journal, waitMs);
    if (global.operations.get(op) && !project.operations.get(op)) append(project.path, readFileSync(path, "utf8"));
  });
  rmSync(path);
}

/** Finishes an operation that a kill cut in two, if there is one. */
export function finishInterrupted(journals: Journals, waitMs: number): void {
  if (!existsSync(waitingPart(journals.project))) return;
  try {
    commit(journals, waitMs, [[journals.project, () => undefined]]);
  } catch {
    // Reading must work in a store that is locked or read-only. The next writer finishes it, or names the fault.
  }
}

/** Writes all the texts, or none. */
function write({ project, global }: Journals, texts: Map<Journal, string>): void {
  const own = texts.size > 1 && texts.get(project);
  const takeBacks: (() => void)[] = [];
  try {
    if (own) append(waitingPart(project), own);
    for (const journal of [global, project]) {
      const text = texts.get(journal);
      if (text) takeBacks.push(append(journal.path, text));
    }
  } catch (error) {
    for (const takeBack of takeBacks) takeBack();
    if (own) rmSync(waitingPart(project), { force: true });
    throw error;
  }
  try {
    if (own) rmSync(waitingPart(project));
    // The writer indexes what it wrote, so that a large import is not left to the next hook.
    for (const { cache } of texts.keys()) cache.sync();
  } catch {
    // The operation is on disk and must be reported as done. The next read catches up, or names the fault.
  }
}

/** Decides on an entry for each journal, under their locks and against their latest state, and returns once all are on disk. */
export function commit(journals: Journals, waitMs: number, parts: CommitPart[]): JournalEntry[] {
  const has = (journal: Journal): boolean => parts.some(([one]) => one === journal);
  const locked = <T>(journal: Journal, work: () => T): T =>
    has(journal) ? withLock(journalLock(journal.folder), waitMs, work) : work();
  // A rebuild is done before the lock is taken, so that it holds up no other writer.
  for (const [journal] of parts) journal.cache.sync();
  // The project's lock always comes before the global one, so that no two writers wait for each other.
  return locked(journals.project, () => {
    if (has(journals.project)) settleWaitingPart(journals, waitMs);
    return locked(journals.global, () => {
      const decided = parts.flatMap(([journal, decide]) => {
        catchUp(journal, waitMs);
        const entry = decide();
        return entry ? [{ journal, entry }] : [];
      });
      write(journals, new Map(decided.map(({ journal, entry }) => [journal, encodeEntry(entry)])));
      return decided.map(({ entry }) => entry);
    });
  });
}
