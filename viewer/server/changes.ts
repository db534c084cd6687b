import { join } from "node:path";
import { LEDGER } from "../../src/errors/ledger.ts";
import { followBranch } from "../../src/lessons/team/follow.ts";
import { receiveShared } from "../../src/lessons/team/receive.ts";
import type { ProjectStore } from "../../src/runtime/project-store.ts";
import { waitingCount } from "../../src/runtime/upkeep.ts";
import { endOfEvidence, tailEvidence } from "../../src/store/evidence-tail.ts";
import { sizeOf } from "../../src/store/files.ts";

/** Something has happened in a project, whichever process did it. */
export interface Changes {
  /** It is more than the results of calls, so that it may bear on the memories. */
  memories: boolean;
  /** How many memories wait for review. */
  waiting: number;
}

/** Polled, because a check is a few `stat` calls, and file watchers miss appends on some systems. */
const POLL_MS = 250;

/** Gives the function that tells what has happened since it was last called, if anything has. */
function watch(store: ProjectStore): () => Changes | undefined {
  const { memories, project } = store;
  const freshEvidence = tailEvidence(project.folder, endOfEvidence(project.folder));
  // Each journal by its own count: the times of operations are not in order, as `learn` gives those of old sessions.
  const sizes = (): string =>
    [
      sizeOf(join(project.root, ".hardwon", LEDGER)),
      ...memories.journals().map(({ operations }) => operations.count()),
    ].join();
  let known: string | undefined;
  return () => {
    followBranch(store);
    receiveShared(store);
    const kinds = new Set<string>();
    for (const { ev } of freshEvidence()) kinds.add(ev);
    const hasResults = kinds.delete("tool_result");
    const before = known;
    known = sizes();
    const isMore = known !== before || kinds.size > 0;
    return isMore || hasResults ? { memories: isMore, waiting: waitingCount(memories) } : undefined;
  };
}

/** Server-sent events: one at once, as anything may have happened before, then one for each change, until the page goes away. */
export function changeStream(store: ProjectStore, signal: AbortSignal): Response {
  const poll = watch(store);
  let timer: ReturnType<typeof setInterval> | undefined;
  const stop = (): void => clearInterval(timer);
  signal.addEventListener("abort", stop);
  const stream = new ReadableStream<string>({
    start(controller) {
      const send = (): void => {
        const changes = poll();
        if (changes) controller.enqueue(`event: changes\ndata: ${JSON.stringify(changes)}\n\n`);
      };
      send();
      timer = setInterval(() => {
        try {
          send();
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
