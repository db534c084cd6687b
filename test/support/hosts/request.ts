export interface ChatMessage {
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
  /** The text of each tool result, with what hooks added to it, by call id. */
  results: Map<string, string>;
}

export function readRequest(body: ChatBody): ModelRequest {
  const { messages } = body;
  const system = join(messages.filter(isSystem));
  return {
    kind: kindOf(system, join(messages.filter(({ role }) => role === "user").slice(-1))),
    body,
    system,
    text: join(messages),
    tools: body.tools?.map((tool) => tool.function.name) ?? [],
    results: resultsOf(messages),
  };
}

const isSystem = ({ role }: ChatMessage) => role === "system" || role === "developer";

/** Claude Code and Codex give a hook's words in system messages that follow the result. */
function resultsOf(messages: ChatMessage[]): Map<string, string> {
  const results = new Map<string, string>();
  let id: string | undefined;
  for (const message of messages) {
    if (!isSystem(message)) id = message.tool_call_id;
    if (id) results.set(id, results.has(id) ? `${results.get(id)}\n${textOf(message)}` : textOf(message));
  }
  return results;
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
  // opencode 2 and Claude Code keep the agent's system prompt and tools, and ask for the summary in a last user message.
  return /^(You MUST summarize the conversation|CRITICAL: Respond with TEXT ONLY)/m.test(lastUserText)
    ? "compaction"
    : "agent";
}

function textOf({ content }: ChatMessage): string {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n");
}

function join(messages: ChatMessage[]): string {
  return messages.map(textOf).join("\n");
}
