import { createHash } from "node:crypto";

/** A short, stable name for a list of strings. */
export const shortHash = (...parts: string[]): string =>
  createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, 16);
