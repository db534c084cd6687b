import type { ToolResult } from "../read/call.ts";

export type HeadlessEvent =
  { type: "result"; result: ToolResult } | { type: "text" | "error"; text: string } | { type: "cost"; usd: number };

export interface HeadlessOptions {
  model: string | undefined;
  /** The only tools to offer: `read`, `grep`, `glob`, `edit`, `write`, `shell`, or a host's own name. */
  tools: readonly string[] | undefined;
}

/** How to run a host for one prompt, which it reads from stdin. */
export interface Headless {
  command(options: HeadlessOptions): { args: string[]; env: Record<string, string> };
  /** Gives the function that reads one run's JSON lines. */
  reader(cwd: string): (line: unknown) => HeadlessEvent[];
}
