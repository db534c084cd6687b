interface ChatMessage {
  role: string;
  content?: string | { text?: string }[] | null;
  tool_call_id?: string;
}

export interface ChatBody {
  model: string;
  messages: ChatMessage[];
  tools?: { function: { name: string; description?: string; parameters?: unknown } }[];
}

/** One request that a host sent to the model. */
export interface ModelRequest {
  kind: "agent" | "title" | "compaction";
  body: ChatBody;
  /** The system messages, joined. */
  system: string;
  /** Every message, joined: for asserting that the model saw, or never saw, some text. */
  text: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** The text of each tool result, by call id. */
  results: Map<string, string>;
}

export function readRequest(body: ChatBody): ModelRequest {
  const { messages } = body;
  const system = join(messages.filter(({ role }) => role === "system" || role === "developer"));
  return {
    kind: kindOf(system, join(messages.filter(({ role }) => role === "user").slice(-1))),
    body,
    system,
    text: join(messages),
    tools: body.tools?.map((tool) => tool.function.name) ?? [],
    results: new Map(
      messages.flatMap((message) => (message.tool_call_id ? [[message.tool_call_id, textOf(message)]] : [])),
    ),
  };
}

/** Each call's result as the agent last saw it, in the order of the calls. */
export function lastSeen(requests: ModelRequest[], callIds: string[]): string[] {
  const seen = new Map(requests.flatMap(({ kind, results }) => (kind === "agent" ? [...results] : [])));
  // A result that was compacted away before the agent's next request leaves a gap, so that positions still match.
  return callIds.map((id) => seen.get(id) ?? "");
}

function kindOf(system: string, lastUserText: string): ModelRequest["kind"] {
  if (/^(You are a title generator|You name conversations)/.test(system)) return "title";
  if (system.startsWith("You are a context summarization")) return "compaction";
  // opencode 2 keeps the agent's system prompt and tools, and asks for the summary in a last user message.
  return /^You MUST summarize the conversation/m.test(lastUserText) ? "compaction" : "agent";
}

function textOf({ content }: ChatMessage): string {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n");
}

function join(messages: ChatMessage[]): string {
  return messages.map(textOf).join("\n");
}
