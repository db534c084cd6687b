import type { ToolResult } from "../read/call.ts";
import type { Env } from "../store/home.ts";

export type HeadlessEvent =
  | { type: "result"; result: ToolResult }
  | { type: "text" | "error" | "retry"; text: string }
  | { type: "session"; id: string }
  | { type: "cost"; usd: number };

export interface HeadlessOptions {
  model: string | undefined;
  /** The only tools to offer: `read`, `grep`, `glob`, `edit`, `write`, `shell`, or a host's own name. With none, it also loads as little as it can. */
  tools: readonly string[] | undefined;
  /** For a host that `tellsCostLate`. */
  maxUsd?: number;
}

/** How to run a host for one prompt, which it reads from stdin. */
export interface Headless {
  /** It tells its cost only at the end, and stops by itself at `maxUsd`. */
  tellsCostLate?: true;
  command(options: HeadlessOptions, env: Env): { args: string[]; env: Record<string, string> };
  /** Gives the function that reads one run's JSON lines. */
  reader(cwd: string): (line: unknown) => HeadlessEvent[];
  /** For a host that cannot help keeping a session: the arguments that delete it. */
  forget?(session: string): string[];
  /** For a host that tells of a failed request only in its log: reads a line of stderr. */
  logged?(line: string): HeadlessEvent[];
}

/** Stands in for a host's own system prompt, which is long and about tools, when there are none. */
export const PLAIN_SYSTEM = "Answer the request in text. You have no tools.";
