import type { ChatBody, ChatMessage } from "./request.ts";
import { type Answer, namedEvents, type Wire } from "./wire.ts";

type Content = string | { text?: string }[];
interface Item {
  role?: string;
  content?: Content;
  call_id?: string;
  output?: Content;
  tools?: Tool[];
}
interface Tool {
  type: string;
  name?: string;
  tools?: Tool[];
}
interface Body {
  model: string;
  instructions?: string;
  input: Item[];
  tools?: Tool[];
}

/** This model calls its tools one by one. The newer ones call them from a script. */
export const DIRECT_MODEL = "gpt-5.5";
const SCRIPTED_TOOL = /^(?:exec_command|write_stdin|apply_patch|mcp__.*)$/;
const HEADER =
  /^(?:(?:Script|Chunk ID|Exit code|Wall time|Process|Original token|Total output)\b.*\n)+Output:\n*(?:Script error:\n)?/;
const STILL_RUNNING = /(?:^Process running with session ID |"session_id":)(\d+)/m;
/** A call's id ends with what to do if its command outlives it, and the ids of the calls that do so count up. */
const WHEN_SLOW = /_(wait|interrupt)(\d*)$/;

const textOf = (content: Content = ""): string =>
  typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n");
const namesOf = (tools: Tool[] = []): string[] =>
  tools.flatMap((tool) => (tool.tools ? namesOf(tool.tools) : (tool.name ?? tool.type)));

/** A result without the times and ids that Codex puts around it. */
function resultOf(output: Content): string {
  const text = textOf(output).replace(HEADER, "");
  if (text.startsWith('{"chunk_id"')) return JSON.parse(text).output;
  return text.startsWith('{"content"') ? textOf(JSON.parse(text).content) : text;
}

/** A hint is a message of its own, ahead of the result or behind it. Here it ends that result, as in the other hosts. */
function toChat({ model, instructions = "", input, tools }: Body): ChatBody {
  const messages: ChatMessage[] = [{ role: "system", content: instructions }];
  const awaited = new Set<string>();
  const hints: string[] = [];
  for (const { role, content, call_id, output } of input) {
    if (role === "developer" && textOf(content).startsWith("<hardwon-hint>")) hints.push(textOf(content));
    else if (role && textOf(content).startsWith("<command_sessions>")) continue;
    else if (role) messages.push({ role, content: textOf(content) });
    else if (call_id && output === undefined) awaited.add(call_id);
    else if (call_id && output !== undefined) {
      awaited.delete(call_id);
      const tool_call_id = call_id.replace(WHEN_SLOW, "");
      const started = messages.find((message) => message.tool_call_id === tool_call_id);
      if (started) started.content += resultOf(output);
      else messages.push({ role: "tool", tool_call_id, content: resultOf(output) });
    }
    const last = messages.at(-1);
    if (last && awaited.size === 0) last.content = [last.content, ...hints.splice(0)].join("\n");
  }
  if (/CONTEXT CHECKPOINT COMPACTION/.test(String(messages.at(-1)?.content)))
    messages.unshift({ role: "system", content: "You are a context summarization request." });
  const offered = namesOf([...(tools ?? []), ...input.flatMap((item) => item.tools ?? [])]);
  return { model, messages, tools: offered.map((name) => ({ function: { name } })) };
}

/** A tool in a namespace is written `namespace.name`, and one that takes text is given it as `input`. */
function callItem(model: string, { id, tool, args: { whenSlow, ...args } }: Answer["calls"][number]): object {
  const call_id = whenSlow ? `${id}_${whenSlow}` : id;
  if (SCRIPTED_TOOL.test(tool) && !model.startsWith(DIRECT_MODEL)) {
    const input = `text(await tools.${tool.replace(".", "__")}(${JSON.stringify(args.input ?? args)}))`;
    return { type: "custom_tool_call", call_id, name: "exec", input };
  }
  if (args.input) return { type: "custom_tool_call", call_id, name: tool, input: args.input };
  const [name, namespace] = tool.split(".").reverse();
  return { type: "function_call", call_id, name, namespace, arguments: JSON.stringify(args) };
}

function write({ model, text, calls, usage: { input, output } }: Answer): string {
  const id = `resp_${crypto.randomUUID()}`;
  const said =
    text === undefined ? [] : [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }];
  const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
  const items = [...said, ...calls.map((call) => callItem(model, call))];
  const events = [
    { type: "response.created", response: { id } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id, usage } },
  ];
  return namedEvents(events);
}

/** Codex sets no time limit. A command or subagent that outlives its call is waited for or interrupted, with no step of the script. */
function followUp({ model, input }: Body): Response | undefined {
  const { call_id = "", output } = input.findLast((item) => item.output !== undefined) ?? {};
  const [, action, nth] = WHEN_SLOW.exec(call_id) ?? [];
  const session = STILL_RUNNING.exec(textOf(output))?.[1];
  if (!action || !(session || textOf(output).startsWith('{"task_name"'))) return undefined;
  const id = call_id.replace(WHEN_SLOW, `_${action}${Number(nth) + 1}`);
  const call = session
    ? { id, tool: "write_stdin", args: { session_id: Number(session), chars: action === "interrupt" ? "\u0003" : "" } }
    : { id, tool: "collaboration.wait_agent", args: { timeout_ms: 120_000 } };
  const events = write({ model, calls: [call], usage: { input: 1, output: 1 } });
  return new Response(events, { headers: { "content-type": "text/event-stream" } });
}

/** OpenAI's Responses API. */
export const responsesWire: Wire = {
  async read(http) {
    if (!http.url.endsWith("/responses")) return undefined;
    const body = (await http.json()) as Body;
    return followUp(body) ?? toChat(body);
  },
  write,
};
