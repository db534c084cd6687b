import { samplesOf } from "../errors/classes.ts";
import type { TrackedError } from "../errors/tracker.ts";
import { lookUp, lookUpFor, matchesFor } from "../lessons/deliver/deliver.ts";
import { conventionName } from "../lessons/infer/conventions.ts";
import { type InstructionLine, misleadingLines } from "../lessons/team/misleading.ts";
import { callOfEvidence } from "../lessons/trial/recorded.ts";
import { stated } from "../match/facts.ts";
import { matchOne } from "../match/match.ts";
import { folded } from "../match/text.ts";
import { lessonOf } from "../memory/lesson.ts";
import type { Memory } from "../memory/memory.ts";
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
  store: ProjectStore,
  { fingerprint, family, aliases, message }: TrackedError,
): ErrorReport["lesson"] {
  const [sample] = samplesOf(store.evidenceIndex, fingerprint);
  const call = sample && callOfEvidence(store, { ...sample, spill: "" });
  const names = [fingerprint, family ?? [], sample?.rule ? conventionName(String(sample.rule)) : [], aliases].flat();
  const states = ["active", "proposed", "stale"] as const;
  const lessons = [
    ...lookUp(store.memories, names, call ? "" : folded(message), states),
    ...(call ? lookUpFor(store.memories, call, states) : []).filter(
      (one) => call && matchOne(lessonOf(one), "hint", call, stated(one.lesson.form.if)),
    ),
    ...(call ? matchesFor(store, call, () => undefined) : []).map(({ candidate }) => candidate.memory),
  ];
  const lesson = lessons.find(({ state }) => state === "active") ?? lessons[0];
  return lesson && { id: lesson.id, state: lesson.state, content: lesson.content, auto: lesson.auto };
}

/** An error class in full. */
export function errorReport(store: ProjectStore, error: TrackedError): ErrorReport {
  const samples = samplesOf(store.evidenceIndex, error.fingerprint);
  const lesson = lessonFor(store, error);
  const isMiscalled = Boolean(lesson && store.memories.find(lesson.id)?.lesson?.fix === "command");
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
