import type { Fits } from "../prompt/budget.ts";

/** Of the text of one hook, Claude Code passes on this many characters, and Codex 2,500 tokens, which it takes for four bytes each. */
export const HOOK_LIMIT = 10_000;
/** For the line that names the call of a late hint. */
const SPARE_BYTES = 500;

export const fitsCodex: Fits = (text) => Buffer.byteLength(text) <= HOOK_LIMIT;

/** For one digest, hint or handoff, by the name of a host that cuts them. */
export const FITS: Record<string, Fits> = {
  "claude-code": (text) => text.length <= HOOK_LIMIT,
  codex: (text) => Buffer.byteLength(text) <= HOOK_LIMIT - SPARE_BYTES,
};
