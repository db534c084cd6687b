import type { ChatBody } from "./request.ts";
import type { ToolCall, Usage } from "./script.ts";

/** One answer of the model, in no API's terms. It has text or calls. */
export interface Answer {
  model: string;
  text?: string;
  calls: (ToolCall & { id: string })[];
  usage: Usage;
}

/** One provider's API: how its requests read, and how its answers are streamed. */
export interface Wire {
  /** Gives the request as Chat Completions would hold it, or nothing if it asks for no answer of the model. A response is sent as it is. */
  read(http: Request): Promise<ChatBody | Response | undefined>;
  /** Gives the body of the event stream. */
  write(answer: Answer): string;
}

/** OpenAI's Chat Completions API. */
export const chatWire: Wire = {
  read: (http) => http.json() as Promise<ChatBody>,

  write({ model, text, calls, usage: { input, output } }) {
    const toolCalls = calls.map(({ id, tool, args }, index) => ({
      index,
      id,
      type: "function",
      function: { name: tool, arguments: JSON.stringify(args) },
    }));
    const delta = text === undefined ? { tool_calls: toolCalls } : { content: text };
    const head = { id: crypto.randomUUID(), object: "chat.completion.chunk", created: 0, model };
    const chunks = [
      { ...head, choices: [{ index: 0, delta: { role: "assistant", ...delta }, finish_reason: null }] },
      {
        ...head,
        choices: [{ index: 0, delta: {}, finish_reason: text === undefined ? "tool_calls" : "stop" }],
        usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
      },
    ];
    return [...chunks.map((chunk) => JSON.stringify(chunk)), "[DONE]"].map((data) => `data: ${data}\n\n`).join("");
  },
};

/** Server-sent events that are named by their `type`. */
export function namedEvents(events: { type: string }[]): string {
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}
