import { Refusal } from "../store/refusal.ts";
import type { Journal } from "./journal.ts";
import type { Effect } from "./journal-format.ts";
import type { LessonRecord } from "./lesson.ts";
import { mergedLesson } from "./lesson-changes.ts";
import {
  type Body,
  bodyOf,
  type Grant,
  isCurrent,
  isGoverned,
  type Memory,
  noSuchMemory,
  type Standing,
  SWITCH,
  TRUST,
  type Wording,
  waitsForReview,
} from "./memory.ts";
import { restoreEffects, undoEffects } from "./rewind.ts";

/** Brings memories in line with the repository that governs them. */
export interface Following {
  action: "trust" | "follow" | "revoke";
  trust?: Standing | undefined;
  put: { body: Body; standing: Standing; supersedes: string[] }[];
  withdraw: string[];
}

/** Everything that can happen to memories. The CLI, the viewer and the agent's tools only build these. */
export type Operation =
  | Following
  | { action: "add"; body: Body }
  | { action: "add"; lessons: { body: Body; granted?: Grant | undefined }[] }
  | { action: "propose"; body: Body; auto?: boolean; displaces?: string | undefined }
  | { action: "import"; bodies: Body[]; approve: boolean }
  /** `granted` gives the delivery of those that it names, active ones too; `null` is a hint. */
  | {
      action: "approve";
      ids: string[];
      auto?: boolean;
      /** Gives an effect for one that is already active too. */
      again?: boolean;
      granted?: Record<string, Grant | null> | undefined;
    }
  | { action: "enable" | "disable"; switches: { name: string; standing: Standing }[] }
  | { action: "relax"; ids: string[]; note: string }
  | { action: "reject" | "delete" | "block" | "unblock"; ids: string[] }
  | { action: "stale"; ids: string[]; note: string }
  | {
      action: "edit";
      id: string;
      wording: Partial<Wording>;
      lesson?: LessonRecord | undefined;
      approve?: boolean | undefined;
      granted?: Grant | undefined;
      /** Why the new version is a hint, where the old one was more. */
      note?: string | undefined;
      /** The memories that it replaces, in place of those that it proposed to. */
      aims?: string[] | undefined;
    }
  | { action: "merge"; ids: string[]; content?: string | undefined }
  | { action: "undo" | "snapshot"; target: string }
  /** `taken` is the snapshot's time, for the journal that does not hold it. `returning` were made global since, and come back. */
  | { action: "restore"; target: string; taken?: string | undefined; returning?: string[] }
  /** The effects were worked out under the lock. */
  | { action: "unlearn"; effects: Effect[] };

interface Planning {
  journal: Journal;
  newId(): string;
  /** Checks and redacts a body that is about to be stored. */
  admit(body: Body): Body;
}

export const DISPLACED = "a stronger draft took its place in the queue";

function find({ journal }: Planning, id: string): Memory {
  const memory = journal.index.get(id);
  if (!memory) throw noSuchMemory(id);
  return memory;
}

function conflict({ id, state, supersededBy }: Memory, verb: string): Refusal {
  const newer = supersededBy ? ` by ${supersededBy}` : "";
  return new Refusal("conflict", `Conflict: cannot ${verb} ${id}, because it is ${state}${newer}.`);
}

function current(planning: Planning, id: string, verb: string): Memory {
  const memory = find(planning, id);
  if (!isCurrent(memory.state)) throw conflict(memory, verb);
  return memory;
}

const create = (planning: Planning, body: Body, standing: Standing): Effect => ({
  id: planning.newId(),
  standing,
  body: planning.admit(body),
});

const supersede = (id: string, by: string): Effect => ({ id, standing: { state: "superseded", supersededBy: by } });

/** The memories that a proposal takes the place of. One that rewords another proposal also takes over its aim. */
function replacedBy(planning: Planning, id: string, body: Body): string[] {
  const all = aimsOf(body).flatMap((aim) => {
    const old = planning.journal.index.get(aim);
    // The second case is a memory that has been active before, and went stale.
    if (!old || old.supersededBy === id) return [];
    if (old.state === "rejected") return replacedBy(planning, id, old);
    if (!isCurrent(old.state)) throw conflict(old, "replace");
    return [old.id, ...(old.state === "proposed" ? replacedBy(planning, id, old) : [])];
  });
  return [...new Set(all)];
}

export const aimsOf = ({ replaces, alsoReplaces = [] }: Body): string[] =>
  replaces ? [replaces, ...alsoReplaces] : [];

type Aims = Pick<Body, "replaces" | "alsoReplaces">;

