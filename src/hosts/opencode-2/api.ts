/* The part of opencode 2's plugin API that hardwon uses. Payloads are parsed where they arrive. */

export interface InSession {
  sessionID: string;
}

interface Request extends InSession {
  system: { type: "text"; text: string }[];
}

export interface ToolEvent extends InSession {
  tool: string;
  id: string;
  messageID?: string;
  agent?: string;
  input: unknown;
  result?: { content?: unknown; metadata?: unknown };
  error?: { message: string; error?: { message: string } };
}

export type Hook<Events> = <Name extends keyof Events>(
  name: Name,
  handler: (event: Events[Name]) => unknown,
) => Promise<unknown>;
type Transform<Item> = (change: (list: { add(item: Item): void }) => void) => Promise<unknown>;

export interface PluginContext {
  app?: { version?: string };
  options?: unknown;
  location: { directory: string };
  agent: { get(agent: { agentID: string | undefined }): Promise<unknown> };
  session: {
    hook: Hook<{ prompt: InSession; context: Request; compaction: Request; "experimental.idle": InSession }>;
    get(session: InSession): Promise<{ parentID?: string }>;
    synthetic(message: InSession & { text: string; description: string; resume: boolean }): Promise<unknown>;
  };
  tool: {
    hook: Hook<{ "execute.before": ToolEvent; "execute.after": ToolEvent }>;
    transform: Transform<{
      name: string;
      description: string;
      input: object;
      options: { codemode: boolean };
      execute(input: unknown, context: InSession): Promise<{ content: string }>;
    }>;
  };
  shell: { hook: Hook<{ "create.before": { command: string; env: Record<string, string> } }> };
  command: { transform: Transform<{ name: string; description: string; execute(context: InSession): unknown }> };
  skill: { transform: Transform<{ id: string; name: string; description: string; path: string; content: string }> };
  event: { subscribe(): AsyncIterable<{ type: string; data?: unknown }> };
}
