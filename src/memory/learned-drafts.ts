import type { Journal } from "./journal.ts";
import type { Effect } from "./journal-format.ts";
import type { LessonRecord } from "./lesson.ts";
import type { Memories, Origin } from "./memories.ts";
import type { Memory } from "./memory.ts";

export interface DraftsTakenBack {
  /** The ids of the drafts that are gone. */
  withdrawn: string[];
  /** Those that a person has decided on since, which stay as they are. */
  kept: Memory[];
}

const originOf = (run: string): Origin => ({ actor: "trigger", reason: `the run ${run} of learn was taken back` });

/** Each memory that a run changed goes back to how it stood before, unless a person has decided on it since. */
function reversal(memories: Memories, journal: Journal, run: string): { effects: Effect[]; kept: Memory[] } {
  const { operations } = journal;
  const effects = new Map<string, Effect>();
  const kept: Memory[] = [];
  for (const logged of operations.learnedIn(run)) {
    for (const { id, before } of operations.effects(logged)) {
      const memory = memories.find(id);
      if (!memory || memory.state === before.state) continue;
      const isDecided =
        memory.state !== "proposed" &&
        operations
          .naming(id)
          .some(
            ({ seq, actor, action, undone }) => seq > logged.seq && actor === "person" && action !== "undo" && !undone,
          );
      if (isDecided) kept.push(memory);
      else if (!effects.has(id)) effects.set(id, { id, standing: before });
    }
  }
  return { effects: [...effects.values()], kept };
}

/** The lessons that a run proposed for every project, and that still wait. */
export function offeredToAll(memories: Memories, run: string): LessonRecord[] {
  const machine = memories.journals()[1];
  const effects = machine?.operations.learnedIn(run).flatMap((logged) => machine.operations.effects(logged)) ?? [];
  return effects.flatMap(({ id }) => {
    const { state, lesson } = memories.find(id) ?? {};
    return (state === "proposed" && lesson) || [];
  });
}

/** A project's own draft that hardwon retired in favour of such a lesson returns to its queue. */
export function reviveTwin(memories: Memories, { key, error = "" }: LessonRecord, run: string): void {
  const { index, operations } = memories.project;
  memories.decide(originOf(run), () => {
    const twin = index
      .filedUnder([error], "", ["deleted"])
      .find(
        ({ id, lesson, note }) =>
          lesson?.key === key && !note && operations.naming(id).every(({ actor }) => actor === "trigger"),
      );
    return twin && { action: "unlearn", effects: [{ id: twin.id, standing: { state: "proposed" } }] };
  });
}

/** Withdraws what a run of `learn` drafted, in this project and for the machine, by an operation in each journal. */
export function takeBackDrafts(memories: Memories, run: string): DraftsTakenBack {
  const all: DraftsTakenBack = { withdrawn: [], kept: [] };
  for (const journal of memories.journals()) {
    const global = journal.isGlobal;
    memories.decide({ ...originOf(run), global }, () => {
      const { effects, kept } = reversal(memories, journal, run);
      const withdrawn = effects.flatMap(({ id, standing }) => (standing.state === "gone" ? id : []));
      for (const { lesson } of [...kept, ...withdrawn.map((id) => memories.get(id))])
        if (lesson && !global) memories.firstDrafts.forget(lesson.key);
      all.withdrawn.push(...withdrawn);
      all.kept.push(...kept);
      return effects.length > 0 ? { action: "unlearn", effects } : undefined;
    });
  }
  return all;
}