const aimedAt = ([replaces, ...others]: string[]): Aims => ({
  replaces,
  alsoReplaces: others.length > 0 ? others : undefined,
});

/** What some memories still propose to replace, for the one that takes their place. */
function takenOver(memories: Memory[]): Aims {
  const aims = new Set(memories.flatMap((one) => (one.state === "proposed" ? aimsOf(one) : [])));
  return aimedAt([...aims].filter((aim) => !memories.some(({ id }) => id === aim)));
}

/** Activates a memory, and carries out the change to another one that it proposes. */
function activate(planning: Planning, id: string, body: Body, auto: boolean | undefined): Effect[] {
  if (body.forgets) {
    const { id: forgotten } = current(planning, body.forgets, "forget");
    return [id, forgotten].map((one) => ({ id: one, standing: { state: "deleted", auto } }));
  }
  const replaced = replacedBy(planning, id, body).map((old) => supersede(old, id));
  return [{ id, standing: { state: "active", auto } }, ...replaced];
}

function createActive(planning: Planning, body: Body, auto?: boolean): Effect[] {
  const created = create(planning, body, { state: "active" });
  const [own, ...others] = activate(planning, created.id, body, auto);
  return [{ ...created, ...own }, ...others];
}

/** Gives a delivery to the memory that some effects activate. */
const delivering = (effects: Effect[], granted: Grant | null | undefined): Effect[] =>
  effects.map((one) =>
    granted && one.standing.state === "active" ? { ...one, standing: { ...one.standing, granted } } : one,
  );

function edit(
  planning: Planning,
  { id, wording, lesson, approve, granted, note, aims }: Extract<Operation, { action: "edit" }>,
): Effect[] {
  const old = current(planning, id, "edit");
  if (old.forgets) throw new Refusal("invalid", `${id} proposes to forget ${old.forgets}. Approve or reject it.`);
  const given = Object.fromEntries(Object.entries({ ...wording, lesson }).filter(([, value]) => value !== undefined));
  const body = { ...bodyOf(old), ...(aims ? aimedAt(aims) : takenOver([old])), ...given };
  const effects =
    approve || old.state === "active" ? createActive(planning, body) : [create(planning, body, { state: "proposed" })];
  const noted = effects.map((one, at) => (at === 0 && note ? { ...one, standing: { ...one.standing, note } } : one));
  return [...delivering(noted, granted), supersede(id, effects[0]?.id ?? "")];
}

function merge(planning: Planning, { ids, content }: Extract<Operation, { action: "merge" }>): Effect[] {
  const all = [...new Set(ids)].map((id) => current(planning, id, "merge"));
  const [first, second] = all;
  if (!first || !second) throw new Refusal("invalid", "A merge needs at least two different memories.");
  const request = all.find((memory) => memory.forgets);
  if (request) throw new Refusal("invalid", `${request.id} proposes to forget a memory, and cannot be merged.`);
  const lesson = mergedLesson(all, content ?? first.content);
  const tags = [...new Set(all.flatMap((memory) => memory.tags))];
  const body = { ...bodyOf(first), ...takenOver(all), content: content ?? first.content, tags, lesson };
  const isActive = all.some(({ state }) => state === "active");
  const effects = isActive ? createActive(planning, body) : [create(planning, body, { state: "proposed" })];
  const others = effects.filter(({ id }) => !ids.includes(id));
  return [...others, ...all.map(({ id }) => supersede(id, effects[0]?.id ?? ""))];
}

function follow(planning: Planning, { trust, put, withdraw }: Following): Effect[] {
  const body: Body = { type: "preference", scope: "team", content: "The repository's lessons govern", tags: [] };
  return [
    ...(trust ? [{ id: TRUST, standing: trust, body }] : []),
    ...put.flatMap(({ body, standing, supersedes }) => {
      const created = create(planning, body, standing);
      return [created, ...supersedes.map((id) => supersede(id, created.id))];
    }),
    ...withdraw.map((id): Effect => ({ id, standing: { state: "deleted", note: "it no longer governs" } })),
  ];
}

/** Applies a rule to each memory. One that is already there is passed over, unless all are. */
function forEachMemory(
  planning: Planning,
  ids: string[],
  verb: string,
  rule: (memory: Memory) => Effect[] | undefined,
): Effect[] {
  const memories = [...new Set(ids)].map((id) => find(planning, id));
  const effects = memories.flatMap((memory) => {
    const some = rule(memory);
    if (!some) throw conflict(memory, verb);
    return some;
  });
  const [first] = memories;
  if (first && effects.length === 0) throw new Refusal("conflict", `${first.id} is already ${first.state}.`);
  const named = new Set<string>();
  const twice = effects.find(({ id }) => named.size === named.add(id).size);
  if (twice) throw new Refusal("conflict", `Conflict: two of these would change ${twice.id}. Take one at a time.`);
  return effects;
}

