import { z } from "zod";
import type { ToolResult } from "../../read/call.ts";
import { parseJson } from "../../store/files.ts";
import { statusOfError } from "../actions.ts";

/** What Codex told the model of a call. */
export interface CommandOutcome {
  status: ToolResult["status"];
  output: string;
  exit: number | null;
  /** Set while the command is still running: the id by which `write_stdin` continues it. */
  process?: string | undefined;
}

const HEADER =
  /^(?:Command: [\s\S]*?\n)?((?:(?:Chunk ID|Exit code|Wall time|Process|Original token|Total output)\b.*\n)+)Output:(?:\n|$)/;
const TIMED_OUT = /^command timed out after /;
const REFUSED =
  /^.{0,80}\b(?:(?:rejected|aborted) by user|rejected: |blocked by )|^approval policy is |\bRejected\(\\*"/;
const SANDBOX_DENIED = /\bSandbox\(?Denied \{[\s\S]*?ExecToolCallOutput \{ exit_code: (\d+)/;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", 0: "" };

/** What a script's `exec_command` returns, and what `shell` and `apply_patch` answer. */
const structured = z.union([
  z.object({ output: z.string(), metadata: z.object({ exit_code: z.number() }) }),
  z.object({
    output: z.string(),
    wall_time_seconds: z.number(),
    exit_code: z.number().nullish(),
    session_id: z.number().nullish(),
  }),
]);

export const exited = (output: string, exit: number | null): CommandOutcome => ({
  status: "done",
  output,
  exit: TIMED_OUT.test(output) ? null : exit,
});

const unescaped = (text: string): string =>
  text.replace(/\\(?:u\{([\da-f]{1,5})\}|(.))/g, (_, code: string | undefined, letter: string) =>
    code ? String.fromCodePoint(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
  );

/** Some versions answer a command that the sandbox stopped with a Rust debug dump, which may be quoted a second time. */
function deniedOutput(text: string): string {
  const dump = text.includes('StreamOutput { text: \\"') ? unescaped(text) : text;
  const streams = [...dump.matchAll(/StreamOutput \{ text: "((?:[^"\\]|\\.)*)/g)].map(([, one = ""]) => unescaped(one));
  const [stdout = "", stderr = "", both] = streams;
  return both || stdout + stderr;
}

/** How a command or a patch ended, or that it has not. */
export function outcomeOf(text: string): CommandOutcome {
  const [whole, header] = HEADER.exec(text) ?? [];
  if (whole && header) {
    const code = /^(?:Process exited with code|Exit code:) (-?\d+)/m.exec(header)?.[1];
    const process = /^Process running with session ID (\d+)/m.exec(header)?.[1];
    return { ...exited(text.slice(whole.length), code ? Number(code) : null), process };
  }
  const given = structured.safeParse(parseJson(text)).data;
  if (given && "metadata" in given) return exited(given.output, given.metadata.exit_code);
  if (given) return { ...exited(given.output, given.exit_code ?? null), process: given.session_id?.toString() };
  const denied = SANDBOX_DENIED.exec(text);
  if (denied) return exited(deniedOutput(text), Number(denied[1]));
  if (text.startsWith("Success.")) return exited(text, 0);
  // The command is quoted in the message, and its words say nothing of how it ended.
  const reason = text.replace(/^(\w+ failed) for `[\s\S]*?`: /, "$1: ");
  return { status: REFUSED.test(reason) ? "aborted" : statusOfError(reason), output: reason, exit: null };
}
