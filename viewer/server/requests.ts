import { z } from "zod";
import { switchPacks } from "../../src/lessons/packs/switches.ts";
import { approve, edit, oneLesson, teach } from "../../src/lessons/queue/decisions.ts";
import { overlapsOf } from "../../src/lessons/queue/overlaps.ts";
import { answersCalls } from "../../src/lessons/queue/review.ts";
import { ruleLesson } from "../../src/lessons/write/rules.ts";
import { adviceLesson, replacementLesson } from "../../src/lessons/write/teach.ts";
import { DELIVERIES } from "../../src/match/form.ts";
import { RULE_KINDS } from "../../src/match/vocabulary.ts";
import type { Done } from "../../src/memory/memories.ts";
import { wordingSchema } from "../../src/memory/memory.ts";
import { restore } from "../../src/memory/restore.ts";
import { logRow, subjectOf } from "../../src/memory/versions.ts";
import { twinNotes } from "../../src/memory/write-checks.ts";
import type { ProjectStore } from "../../src/runtime/project-store.ts";
import { Refusal } from "../../src/store/refusal.ts";
import { addAsHint, fewOverlaps } from "./lessons.ts";

const id = z.string().min(1).max(100);
const ids = z.array(id).min(1).max(10_000);

/** The operations that a person can ask for. Whether one is allowed is the journal's to say. */
export const requestSchema = z.strictObject({
  operation: z.discriminatedUnion("action", [
    z.strictObject({ action: z.literal("add"), body: wordingSchema.strict() }),
    z.strictObject({ action: z.literal("add-lesson"), yaml: z.string() }),
    z.strictObject({ action: z.literal("approve"), ids }),
    z.strictObject({ action: z.enum(["reject", "delete", "block", "unblock"]), ids }),
    z.strictObject({
      action: z.literal("edit"),
      id,
      wording: wordingSchema.partial().strict(),
      yaml: z.string().optional(),
      approve: z.boolean().optional(),
      aims: z.array(id).optional(),
    }),
    z.strictObject({ action: z.enum(["enable", "disable"]), names: ids, rewrites: z.boolean().optional() }),
    z.strictObject({ action: z.literal("teach"), advice: z.string(), error: z.string() }),
    z.strictObject({ action: z.literal("replace"), replace: z.string(), with: z.string() }),
    z.strictObject({ action: z.literal("rule"), kind: z.enum(RULE_KINDS), target: z.string(), advice: z.string() }),
    z.strictObject({ action: z.literal("merge"), ids, content: z.string().optional() }),
    z.strictObject({ action: z.enum(["undo", "snapshot"]), target: z.string() }),
    z.strictObject({ action: z.literal("undo-last"), among: z.array(id).max(10_000) }),
    z.strictObject({
      action: z.literal("restore"),
      target: z.string(),
      withGlobals: z.boolean().optional(),
      takeBack: z.boolean().optional(),
      mark: z.string().optional(),
    }),
  ]),
  reason: z.string().optional(),
  global: z.boolean().optional(),
  as: z.enum(DELIVERIES).optional(),
  seen: z.record(id, z.string()).optional(),
});

export const threadsSchema = z.strictObject({ close: ids });

export type OperationRequest = z.infer<typeof requestSchema>;

function apply(store: ProjectStore, { operation, ...choice }: OperationRequest): Done {
  const { memories } = store;
  const origin = { actor: "person", reason: choice.reason, global: choice.global, seen: choice.seen } as const;
  switch (operation.action) {
    case "approve":
      return approve(store, operation.ids, choice);
    case "add-lesson":
      return addAsHint(store, operation.yaml, choice);
    case "edit": {
      const { yaml, ...change } = operation;
      return edit(store, { ...change, written: yaml === undefined ? undefined : oneLesson(yaml) }, choice);
    }
    case "enable":
    case "disable":
      return switchPacks(store, operation.names, `${operation.action}d`, operation.rewrites);
    case "teach":
      return teach(store, adviceLesson(store, operation.advice, operation.error), choice);
    case "replace":
      return teach(store, replacementLesson(operation.replace, operation.with), choice);
    case "rule":
      return teach(store, ruleLesson(operation.kind, operation.target, operation.advice), choice);
    case "restore":
      return restore(memories, operation, origin);
    case "undo-last": {
      // Only the journal knows which of them still stand: any process can undo or redo one.
      const target = operation.among.findLast((op) => logRow(memories, op)?.undone === false);
      if (target) return memories.apply({ action: "undo", target }, origin);
      throw new Refusal("conflict", "Nothing that you did on this page is left to undo. History has the rest.");
    }
    default:
      return memories.apply(operation, origin);
  }
}

export interface OperationResult extends Done {
  /** The operation that this one is, or that it undid or redid, with the text that it was about. */
  subject: { op: string; action: string; about: string | undefined; stands: boolean };
  /** What a person may not expect of the lesson that was written. */
  aside?: string | undefined;
}

function asideOn(store: ProjectStore, { operation: { action } }: OperationRequest, { id }: Done): string | undefined {
  if (action === "add") return twinNotes(store.memories, id).join(" ") || undefined;
  const memory = id === undefined ? undefined : store.memories.find(id);
  if (!memory || !answersCalls(memory)) return undefined;
  if (action === "edit") return memory.note?.replace(/^(.)(.*)/s, (_, first, rest) => `${first.toUpperCase()}${rest}.`);
  if (action !== "teach" && action !== "replace") return undefined;
  return fewOverlaps(overlapsOf(store, memory, memory.granted ?? "hint")).join(" ") || undefined;
}

export function carryOut(store: ProjectStore, request: OperationRequest): OperationResult {
  const done = apply(store, request);
  const row = logRow(store.memories, done.op);
  if (!row) return { ...done, subject: { op: done.op, action: done.action, about: undefined, stands: true } };
  const { subject, stands } = subjectOf(store.memories, row);
  const { op, action, target, memories } = subject;
  return {
    ...done,
    subject: { op, action, about: target ?? memories[0]?.content, stands },
    aside: asideOn(store, request, done),
  };
}
