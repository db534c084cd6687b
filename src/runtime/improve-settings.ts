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

export const IMPROVE_DEFAULTS = {
  editorTools: [...READING_TOOLS],
  maxUsd: 2,
  stageMinutes: 20,
  runMinutes: 90,
  maxParallel: 2,
  keepRuns: 20,
  requireClean: true,
  forbiddenGlobs: [],
  profile: "default" as const,
  budgets: {},
};

const name = z.string().trim().min(1);
const minutes = z.number().positive().max(10_000);
export const verifierSchema = name.optional();

export const improveSchema = z.lazy(() =>
  z.strictObject({
    verifier: verifierSchema,
    solverModel: name.optional(),
    editorModel: name.optional(),
    solverTools: z.array(name).min(1).optional(),
    editorTools: z.array(z.enum(READING_TOOLS)).min(1).default(IMPROVE_DEFAULTS.editorTools),
    maxUsd: z.number().positive().default(IMPROVE_DEFAULTS.maxUsd),
    stageMinutes: minutes.default(IMPROVE_DEFAULTS.stageMinutes),
    runMinutes: minutes.default(IMPROVE_DEFAULTS.runMinutes),
    maxParallel: z.int().min(1).max(32).default(IMPROVE_DEFAULTS.maxParallel),
    keepRuns: z.int().min(1).default(IMPROVE_DEFAULTS.keepRuns),
    requireClean: z.boolean().default(IMPROVE_DEFAULTS.requireClean),
    /** Beside those that are always forbidden. */
    forbiddenGlobs: z.array(name).default(IMPROVE_DEFAULTS.forbiddenGlobs),
    profile: z.enum(["default", "large"]).default(IMPROVE_DEFAULTS.profile),
    budgets: z
      .partialRecord(z.enum(Object.keys(BUDGETS) as BudgetName[]), z.int().positive())
      .default(IMPROVE_DEFAULTS.budgets),
  }),
);
type ImproveSettings = z.infer<typeof improveSchema>;

export function budgetsOf({ profile, budgets }: ImproveSettings): ImproveBudgets {
  const scaled = Object.entries(BUDGETS).map(([key, limit]) => [key, profile === "large" ? 2 * limit : limit]);
  return { ...Object.fromEntries(scaled), ...budgets };
}
