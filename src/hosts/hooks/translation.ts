import type { Bridge, SessionRef } from "../bridge.ts";
import type { AgentShell } from "../look/shell.ts";

/** What a hook tells the host. Claude Code and Codex read the same JSON. */
export interface HookOutput {
  /** A line for the user, which no model sees. */
  systemMessage?: string | undefined;
  /** To `Stop`: go on, and give the model the `reason`. */
  decision?: "block";
  reason?: string;
  /** To Claude Code's hooks module: send the event again, with the host's verdicts on these command lines. */
  check?: string[];
  hookSpecificOutput?: {
    hookEventName: string;
    additionalContext?: string;
    permissionDecision?: string;
    permissionDecisionReason?: string;
    updatedInput?: Record<string, unknown>;
    reloadSkills?: boolean;
  };
}

/** The `_meta` of an MCP request. */
export type Meta = Record<string, unknown>;

/** One host's reading of its hooks. It lives as long as its process: a session for the server, one event for a command. */
export interface Translation {
  /** Answers a command hook's payload, or the arguments of an `mcp_tool` hook. Text is passed on as it is, and what it throws is a fault. */
  hook(payload: unknown): HookOutput | string | undefined | Promise<HookOutput | undefined>;
  /** Whether the host has marked a request as one that the model made. */
  isFromModel(meta: Meta): boolean;
  /** Who calls one of the agent's tools. */
  caller(meta: Meta): { session: SessionRef; directory: string };
}

/** A host that runs hooks and MCP servers as processes of their own. */
export interface HookHost {
  name: string;
  /** `bridgeAt` gives the bridge to a directory's project. Its notices are added to the hook's `systemMessage`. */
  translation(bridgeAt: (directory: string) => Bridge): Translation;
  /** The agent's shell, in a session that was started in `directory`. */
  shell(session: SessionRef, directory: string): AgentShell;
  /** Added to each tool's definition. */
  toolExtras?(tool: string): { _meta?: Meta; annotations?: { readOnlyHint?: boolean } };
}

/** Text for the model, as a message of its own. */
export const contextFor = (hookEventName: string, text: string | undefined): HookOutput =>
  text ? { hookSpecificOutput: { hookEventName, additionalContext: text } } : {};
