import type { ProbeSummary } from "./probe-summary.ts";

export type Stage =
  "snapshot" | "probe" | "propose" | "probe-proposals" | "compose" | "probe-composed" | "select" | "adopt" | "reflect";

/** `orphaned` is never stored: it is a run that says `running` while no process holds the lock. */
export type RunState =
  | "running"
  | "orphaned"
  | "probed"
  | "pending"
  | "adopted"
  | "declined"
  | "reverted"
  | "unchanged"
  | "stopped"
  | "capped"
  | "failed";

export interface RunCandidate {
  label: string;
  /** What its editor said about it. */
  notes: string;
  warnings: string[];
  changed: string[];
  /** Why its editor's answer was not used. It is then the current surface. */
  fallback?: string | undefined;
  /** The summary of its probe. The key is part of the stored format. */
  digest?: ProbeSummary | undefined;
}

/** The record of one run, kept as `ledger.json` in its folder. */
export interface RunLedger {
  id: string;
  kind: "probe" | "start";
  task: string;
  domain: string;
  k: number;
  mode: "parallel" | "sequential";
  host: string;
  verifier: string;
  /** The options that were typed and that a `start` after this run should repeat. */
  flags: string[];
  /** The checkout that it is about, and the throw-away folder that holds its worktrees. */
  root: string;
  scratch: string;
  outcome: RunState;
  /** Why it was stopped, capped or failed. */
  reason?: string | undefined;
  stage: Stage;
  started: string;
  ended?: string | undefined;
  usd: number;
  /** Solver runs (R), editor runs (P), and what is counted apart from them. */
  counts: Record<"solver" | "editor" | "judge" | "reflect" | "retries" | "fallbacks", number>;
  /** Whether a full run's counts are R = 4k and P = 3k. */
  check?: { R: number; P: number; ok: boolean } | undefined;
  /** The children that are running. */
  active: string[];
  baselines: ProbeSummary[];
  candidates: RunCandidate[];
  selection?: { label: string; by: "only" | "judge" | "fallback"; reason: string } | undefined;
  adoption?: { label: string; entry: string } | undefined;
  /** The memory that reflection proposed, or why there is none. */
  reflection?: { memory: string } | { error: string } | undefined;
}
