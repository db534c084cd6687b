/** What a shell call asks of the host, beside its command. */
export interface CallOptions {
  timeoutMs?: number | undefined;
  /** It runs outside the host's sandbox. */
  unsandboxed?: boolean | undefined;
}

/** What a tool call did, in no host's terms. Paths are as the agent gave them. */
export type Action =
  | {
      kind: "shell";
      command: string;
      /** The call's own working directory, if it has one. */
      workdir?: string | undefined;
      options?: CallOptions | undefined;
      /** For a tool whose name does not tell. Ask `isPowerShell`. */
      powershell?: boolean | undefined;
      /** Null if the command timed out or never ended by itself. */
      exit: number | null;
    }
  | { kind: "read"; path: string }
  | { kind: "search"; pattern: string; missed: boolean }
  | {
      kind: "edit";
      files: string[];
      deleted?: string[] | undefined;
      /** Changed lines, marked with `+` and `-`. */
      patch?: string | undefined;
    }
  /** `name` is what it was asked for, such as a skill. It is no part of `subjectOf`, from which stored marks are made. */
  | { kind: "other"; name?: string | undefined };

/** One finished tool call. Live hooks, history and scenarios all enter here. */
export interface ToolResult {
  call: string;
  /** Shared by the calls of one model reply, none of which can be a retry of another. */
  batch?: string | undefined;
  /** The host's name for the tool. */
  tool: string;
  action: Action;
  /** `thrown` is the tool's own error. `aborted` is a cancel or a refusal, which says nothing about the work. */
  status: "done" | "thrown" | "aborted";
  output: string;
  started: number;
  ended: number;
  /** The session's directory at the time. */
  cwd: string;
}

export const isPowerShell = ({ tool, action }: { tool: string; action?: Action }): boolean =>
  action?.kind === "shell" && (action.powershell ?? /^powershell$/i.test(tool));

/** The input that tells one call from another. */
export function subjectOf(action: Action): string {
  switch (action.kind) {
    case "shell":
      return action.command;
    case "read":
      return action.path;
    case "search":
      return action.pattern;
    case "edit":
      return action.files.join(", ");
    case "other":
      return "";
  }
}

export type SessionEvent =
  | { type: "result"; at: number; result: ToolResult }
  /** The user starts a turn, the turn ends, or the host compacts the conversation. */
  | { type: "turn" | "idle" | "compaction"; at: number };

export interface SessionInfo {
  id: string;
  /** Of a subagent, the root session that it works for. */
  parent?: string | undefined;
  /** The checkout that it works in, which paths are made relative to. */
  root: string;
}
