import type { Failure } from "../read/index.ts";
import type { Alteration, FailingGate, OpenFailure, Run } from "./session.ts";

/** A step that failed, and a later one. */
export interface Attempts {
  failure: Failure;
  failed: Run;
  later: Run;
  /** The later one came soon, and had not been run before: it may be an answer to the failure. */
  isFresh: boolean;
}

/** What is likeliest to have made a failure go away. Which part of it is worth teaching is for the lessons to say. */
export interface LikelyFix {
  kind: "edit" | "command" | "none";
  /** The call that did it. */
  ref?: string | undefined;
  /** It passed by checking less. */
  weakened?: boolean | undefined;
}

/** T1: a later call did what a failed one set out to do, and got past its error. */
export interface Retry {
  trigger: "t1";
  failed: OpenFailure;
  /** The command, path or pattern that worked. */
  worked: string;
  /** Of a shell call, the step that did the job. */
  later?: Run | undefined;
  /** What was changed between the two. */
  between: Alteration[];
  /** Few calls lie between them. */
  soon: boolean;
  /** What worked was run in other sessions, and not in this one. */
  elsewhere?: boolean | undefined;
  fix: LikelyFix;
}

/** T4: a gate that went from FAIL to PASS. */
export interface Recovery {
  trigger: "t4";
  gate: FailingGate;
  fix: LikelyFix;
}

export type Finding = Retry | Recovery;
