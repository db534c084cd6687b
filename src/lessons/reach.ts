import type { Memory } from "../memory/memory.ts";
import { packLessons } from "../packs/index.ts";
import { Refusal } from "../store/refusal.ts";
import { deliveryOf, isSwitchedOff, switchesOf } from "./packs.ts";
import type { LessonStore } from "./store.ts";

export type Reach = "project" | "machine";

/** The reach that review recommends. */
export const adviseReach = ({ lesson, global }: Memory): Reach => (global || lesson?.belongsTo ? "machine" : "project");

/** Takes a project's drafts out of its queue once the same lesson is the machine's, or a pack's that is switched, so that it is decided only once. */
export function retireTwins(store: LessonStore): void {
  const { memories } = store;
  const [project, machine] = memories.journals();
  if (!project) return;
  const switches = switchesOf(store);
  const isSwitched = ({ lesson }: Memory): boolean => {
    const packed = lesson?.by === "pack" && packLessons().find((one) => one.lesson.id === lesson.form.id);
    return Boolean(packed && (deliveryOf(store, switches, packed) || isSwitchedOff(switches, packed)));
  };
  const hasTwin = ({ lesson }: Memory): boolean =>
    Boolean(lesson && machine?.index.filedUnder([lesson.error ?? ""]).some((twin) => twin.lesson?.key === lesson.key));
  // One that a person has had a hand in, by undoing this for one, is theirs to decide.
  const isUntouched = ({ id, global }: Memory): boolean =>
    memories
      .journal(global)
      .operations.naming(id)
      .every(({ actor }) => actor === "trigger");
  const ids = memories
    .journals()
    .flatMap(({ index }) => index.drafts())
    .filter((draft) => isSwitched(draft) || (!draft.global && hasTwin(draft)))
    .filter(isUntouched)
    .map(({ id }) => id);
  if (ids.length === 0) return;
  try {
    memories.apply(
      { action: "delete", ids },
      { actor: "trigger", reason: "the same lesson is offered for every project" },
    );
  } catch (error) {
    // The lock is taken, or a person got there first.
    if (!(error instanceof Refusal)) throw error;
  }
}
