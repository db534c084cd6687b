import { z } from "zod";
import type { ToolResult } from "../../read/call.ts";
import { actionOf, statusOfError, textOf } from "../actions.ts";

export interface HostResult {
  input: unknown;
  content: unknown;
  isError: boolean;
}

/** pi's history has the exit code only in this line, so live results are read from it too. */
const EXITED = /\n*^Command exited with code (\d+)$(?![\s\S]*^Command exited with code)/m;
const TIMED_OUT = /^Command timed out after /m;
const TAIL = 2000;
const SHELL_TOOLS = new Set(["bash", "powershell"]);

const timed = z.looseObject({ timeout: z.number() });

/** pi counts a timeout in seconds, where the other hosts count milliseconds. */
export function inMilliseconds(input: unknown): unknown {
  const given = timed.safeParse(input).data;
  return given ? { ...given, timeout: given.timeout * 1000 } : input;
}

export function resultOf(
  call: Pick<ToolResult, "call" | "batch" | "tool" | "started" | "ended" | "cwd">,
  { input, content, isError }: HostResult,
): ToolResult {
  const text = textOf(content);
  const tail = SHELL_TOOLS.has(call.tool) && isError ? text.slice(-TAIL) : "";
  const code = EXITED.exec(tail)?.[1];
  const output = code ? text.slice(0, text.length - tail.length) + tail.replace(EXITED, "\n") : text;
  let status: ToolResult["status"] = !isError || code || TIMED_OUT.test(tail) ? "done" : statusOfError(text);
  if (!code && /^Command aborted/m.test(tail)) status = "aborted";
  const exit = isError ? (code ? Number(code) : null) : 0;
  return { ...call, action: actionOf(call.tool, inMilliseconds(input), output, exit), status, output };
}
