import { shorten } from "../context/words.ts";
import type { DeclaredGate, Failure, Gate, Step, Verdict } from "../detect/index.ts";
import { readShellCall } from "./reading/shell-call.ts";
import { readToolCall } from "./reading/tool-call.ts";
import type { Action, ToolResult } from "./result.ts";

/** A tool result as an engineer would read it. Every text in it is redacted and bounded. */
export interface Reading extends Pick<ToolResult, "call" | "batch" | "tool" | "started" | "ended"> {
  kind: Action["kind"];
  /** The command, path or pattern. */
  subject: string;
  verdict: Verdict;
  summary: string;
  failure?: Failure | undefined;
  /** Of a failure only. */
  output?: string | undefined;
  warning?: "timeout" | "deprecation" | undefined;
  exit?: number | undefined;
  /** Where a shell call started. */
  dir?: string | undefined;
  steps: Step[];
  gates: Gate[];
  /** A search that found nothing. */
  missed?: boolean | undefined;
  edit?: { files: string[]; patch: string; weakens: boolean } | undefined;
}

/** Both come from a model, which can make them any length. */
const MAX_NAME = 120;

export function readResult(result: ToolResult, root: string, declared: DeclaredGate[]): Reading {
  const { action, batch, started, ended } = result;
  const details =
    action.kind === "shell" ? readShellCall(result, action, root, declared) : readToolCall(result, action, root);
  const names = { call: shorten(result.call, MAX_NAME), tool: shorten(result.tool, MAX_NAME) };
  return { ...names, batch, started, ended, kind: action.kind, ...details };
}
