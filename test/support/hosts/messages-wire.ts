import type { ChatMessage } from "./request.ts";
import { namedEvents, type Wire } from "./wire.ts";

interface Block {
  type: string;
  text?: string;
  tool_use_id?: string;
  content?: Content;
}
type Content = string | Block[];

interface MessagesBody {
  model: string;
  system?: Content;
  messages: { role: string; content: Content }[];
  tools?: { name: string; description?: string; input_schema?: unknown }[];
}

/** Anthropic's Messages API. */
export const messagesWire: Wire = {
  async read(http) {
    if (new URL(http.url).pathname !== "/v1/messages") return undefined;
    const { model, system = "", messages, tools } = (await http.json()) as MessagesBody;
    return {
      model,
      messages: [{ role: "system", content: system }, ...messages.flatMap(split)],
      tools: tools?.map(({ name, description, input_schema }) => ({
        function: { name, description, parameters: input_schema },
      })),
    };
  },

  write({ model, text, calls, usage }) {
    const blocks =
      text === undefined
        ? calls.map(({ id, tool, args }) => [
            { type: "tool_use", id, name: tool, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(args) },
          ])
        : [
            [
              { type: "text", text: "" },
              { type: "text_delta", text },
            ],
          ];
    const message = { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model, content: [] };
    const events = [
      { type: "message_start", message: { ...message, usage: { input_tokens: usage.input, output_tokens: 0 } } },
      ...blocks.flatMap(([start, delta], index) => [
        { type: "content_block_start", index, content_block: start },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      {
        type: "message_delta",
        delta: { stop_reason: text === undefined ? "tool_use" : "end_turn" },
        usage: { output_tokens: usage.output },
      },
      { type: "message_stop" },
    ];
    return namedEvents(events);
  },
};

/** A message here holds any number of results, where Chat Completions has a message for each. */
function split({ role, content }: MessagesBody["messages"][number]): ChatMessage[] {
  if (typeof content === "string") return [{ role, content }];
  const results = content.filter(({ type }) => type === "tool_result");
  const texts = content.filter(({ type }) => type === "text");
  return [
    ...results.map((block) => ({ role: "tool", tool_call_id: block.tool_use_id, content: block.content })),
    ...(texts.length > 0 || results.length === 0 ? [{ role, content: texts }] : []),
  ];
}
