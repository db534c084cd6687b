import { z } from "zod";

/** In characters. The last two only warn. */
const BUDGETS = {
  agents: 6000,
  digest: 6000,
  propose: 16_000,
  compose: 24_000,
  select: 16_000,
  reflect: 8000,
  notes: 600,
  skillDescription: 300,
  skillBody: 4000,
};
export type ImproveBudgets = typeof BUDGETS;
type BudgetName = keyof ImproveBudgets;

const READING_TOOLS = ["read", "grep", "glob"] as const;

const name = z.string().trim().min(1);
const minutes = z.number().positive().max(10_000);
export const verifierSchema = name.optional();

export const improveSchema = z.strictObject({
  verifier: verifierSchema,
  solverModel: name.optional(),
  editorModel: name.optional(),
  solverTools: z.array(name).min(1).optional(),
  editorTools: z
    .array(z.enum(READING_TOOLS))
    .min(1)
    .default([...READING_TOOLS]),
  maxUsd: z.number().positive().default(2),
  stageMinutes: minutes.default(20),
  runMinutes: minutes.default(90),
  maxParallel: z.int().min(1).max(32).default(2),
  keepRuns: z.int().min(1).default(20),
  requireClean: z.boolean().default(true),
  /** Beside those that are always forbidden. */
  forbiddenGlobs: z.array(name).default([]),
  profile: z.enum(["default", "large"]).default("default"),
  budgets: z.partialRecord(z.enum(Object.keys(BUDGETS) as BudgetName[]), z.int().positive()).default({}),
});
export type ImproveSettings = z.infer<typeof improveSchema>;

export function budgetsOf({ profile, budgets }: ImproveSettings): ImproveBudgets {
  const scaled = Object.entries(BUDGETS).map(([key, limit]) => [key, profile === "large" ? 2 * limit : limit]);
  return { ...Object.fromEntries(scaled), ...budgets };
}
