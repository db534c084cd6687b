import { homedir } from "node:os";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import type { ToolResult } from "../../read/call.ts";
import { actionOf, type CallHead, statusOfError, textOf, UNCOMPILED } from "../actions.ts";

interface PiResult {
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

const located = z.looseObject({ path: z.string() });

function plainPath(path: string): string {
  const bare = path.replace(/^@/, "").replace(/^~(?=$|[\\/])/, homedir);
  try {
    return bare.startsWith("file://") ? fileURLToPath(bare) : bare;
  } catch {
    return bare;
  }
}

/** A call's input as the other hosts spell it. pi counts a timeout in seconds, and takes `@`, `~` and `file://` in front of a path. */
export function plainInput(input: unknown): unknown {
  const file = located.safeParse(input, UNCOMPILED).data;
  if (file) return { ...file, path: plainPath(file.path) };
  const given = timed.safeParse(input).data;
  return given ? { ...given, timeout: given.timeout * 1000 } : input;
}

export function resultOf(call: CallHead, { input, content, isError }: PiResult): ToolResult {
  const text = textOf(content);
  const tail = SHELL_TOOLS.has(call.tool) && isError ? text.slice(-TAIL) : "";
  const code = EXITED.exec(tail)?.[1];
  const output = code ? text.slice(0, text.length - tail.length) + tail.replace(EXITED, "\n") : text;
  let status: ToolResult["status"] = !isError || code || TIMED_OUT.test(tail) ? "done" : statusOfError(text);
  if (!code && /^Command aborted/m.test(tail)) status = "aborted";
  const exit = isError ? (code ? Number(code) : null) : 0;
  return { ...call, action: actionOf(call.tool, plainInput(input), output, exit), status, output };
}
