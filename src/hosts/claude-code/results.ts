import { z } from "zod";
import type { ToolResult } from "../../read/call.ts";
import { actionOf, type CallEnding, type CallHead, optionalFlag, optionalText, statusOfError } from "../actions.ts";

export interface ClaudeResult {
  input: unknown;
  /** What the model was shown. */
  text: string;
  isError: boolean;
  /** The tool's own account: `toolUseResult` in the history. */
  details?: unknown;
}

const detailsSchema = z
  .object({
    stdout: optionalText,
    stderr: optionalText,
    interrupted: optionalFlag,
    returnCodeInterpretation: optionalText,
    backgroundTaskId: optionalText,
    timedOutAfterMs: z.number().optional().catch(undefined),
  })
  .catch({});
const sentToBackground = z.object({ run_in_background: z.literal(true) });

/** What the host writes in the user's name. */
export const NOT_TYPED =
  /^\s*(?:\[Request interrupted|<(?:local-command-\w+|bash-(?:input|stdout|stderr)|task-notification)>)/;

export const isShell = (tool: string): boolean => tool === "Bash" || tool === "PowerShell";

const EXITED = /^(?:Error: )?Exit code (\d+)\n?/;
const BACKGROUND = /^Command (?:running in|was .{0,40}) ?background/;
const TIMED_OUT = /^Command timed out|(?:^|\n)Command did not complete within .{1,40} moved to the background.*\s*$/;
const CANCELLED = /^Sibling tool call errored|^Hook \w+:.* denied this tool|^Claude requested permissions/;
const HOST_NOTES = /^\((?:Bash|PowerShell) completed with no output\)$|(?:^|\n)Shell cwd was reset to .*\s*$/;

function shellEnding({ input, text, isError, details }: ClaudeResult): CallEnding {
  const { stdout, stderr, interrupted, returnCodeInterpretation, backgroundTaskId, timedOutAfterMs } =
    detailsSchema.parse(details);
  const code = isError ? EXITED.exec(text) : null;
  // Of a long output the model is shown a preview only.
  const whole = text.startsWith("<persisted-output>") && stdout ? [stdout, stderr].filter(Boolean).join("\n") : text;
  const output = whole.slice(code?.[0].length).replace(HOST_NOTES, "");
  // The host calls exit code 1 a success when the last command is one like `grep`, whatever failed before it.
  const exit = Number(code?.[1] ?? (returnCodeInterpretation ? 1 : 0));
  const timedOut = timedOutAfterMs !== undefined || TIMED_OUT.test(output);
  const action = actionOf("bash", input, output, timedOut ? null : exit);
  // An error without an exit code never ran: it was refused, or cancelled with a sibling.
  const calledOff = (isError && !code) || output.startsWith("[Request interrupted") || (interrupted && !timedOut);
  if (calledOff) return { action, status: "aborted", output };
  // How a background command ended is not in its result.
  const inBackground = backgroundTaskId || BACKGROUND.test(output) || sentToBackground.safeParse(input).success;
  return { action: inBackground && !timedOut && !code ? { kind: "other" } : action, status: "done", output };
}

export function resultOf(call: CallHead, given: ClaudeResult): ToolResult {
  const isWrapped = given.text.startsWith("<tool_use_error>") || given.text.endsWith("</tool_use_error>");
  const output = isWrapped ? given.text.replace(/^<tool_use_error>|<\/tool_use_error>$/g, "") : given.text;
  if (isShell(call.tool)) return { ...call, ...shellEnding({ ...given, text: output }) };
  const status = !given.isError ? "done" : CANCELLED.test(output) ? "aborted" : statusOfError(output);
  return { ...call, action: actionOf(call.tool, given.input, output, 0), status, output };
}
