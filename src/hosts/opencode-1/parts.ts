import { z } from "zod";
import type { ToolResult } from "../../read/call.ts";
import { actionOf, statusOfError } from "../actions.ts";

/** A tool call as opencode 1 keeps it, in events and in its history alike. */
export const toolPartSchema = z.object({
  tool: z.string(),
  callID: z.string(),
  messageID: z.string().optional(),
  state: z.object({
    status: z.string(),
    input: z.unknown().optional(),
    output: z.string().optional(),
    error: z.string().optional(),
    metadata: z.object({ exit: z.number().nullish().catch(null), interrupted: z.unknown().optional() }).nullish(),
    time: z.object({ start: z.number(), end: z.number().optional() }).optional(),
  }),
});
export type ToolPart = z.infer<typeof toolPartSchema>;

const ABORTED = /<(?:shell|bash)_metadata>\s*User aborted/;

/** Undefined while the call is still pending or running. */
export function resultOf({ tool, callID, messageID, state }: ToolPart, cwd: string): ToolResult | undefined {
  if ((state.status !== "completed" && state.status !== "error") || !state.time) return undefined;
  const output = state.error ?? state.output ?? "";
  const exit = state.metadata?.exit ?? null;
  let status = state.status === "error" ? statusOfError(output) : "done";
  // A call of a tool that does not exist succeeds, as a tool named `invalid`.
  if (tool === "invalid") status = "thrown";
  if (state.metadata?.interrupted || (exit === null && ABORTED.test(output.slice(-300)))) status = "aborted";
  const { start: started, end: ended = started } = state.time;
  return {
    call: callID,
    batch: messageID,
    tool,
    action: actionOf(tool, state.input, output, exit),
    status,
    output,
    started,
    ended,
    cwd,
  };
}
