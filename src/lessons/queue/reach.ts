import { packLesson } from "../../match/packs/index.ts";
import type { Memory } from "../../memory/memory.ts";
import { deliveryOf, isSwitchedOff, switchesOf } from "../packs/switches.ts";
import { applyIfFree, isUntouched, type LessonStore } from "../store.ts";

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
    const packed = lesson?.by === "pack" && packLesson(lesson.form.id);
    return Boolean(packed && (deliveryOf(store, switches, packed) || isSwitchedOff(switches, packed)));
  };
  const hasTwin = ({ lesson }: Memory): boolean =>
    Boolean(lesson && machine?.index.filedUnder([lesson.error ?? ""]).some((twin) => twin.lesson?.key === lesson.key));
  const ids = memories
    .journals()
    .flatMap(({ index }) => index.drafts())
    .filter((draft) => isSwitched(draft) || (!draft.global && hasTwin(draft)))
    .filter((draft) => isUntouched(memories, draft))
    .map(({ id }) => id);
  if (ids.length > 0) applyIfFree(memories, { action: "delete", ids }, "the same lesson is offered for every project");
}
