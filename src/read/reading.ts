import { shorten } from "../prompt/words.ts";
import type { Action, ToolResult } from "./call.ts";
import type { Details } from "./details.ts";
import type { DeclaredGate } from "./index.ts";
import { readShellCall } from "./shell-call.ts";
import { readToolCall } from "./tool-call.ts";

/** A tool result as an engineer would read it. Every text in it is redacted and bounded. */
export interface Reading extends Details, Pick<ToolResult, "call" | "batch" | "tool" | "started" | "ended"> {
  kind: Action["kind"];
  /** A lesson changed the command, so it shows nothing of what the agent would do. */
  rewritten?: boolean | undefined;
}

/** Both come from a model, which can make them any length. */
const MAX_NAME = 120;
export const shortName = (name: string): string => shorten(name, MAX_NAME);

/** Longer calls are seldom repeated, and would be costly to keep. */
const MAX_REMEMBERED = 8192;

/** What has been read before. Agents repeat themselves: in real history, half of all shell calls are exact repeats. */
export type Remembered = Map<string, Details>;

function detailsOf(
  result: ToolResult,
  root: string,
  declared: DeclaredGate[],
  known?: Remembered,
  believed?: number,
): Details {
  const { action, status, cwd, output } = result;
  if (action.kind !== "shell") return readToolCall(result, action, root);
  if (!known || believed !== undefined || action.command.length + output.length > MAX_REMEMBERED)
    return readShellCall(result, action, root, declared, believed);
  const key = JSON.stringify([root, cwd, status, action]) + output;
  const details = known.get(key) ?? readShellCall(result, action, root, declared);
  known.set(key, details);
  return details;
}

export function readResult(
  result: ToolResult,
  root: string,
  declared: DeclaredGate[],
  known?: Remembered,
  believed?: number,
): Reading {
  const { action, batch, started, ended } = result;
  const [call, tool] = [shortName(result.call), shortName(result.tool)];
  return {
    call,
    tool,
    batch: batch && shortName(batch),
    started,
    ended,
    kind: action.kind,
    ...detailsOf(result, root, declared, known, believed),
  };
}

/** A result as one reading for each command that failed. Any other result is one reading. */
export function readingsOf(result: Reading): Reading[] {
  const others = result.others?.map((failure) => ({ ...result, failure, summary: failure.message, output: undefined }));
  return [result, ...(others ?? [])];
}
