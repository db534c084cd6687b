import { z } from "zod";
import { wordingSchema } from "../../src/memory/memory.ts";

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
      approve: z.boolean().optional(),
    }),
    z.strictObject({ action: z.literal("merge"), ids, content: z.string().optional() }),
    z.strictObject({ action: z.enum(["undo", "snapshot", "restore"]), target: z.string() }),
  ]),
  reason: z.string().optional(),
  global: z.boolean().optional(),
});

export type OperationRequest = z.infer<typeof requestSchema>;
