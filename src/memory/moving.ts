import { Refusal } from "../store/refusal.ts";
import type { Effect } from "./journal-format.ts";
import { withoutPlace } from "./lesson-changes.ts";
import { type Body, bodyOf } from "./memory.ts";
import type { MemoryIndex } from "./memory-index.ts";

/** What the global journal calls its part of an operation that brought it a project's memories. */
export const MOVE = "move";

/** A body for the global journal: none of its conditions names a place in one project. `project` is where it comes from. */
export const forEveryProject = (body: Body, project?: string): Body => ({
  ...bodyOf(body),
  lesson: body.lesson && { ...withoutPlace(body.lesson), project },
  files: [],
});

/** Splits an approval's or an edit's effects, so that each memory that it leaves current is the global journal's, under the same id. */
export function splitForMove(
  effects: Effect[],
  index: MemoryIndex,
  project: string,
): Record<"project" | "global", Effect[]> {
  const parts: Record<"project" | "global", Effect[]> = { project: [], global: [] };
  for (const effect of effects) {
    const { id, standing } = effect;
    const stored = effect.body ? undefined : index.get(id);
    const body = effect.body ?? stored;
    if (body?.forgets) throw new Refusal("invalid", `${id} proposes to forget a memory, and cannot be made global.`);
    if (!body || (standing.state !== "active" && standing.state !== "proposed")) {
      parts.project.push(effect);
      continue;
    }
    if (!effect.body) parts.project.push({ id, standing: { state: "gone" } });
    const written = stored && { author: stored.author, created: stored.created };
    parts.global.push({ id, standing, body: forEveryProject(body, project), written });
  }
  return parts;
}
