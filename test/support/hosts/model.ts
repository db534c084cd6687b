import { type ChatBody, lastSeen, type ModelRequest, readRequest } from "./request.ts";
import { type Call, type Reply, type Script, type ToolCall, toResponder } from "./script.ts";

export const LIMIT = { context: 100_000, output: 4_000 };
/** Dollars for a million tokens. */
export const PRICE = { input: 3, output: 15 };
const DEFAULT_USAGE = { input: 1_000, output: 100 };
const SUMMARY = "## Objective\n- The scripted summary of the session so far.";

const FULL_CONTEXT = { input: 99_000, output: 100 };

/** What the model saw while it played one script. It fills as requests arrive. */
export interface Transcript {
  readonly requests: ModelRequest[];
  /** The text of each call's result as the agent last saw it, in the script's order. */
  readonly toolResults: string[];
  /** The system text of each agent request. */
  readonly systems: string[];
}

export interface ScriptedModel {
  url: string;
  /** Answers the requests for one model id from `script`, in place of any earlier script. */
  play(modelId: string, script: Script, translate: (call: Call) => ToolCall): Transcript;
  /** Throws what a script threw, which the host would show only as a provider error. */
  rethrow(): void;
  stop(): Promise<void>;
}

/** Starts an OpenAI-compatible streaming endpoint on loopback. */
export function startModel(): ScriptedModel {
  const players = new Map<string, (request: ModelRequest) => Promise<Response>>();
  const errors: unknown[] = [];
  let calls = 0;

  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(http) {
      const request = readRequest((await http.json()) as ChatBody);
      const player = players.get(request.body.model);
      if (!player) throw new Error(`The model "${request.body.model}" has no script. Call host.script() first.`);
      return player(request);
    },
    error(error) {
      errors.push(error);
      // Hosts retry a 500 for minutes, but give up on a 400.
      return Response.json({ error: { message: error.message } }, { status: 400 });
    },
  });

  return {
    url: `${server.url.origin}/v1`,
    play(modelId, script, translate) {
      const respond = toResponder(script);
      const requests: ModelRequest[] = [];
      const callIds: string[] = [];
      let index = 0;

      async function replyTo(request: ModelRequest): Promise<Reply> {
        if (request.kind === "title") return { say: "A scripted session" };
        if (request.kind === "compaction") return { say: SUMMARY };
        return (await respond(request, index++)) ?? { say: "Done." };
      }

      function encode(call: Call, position: number) {
        const { tool, args } = translate(call);
        const id = `call_${++calls}`;
        callIds.push(id);
        return { index: position, id, type: "function", function: { name: tool, arguments: JSON.stringify(args) } };
      }

      players.set(modelId, async (request) => {
        requests.push(request);
        const reply = await replyTo(request);
        if (reply.delayMs) await Bun.sleep(reply.delayMs);
        if ("say" in reply) return stream(modelId, reply, { content: reply.say }, "stop");
        const toolCalls = ("parallel" in reply ? reply.parallel : [reply]).map(encode);
        return stream(modelId, reply, { tool_calls: toolCalls }, "tool_calls");
      });

      return {
        requests,
        get toolResults() {
          return lastSeen(requests, callIds);
        },
        get systems() {
          return requests.filter(({ kind }) => kind === "agent").map(({ system }) => system);
        },
      };
    },
    rethrow() {
      if (errors.length > 0) throw errors.splice(0)[0];
    },
    stop: () => server.stop(true),
  };
}

function stream(model: string, reply: Reply, delta: object, finishReason: string): Response {
  const { input, output } = reply.thenCompact ? FULL_CONTEXT : (reply.usage ?? DEFAULT_USAGE);
  const head = { id: crypto.randomUUID(), object: "chat.completion.chunk", created: 0, model };
  const chunks = [
    { ...head, choices: [{ index: 0, delta: { role: "assistant", ...delta }, finish_reason: null }] },
    {
      ...head,
      choices: [{ index: 0, delta: {}, finish_reason: finishReason }],
      usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    },
  ];
  const events = [...chunks.map((chunk) => JSON.stringify(chunk)), "[DONE]"].map((data) => `data: ${data}\n\n`);
  return new Response(events.join(""), { headers: { "content-type": "text/event-stream" } });
}
