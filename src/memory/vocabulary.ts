// The viewer's page imports this file, so it must import nothing that needs a library.

export { MEMORY_TYPES } from "../match/vocabulary.ts";

export const STATES = ["proposed", "active", "rejected", "superseded", "blocked", "stale", "deleted"] as const;

/** States in which a memory is the current version, and so can be edited, merged or deleted. */
export const isCurrent = (state: string): boolean => state === "active" || state === "proposed" || state === "stale";
