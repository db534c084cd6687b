import { createHarden, type Harden } from "./errors/library.ts";

export type { Harden };

/** Logs to hardwon from a project's own scripts and host plugins. */
export const harden: Harden = createHarden();
