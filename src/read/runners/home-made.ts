import type { Runner } from "./runner.ts";

/** The summary that a project's own test script tends to print. It is tried only when no real runner has spoken. */
export const homeMade: Runner = {
  name: "home-made",
  kind: "test",
  commands: [],
  totals: /\b\d+ passed(?:,| \|) \d+ failed\b/,
  errors: [],
};
