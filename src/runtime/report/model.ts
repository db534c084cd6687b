import type { LessonUse } from "./records.ts";
import type { Group } from "./replay.ts";

/** In the order in which projects are worth showing. */
export const OUTLOOKS = ["pays", "could", "little", "early"] as const;
export type Outlook = (typeof OUTLOOKS)[number];

export interface SuggestedStep {
  action: "review" | "enable" | "draft";
  /** The command, after `hardwon`. */
  words: string[];
  /** For ranking alone. */
  worth: number;
  sentence: string;
  /** The drafts to look at first. No failure counts for two of them. */
  drafts: { id: string; say: string; answers: number }[];
  packs: string[];
  project: string;
}

/** An error that keeps coming back and has no lesson, with what its failed calls cost. */
export interface CostlyWall {
  fingerprint: string;
  message: string;
  sessions: number;
  calls: number;
  /** The time that those calls ran for. Only shell calls are timed. */
  ms: number;
  /** It is no everyday error, and no pack that is off would answer it. */
  needsLesson: boolean;
  /** The project's root. */
  project: string;
}

/** The failed calls of the replay, each under one kind. */
export interface Cost {
  /** All the calls, failed or not, of the time that was replayed. */
  of: number;
  walls: number;
  /** The time that the walls' calls ran for. */
  ms: number;
  /** The walls that struck in more than one session, and that nothing answers. */
  open: number;
  everyday: number;
  edits: number;
}

/** Counts of what happened. Only `saved`, and what follows from it, is a replay. */
export interface Report {
  calls: number;
  failures: number;
  /** Failures with an error that an earlier session had hit. */
  repeats: number;
  /** Rewrites that ran and got past their error, and stops that were not simply sent again. */
  prevented: number;
  hinted: number;
  /** Hints that were followed, and got the command past its error. */
  worked: number;
  /** The costliest first. */
  walls: CostlyWall[];
  cost: Cost;
  /** The past failed calls that each group would have answered. None counts twice. */
  saved: Record<Group, number>;
  /** Those of them that came before their lesson could have been learned. */
  hindsight: number;
  outlook: Outlook;
  /** The one that is worth most. There is none where there is little to gain. */
  step?: SuggestedStep | undefined;
  lessons: LessonUse[];
}
