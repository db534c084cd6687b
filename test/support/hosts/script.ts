import type { ModelRequest } from "./request.ts";

export interface ShellCall {
  shell: string;
  timeoutMs?: number;
  workdir?: string;
  /** Only opencode 2 and Claude Code have background commands; the other hosts wait for the command. */
  background?: boolean;
}

export interface ToolCall {
  tool: string;
  args: Record<string, unknown>;
}

/** A tool call in no host's terms. Each driver translates it. */
export type Call =
  | ShellCall
  | { read: string }
  | { edit: string; from: string; to: string }
  | { write: string; content: string }
  | ToolCall;

export interface Usage {
  input: number;
  output: number;
}

/** One answer of the model. `say` ends the turn, and `status` is the provider turning the request down. */
export type Reply = (Call | { parallel: Call[] } | { say: string } | { status: number; error: string }) & {
  delayMs?: number;
  usage?: Usage;
  /** Reports a full context, so that the host compacts before it asks again. */
  thenCompact?: boolean;
};

/** Answers the agent's requests, which `index` counts from 0. No reply ends the turn. */
export type Responder = (request: ModelRequest, index: number) => Reply | undefined | Promise<Reply | undefined>;

/** `{ compact: true }` is short for `thenCompact` on the step before it. */
export type Step = Reply | Responder | { compact: true };

export type Script = readonly Step[] | Responder;

export function toResponder(script: Script): Responder {
  if (typeof script === "function") return script;
  const responders: Responder[] = [];
  for (const step of script) {
    if (typeof step === "function") responders.push(step);
    else if ("compact" in step) responders.push(thenCompact(responders.pop()));
    else responders.push(() => step);
  }
  return (request, index) => responders[index]?.(request, index);
}

function thenCompact(responder: Responder | undefined): Responder {
  if (!responder) throw new Error("A script cannot start with a compaction: there is nothing to compact yet.");
  return async (request, index) => {
    const reply = await responder(request, index);
    return reply && { ...reply, thenCompact: true };
  };
}
