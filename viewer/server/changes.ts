import { join } from "node:path";
import { LEDGER } from "../../src/errors/ledger.ts";
import { followBranch } from "../../src/lessons/team/follow.ts";
import { receiveShared } from "../../src/lessons/team/receive.ts";
import { type LogRow, logRow } from "../../src/memory/versions.ts";
import type { ProjectStore } from "../../src/runtime/project-store.ts";
import type { Evidence } from "../../src/store/evidence.ts";
import { endOfEvidence, tailEvidence } from "../../src/store/evidence-tail.ts";
import { sizeOf } from "../../src/store/files.ts";

/** What has happened in a project since the last event, whichever process did it. */
export interface Changes {
  operations: LogRow[];
  evidence: Evidence[];
  /** How many memories wait for review. */
  waiting: number;
  /** The repository's ledger has changed. */
  ledger: boolean;
}

/** Polled, because a check is a few `stat` calls, and file watchers miss appends on some systems. */
const POLL_MS = 250;
const MAX_CARRIED = 100;

export const waitingIn = ({ memories }: ProjectStore): number =>
  memories
    .journals()
    .reduce(
      (sum, journal) =>
        sum + journal.index.total("proposed") + journal.index.total("stale") + journal.index.stoodDown().length,
      0,
    );

function watch(store: ProjectStore): () => Changes {
  const { memories, project } = store;
  const freshEvidence = tailEvidence(project.folder, endOfEvidence(project.folder));
  // Each journal by its own count: the times of operations are not in order, as `learn` gives those of old sessions.
  const counts = (): number[] => memories.journals().map(({ operations }) => operations.count());
  let known = counts();
  const ledgerSize = (): number => sizeOf(join(project.root, ".hardwon", LEDGER));
  let knownSize = ledgerSize();
  return () => {
    followBranch(store);
    receiveShared(store);
    const ledger = ledgerSize() !== knownSize;
    knownSize = ledgerSize();
    const evidence: Evidence[] = [];
    for (const line of freshEvidence()) if (evidence.push(line) > MAX_CARRIED) evidence.shift();
    const before = known;
    known = counts();
    const fresh = memories
      .journals()
      .flatMap(({ operations }, n) =>
        operations.list(Math.min(Math.abs((known[n] ?? 0) - (before[n] ?? 0)), MAX_CARRIED)),
      );
    const operations = [...new Set(fresh.map(({ op }) => op))].flatMap((op) => logRow(memories, op) ?? []);
    return { operations, evidence, ledger, waiting: waitingIn(store) };
  };
}

/** Server-sent events: one at once, then one for each change, until the page goes away. */
export function changeStream(store: ProjectStore, signal: AbortSignal): Response {
  const poll = watch(store);
  let timer: ReturnType<typeof setInterval> | undefined;
  const stop = (): void => clearInterval(timer);
  signal.addEventListener("abort", stop);
  const stream = new ReadableStream<string>({
    start(controller) {
      const send = (changes: Changes): void =>
        controller.enqueue(`event: changes\ndata: ${JSON.stringify(changes)}\n\n`);
      send(poll());
      timer = setInterval(() => {
        try {
          const changes = poll();
          if (changes.ledger || changes.operations.length + changes.evidence.length > 0) send(changes);
        } catch {
          // The page connects again, and its own requests then name the fault.
          stop();
          controller.close();
        }
      }, POLL_MS);
    },
    cancel: stop,
  });
  return new Response(stream, { headers: { "content-type": "text/event-stream" } });
}
