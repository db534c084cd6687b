import type { Lesson } from "../memory/lesson.ts";
import type { Done, Origin } from "../memory/memories.ts";
import type { Memory, Wording } from "../memory/memory.ts";
import type { Delivery, Prevention } from "../memory/prevention.ts";
import { Refusal } from "../store/refusal.ts";
import { conditionsIn } from "./match.ts";
import { preventionFor } from "./prevent/choice.ts";
import type { Shelf } from "./shelf.ts";
import type { Taught } from "./teach.ts";

/* What a person decides about lessons, the same from the command line and from the viewer. */

export interface Choice extends Pick<Origin, "reason" | "global" | "seen"> {
  as?: Delivery | undefined;
}

/** Conditions on the command that a lesson answers. An empty one is taken away. */
export interface Narrowing {
  program?: string | undefined;
  words?: string[] | undefined;
}

export interface Edit {
  id: string;
  wording: Partial<Wording>;
  when?: Narrowing | undefined;
  approve?: boolean | undefined;
  aims?: string[] | undefined;
}

const deliveryFor = (memory: Memory, how: Delivery): Prevention | null =>
  how === "hint" ? null : preventionFor(memory, how);

export function approve({ memories }: Shelf, ids: string[], { as, global, reason, seen }: Choice): Done {
  if (as && as !== "hint" && new Set(ids).size > 1)
    throw new Refusal("invalid", `A ${as} is chosen for one lesson at a time. Name one.`);
  const prevents = as && Object.fromEntries(ids.map((id) => [id, deliveryFor(memories.get(id), as)]));
  const [operation, origin] = [
    { action: "approve", ids, prevents },
    { actor: "person", reason, seen },
  ] as const;
  return global ? memories.applyGlobally(operation, origin) : memories.apply(operation, origin);
}

function narrowed({ id, lesson }: Memory, { program, words }: Narrowing): Lesson {
  if (!lesson || lesson.convention || lesson.tool)
    throw new Refusal("invalid", `${id} answers no shell command, so it has no conditions to change.`);
  if (/[\s/]/.test(program?.trim() ?? ""))
    throw new Refusal(
      "invalid",
      "Give the program by its name alone, such as npm. Its subcommand is one of the words.",
    );
  const when = { ...conditionsIn(lesson) };
  if (program !== undefined) when.program = program.trim() || undefined;
  if (words) when.words = words.length > 0 ? words : undefined;
  return { ...lesson, when };
}

export function edit({ memories }: Shelf, { when, ...change }: Edit, { as, global, reason, seen }: Choice): Done {
  const old = memories.get(change.id);
  const lesson = when ? narrowed(old, when) : old.lesson;
  if (as && as !== "hint" && old.state !== "active" && !change.approve)
    throw new Refusal(
      "invalid",
      `${old.id} is ${old.state}, and only an active lesson can be a ${as}. Approve it too.`,
    );
  // A delivery that it keeps is judged again: the new version may be riskier, or narrower.
  const how = as ?? old.prevents?.how;
  const prevents = how && deliveryFor({ ...old, lesson, content: change.wording.content ?? old.content }, how);
  const [operation, origin] = [
    { action: "edit", ...change, lesson, prevents },
    { actor: "person", reason, seen },
  ] as const;
  return global ? memories.applyGlobally(operation, origin) : memories.apply(operation, origin);
}

/** Stores a taught lesson, active at once. It supersedes what was taught before about the same thing, with the same reach. */
export function teach(
  { memories }: Shelf,
  body: Taught,
  { global = false, reason }: Choice,
): Done & { replaced?: string | undefined } {
  const earlier = memories
    .journal(global)
    .index.answering(body.lesson.fingerprint)
    .find(
      ({ state, lesson, merged }) =>
        state === "active" && lesson?.taught && !merged?.length && !lesson.when?.program && !lesson.when?.words,
    );
  if (earlier?.lesson?.key === body.lesson.key && earlier.content === body.content && !earlier.note)
    throw new Refusal("conflict", `That has been taught already, as ${earlier.id}.`);
  const asMemory = {
    ...body,
    id: "That",
    state: "active",
    global,
    author: "person",
    created: "",
    updated: "",
  } as const;
  const prevents = body.lesson.changes.length > 0 ? preventionFor(asMemory, "rewrite") : undefined;
  const operation = { action: "add", body: { ...body, replaces: earlier?.id }, prevents } as const;
  return { ...memories.apply(operation, { actor: "person", reason, global }), replaced: earlier?.id };
}
