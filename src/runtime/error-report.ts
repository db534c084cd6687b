import { samplesOf } from "../errors/classes.ts";
import type { TrackedError } from "../errors/tracker.ts";
import { lookUp, textsIn } from "../lessons/match.ts";
import { isCurrent, type Memory } from "../memory/memory.ts";
import type { Evidence } from "../store/evidence.ts";
import type { ProjectStore } from "./project-store.ts";

export interface ErrorReport extends TrackedError {
  /** The lesson that answers it: the active one, or else one that waits for review. */
  lesson: Pick<Memory, "id" | "state" | "content"> | undefined;
  samples: Evidence[];
}

export function lessonFor(
  { memories, evidenceIndex }: ProjectStore,
  { fingerprint, family, aliases, message }: TrackedError,
): ErrorReport["lesson"] {
  const excerpt = String(samplesOf(evidenceIndex, fingerprint)[0]?.excerpt ?? "");
  const lessons = lookUp(memories, [fingerprint, family ?? "", ...aliases, ...textsIn(memories, { message, excerpt })])
    .map(({ memory }) => memory)
    .filter(({ state }) => isCurrent(state));
  const lesson = lessons.find(({ state }) => state === "active") ?? lessons[0];
  return lesson && { id: lesson.id, state: lesson.state, content: lesson.content };
}

/** An error class in full. */
export const errorReport = (store: ProjectStore, error: TrackedError): ErrorReport => ({
  ...error,
  lesson: lessonFor(store, error),
  samples: samplesOf(store.evidenceIndex, error.fingerprint),
});
