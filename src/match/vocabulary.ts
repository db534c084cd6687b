// The viewer's page imports this file, so it must import nothing.

export const DELIVERIES = ["hint", "rewrite", "stop", "refuse"] as const;
export type Delivery = (typeof DELIVERIES)[number];

export const MEMORY_TYPES = ["decision", "learning", "preference", "blocker", "context", "pattern"] as const;

/** The house rules that `teach` and the viewer make. */
export const RULE_KINDS = ["refuse", "protect", "afterEdit", "beforeFinish"] as const;
export type RuleKind = (typeof RULE_KINDS)[number];
