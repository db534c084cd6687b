import { words } from "../../shell/words.ts";
import type { Runner } from "./runner.ts";

/** Its messages have the layout of ruff's concise ones, and are read by that shape. */
export const flake8: Runner = {
  name: "flake8",
  kind: "lint",
  commands: ["flake8"],
  flags: { filter: words("--select --ignore --exclude --extend-ignore"), valued: words("--max-line-length --config") },
  fail: /^\S+\.py:\d+:\d+: [A-Z]\d{3} /,
  quiet: true,
  errors: [],
};
