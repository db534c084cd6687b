import { samplesOf } from "../errors/classes.ts";
import type { TrackedError } from "../errors/tracker.ts";
import { conventionName } from "../lessons/conventions.ts";
import { lookUp, textsIn } from "../lessons/match.ts";
import { type InstructionLine, misleadingLines } from "../lessons/team/misleading.ts";
import { wallOfEvidence } from "../lessons/walls.ts";
import { isCurrent, type Memory } from "../memory/memory.ts";
import type { Evidence } from "../store/evidence.ts";
import type { ProjectStore } from "./project-store.ts";

export interface ErrorReport extends TrackedError {
  /** The lesson that answers it: the active one, or else one that waits for review. */
  lesson: Pick<Memory, "id" | "state" | "content" | "auto"> | undefined;
  samples: Evidence[];
  /** The lines of AGENTS.md or CLAUDE.md that tell the agent to do what fails. */
  instructions: InstructionLine[];
}

export function lessonFor(
  { memories, evidenceIndex }: ProjectStore,
  { fingerprint, family, aliases, message }: TrackedError,
): ErrorReport["lesson"] {
  const [sample] = samplesOf(evidenceIndex, fingerprint);
  const [excerpt, wall] = [String(sample?.excerpt ?? ""), sample && wallOfEvidence(sample)];
  const lessons = lookUp(memories, [
    fingerprint,
    family ?? "",
    wall?.error ?? "",
    sample?.rule ? conventionName(String(sample.rule)) : "",
    ...aliases,
    ...textsIn(memories, { message, excerpt }),
  ])
    .map(({ memory }) => memory)
    .filter(({ state }) => isCurrent(state));
  const lesson = lessons.find(({ state }) => state === "active") ?? lessons[0];
  return lesson && { id: lesson.id, state: lesson.state, content: lesson.content, auto: lesson.auto };
}

/** An error class in full. */
export function errorReport(store: ProjectStore, error: TrackedError): ErrorReport {
  const samples = samplesOf(store.evidenceIndex, error.fingerprint);
  const lesson = lessonFor(store, error);
  const changes = (lesson && store.memories.find(lesson.id)?.lesson?.changes) ?? [];
  const isMiscalled = changes.some(({ kind }) => kind !== "edit" && kind !== "first");
  const commands = samples.flatMap(({ cmd, excerpt }) =>
    cmd ? { command: String(cmd), output: String(excerpt), isMiscalled } : [],
  );
  return {
    ...error,
    lesson,
    samples,
    instructions: misleadingLines(store.project.root, commands),
  };
}
