import { z } from "zod";
import { approve, edit, teach } from "../../src/lessons/decisions.ts";
import { adviceLesson, replacementLesson } from "../../src/lessons/teach.ts";
import type { Done } from "../../src/memory/memories.ts";
import { wordingSchema } from "../../src/memory/memory.ts";
import { DELIVERIES } from "../../src/memory/prevention.ts";
import type { ProjectStore } from "../../src/runtime/project-store.ts";

const id = z.string().min(1).max(100);
const ids = z.array(id).min(1).max(10_000);

/** The operations that a person can ask for. Whether one is allowed is the journal's to say. */
export const requestSchema = z.strictObject({
  operation: z.discriminatedUnion("action", [
    z.strictObject({ action: z.literal("add"), body: wordingSchema.strict() }),
    z.strictObject({ action: z.literal("approve"), ids }),
    z.strictObject({ action: z.enum(["reject", "delete", "block", "unblock"]), ids }),
    z.strictObject({
      action: z.literal("edit"),
      id,
      wording: wordingSchema.partial().strict(),
      when: z.strictObject({ program: z.string(), words: z.array(z.string().min(1)) }).optional(),
      approve: z.boolean().optional(),
    }),
    z.strictObject({ action: z.literal("teach"), advice: z.string(), error: z.string() }),
    z.strictObject({ action: z.literal("replace"), replace: z.string(), with: z.string() }),
    z.strictObject({ action: z.literal("merge"), ids, content: z.string().optional() }),
    z.strictObject({ action: z.enum(["undo", "snapshot", "restore"]), target: z.string() }),
  ]),
  reason: z.string().optional(),
  global: z.boolean().optional(),
  as: z.enum(DELIVERIES).optional(),
});

export const threadsSchema = z.strictObject({ close: ids });

export type OperationRequest = z.infer<typeof requestSchema>;

export function carryOut(store: ProjectStore, { operation, ...choice }: OperationRequest): Done {
  switch (operation.action) {
    case "approve":
      return approve(store, operation.ids, choice);
    case "edit":
      return edit(store, operation, choice);
    case "teach":
      return teach(store, adviceLesson(store, operation.advice, operation.error), choice);
    case "replace":
      return teach(store, replacementLesson(operation.replace, operation.with), choice);
    default:
      return store.memories.apply(operation, { actor: "person", reason: choice.reason, global: choice.global });
  }
}
