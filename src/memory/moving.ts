import { baseName } from "../shell/paths.ts";
import { Refusal } from "../store/refusal.ts";
import type { Effect } from "./journal-format.ts";
import type { Lesson } from "./lesson.ts";
import { type Body, bodyOf } from "./memory.ts";
import type { MemoryIndex } from "./memory-index.ts";

/** What the global journal calls its part of an operation that brought it a project's memories. */
export const MOVE = "move";

function withoutPlace(lesson: Lesson): Lesson {
  if (!lesson.when) return lesson;
  const { targets, folder, shape, words, ...rest } = lesson.when;
  const place = lesson.changes.find(({ kind }) => kind === "directory")?.text;
  const kept = words?.filter((word) => !place || baseName(word) !== baseName(place));
  // Without its folder, the shape of a missing path would match every missing path.
  return { ...lesson, when: { ...rest, words: kept?.length ? kept : undefined, shape: folder ? undefined : shape } };
}

/** A body for the global journal: none of its conditions names a place in one project. */
export const forEveryProject = (body: Body): Body => ({
  ...bodyOf(body),
  lesson: body.lesson && withoutPlace(body.lesson),
  merged: body.merged?.map(withoutPlace),
  files: [],
});

/** Splits an approval's or an edit's effects, so that each memory that it leaves current is the global journal's, under the same id. */
export function moved(effects: Effect[], index: MemoryIndex): Record<"project" | "global", Effect[]> {
  const parts: Record<"project" | "global", Effect[]> = { project: [], global: [] };
  for (const effect of effects) {
    const { id, standing } = effect;
    const body = effect.body ?? index.get(id);
    if (body?.forgets) throw new Refusal("invalid", `${id} proposes to forget a memory, and cannot be made global.`);
    if (!body || (standing.state !== "active" && standing.state !== "proposed")) {
      parts.project.push(effect);
      continue;
    }
    if (!effect.body) parts.project.push({ id, standing: { state: "gone" } });
    const prevents = standing.prevents && { ...standing.prevents, dir: undefined };
    parts.global.push({ id, standing: { ...standing, prevents }, body: forEveryProject(body) });
  }
  return parts;
}
