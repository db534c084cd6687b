/* The part of pi's extension API that hardwon uses. */

import type * as Tui from "@earendil-works/pi-tui";

export type PiTui = typeof Tui;

export interface Theme {
  fg(colour: "muted" | "warning", text: string): string;
  bold(text: string): string;
}

interface Component {
  render(width: number): string[];
  handleInput(data: string): void;
  invalidate(): void;
  dispose(): void;
}

type Screen = { terminal: { rows: number }; requestRender(): void };

export interface PiContext {
  cwd: string;
  /** Also set for a program that drives pi, which cannot show a component. */
  hasUI: boolean;
  mode?: "tui" | "rpc" | "json" | "print";
  ui: {
    notify(message: string, level: "info" | "warning"): void;
    setStatus(key: string, text: string | undefined): void;
    editor(title: string, text: string): Promise<string | undefined>;
    custom<T>(
      make: (tui: Screen, theme: Theme, keys: unknown, done: (result: T) => void) => Component,
    ): Promise<T | undefined>;
  };
  isIdle(): boolean;
  sessionManager: { getSessionId(): string };
}

type Text = { type: "text"; text: string };

export interface NestedCall {
  toolCallId: string;
  /** Set if another tool made the call, as a codemode script does. */
  parentToolCallId?: string;
}

export interface PiEvents {
  session_start: unknown;
  session_shutdown: unknown;
  resources_discover: { cwd: string };
  before_agent_start: { systemPromptOptions: { sections: Record<string, string> } };
  turn_start: unknown;
  user_bash: unknown;
  agent_before_settle: { outcome: "completed" | "aborted" | "error"; entries: unknown[]; continue: boolean };
  agent_settled: unknown;
  tool_execution_start: { toolCallId: string; toolName: string; args: unknown };
  tool_call: NestedCall;
  tool_execution_end: { toolCallId: string };
  tool_result: NestedCall & {
    toolName: string;
    input: unknown;
    content: unknown[];
    structuredContent?: unknown;
    isError: boolean;
  };
  session_before_compact: {
    preparation: { isSplitTurn: boolean; messagesToSummarize: unknown[]; turnPrefixMessages: unknown[] };
  };
}

export interface ExtensionApi {
  on<Name extends keyof PiEvents>(name: Name, handler: (event: PiEvents[Name], context: PiContext) => unknown): void;
  getSettings(): { shellPath?: string; shellCommandPrefix?: string };
  getAllTools(): { name: string; sourceInfo: { source: string } }[];
  registerTool(tool: {
    name: string;
    label: string;
    description: string;
    parameters: object;
    execute(
      id: string,
      input: unknown,
      signal: unknown,
      onUpdate: unknown,
      context: PiContext,
    ): Promise<{ content: Text[]; details: object }>;
  }): void;
  registerCommand(
    name: string,
    command: { description: string; handler(args: string, context: PiContext): unknown },
  ): void;
}
