import type { Change } from "../memory/lesson.ts";
import type { OpenFailure, OpenGate } from "./session.ts";

/** What made a failure go away. */
export interface Fix {
  kind: "edit" | "command" | "none";
  /** The call that did it. */
  ref?: string | undefined;
  /** The reusable part. Empty if there is none. */
  changes: Change[];
  patch?: string | undefined;
  /** It passed by checking less. */
  weakened?: boolean | undefined;
}

export const NO_FIX: Fix = { kind: "none", changes: [] };

/** T1: a failed call that a related later call fixed. */
export interface Retry {
  trigger: "t1";
  failed: OpenFailure;
  /** The command, path or pattern that worked. */
  worked: string;
  fix: Fix;
}

/** T4: a gate that went from FAIL to PASS. */
export interface Recovery {
  trigger: "t4";
  gate: OpenGate;
  fix: Fix;
}

export type Finding = Retry | Recovery;