const WAITING: Standing["state"][] = ["proposed", "stale"];

function changeState(
  planning: Planning,
  ids: string[],
  verb: string,
  from: Standing["state"][],
  to: Standing,
): Effect[] {
  return forEachMemory(planning, ids, verb, ({ id, state }) => {
    if (state === to.state) return [];
    return from.includes(state) ? [{ id, standing: to }] : undefined;
  });
}

/** Works out what an operation would do to the memories as they stand, or refuses it. Changes nothing. */
export function plan(operation: Operation, planning: Planning): Effect[] {
  const { journal } = planning;
  switch (operation.action) {
    case "add":
      if ("body" in operation) return createActive(planning, operation.body);
      return operation.lessons.flatMap(({ body, granted }) => delivering(createActive(planning, body), granted));
    case "propose": {
      const { body, auto, displaces } = operation;
      const effects = auto ? createActive(planning, body, true) : [create(planning, body, { state: "proposed" })];
      return displaces ? [...effects, { id: displaces, standing: { state: "deleted", note: DISPLACED } }] : effects;
    }
    case "import":
      return operation.bodies.map((body) =>
        create(planning, body, { state: operation.approve ? "active" : "proposed" }),
      );
    case "approve":
      return forEachMemory(planning, operation.ids, "approve", (memory) => {
        const given = operation.granted?.[memory.id];
        if (memory.state === "active") {
          const isSame = given === undefined || (given ?? undefined) === memory.granted;
          if (isSame && !memory.note && !memory.auto && !operation.again) return [];
          return delivering([{ id: memory.id, standing: { state: "active" } }], isSame ? memory.granted : given);
        }
        if (![...WAITING, "rejected"].includes(memory.state)) return undefined;
        planning.admit(memory);
        return delivering(activate(planning, memory.id, memory, operation.auto), given);
      });
    case "enable":
    case "disable":
      return operation.switches.map(({ name, standing }) => ({
        id: SWITCH + name,
        standing,
        body: { type: "preference", scope: "packs", content: `The built-in lessons: ${name}`, tags: [] },
      }));
    case "trust":
    case "follow":
    case "revoke":
      return follow(planning, operation);
    case "relax":
      return forEachMemory(planning, operation.ids, "relax", ({ id, granted }) =>
        granted ? [{ id, standing: { state: "active", note: operation.note } }] : undefined,
      );
    case "reject":
      return forEachMemory(planning, operation.ids, "reject", (memory) => {
        if (memory.state === "rejected") return [];
        const isOpen = waitsForReview(memory) || (isGoverned(memory) && memory.state === "active");
        return isOpen ? [{ id: memory.id, standing: { state: "rejected" } }] : undefined;
      });
    case "delete":
      return changeState(planning, operation.ids, "delete", [...WAITING, "active", "rejected"], { state: "deleted" });
    case "block":
      return changeState(planning, operation.ids, "block", [...WAITING, "active", "rejected", "deleted"], {
        state: "blocked",
      });
    case "stale":
      return changeState(planning, operation.ids, "mark as stale", ["active"], {
        state: "stale",
        note: operation.note,
      });
    case "unblock":
      return forEachMemory(planning, operation.ids, "unblock", ({ id, state }) =>
        state === "blocked"
          ? [{ id, standing: journal.operations.beforeBlock(id) ?? { state: "proposed" } }]
          : undefined,
      );
    case "edit":
      return edit(planning, operation);
    case "merge":
      return merge(planning, operation);
    case "undo":
      return undoEffects(journal.operations, operation.target);
    case "unlearn":
      return operation.effects;
    case "restore": {
      const { target, taken, returning = [] } = operation;
      // The global journal's part of a project's restore.
      const leaving = journal.isGlobal ? returning : [];
      const rewound = leaving.length > 0 && !taken ? [] : restoreEffects(journal.operations, target, taken, returning);
      return [
        ...rewound.flatMap(({ id, after }) => (leaving.includes(id) ? [] : { id, standing: after })),
        ...leaving.map((id): Effect => ({ id, standing: { state: "gone" } })),
      ];
    }
    case "snapshot":
      if (journal.operations.snapshots().some(({ target }) => target === operation.target)) {
        throw new Refusal("conflict", `There is already a snapshot named "${operation.target}". Choose another name.`);
      }
      return [];
  }
}
