import { lastSeen, type ModelRequest, readRequest } from "./request.ts";
import { type Call, type Reply, type Script, type ToolCall, toResponder } from "./script.ts";
import { chatWire, type Wire } from "./wire.ts";

export const LIMIT = { context: 100_000, output: 4_000 };
/** Dollars for a million tokens. */
export const PRICE = { input: 3, output: 15 };
const DEFAULT_USAGE = { input: 1_000, output: 100 };
const SUMMARY = "<summary>\n## Objective\n- The scripted summary of the session so far.\n</summary>";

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

/** Starts a streaming endpoint on loopback that speaks the given API. */
export function startModel(wire: Wire = chatWire): ScriptedModel {
  const players = new Map<string, (request: ModelRequest) => Promise<Response>>();
  const errors: unknown[] = [];
  let calls = 0;

  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(http) {
      const body = await wire.read(http);
      if (!body) return new Response(null, { status: 404 });
      if (body instanceof Response) return body;
      const request = readRequest(body);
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

      function identify(call: Call) {
        const id = `call_${++calls}`;
        callIds.push(id);
        return { ...translate(call), id };
      }

      players.set(modelId, async (request) => {
        requests.push(request);
        const reply = await replyTo(request);
        if (reply.delayMs) await Bun.sleep(reply.delayMs);
        if ("status" in reply) return Response.json({ error: { message: reply.error } }, { status: reply.status });
        const usage = reply.thenCompact ? FULL_CONTEXT : (reply.usage ?? DEFAULT_USAGE);
        const content =
          "say" in reply
            ? { text: reply.say, calls: [] }
            : { calls: ("parallel" in reply ? reply.parallel : [reply]).map(identify) };
        const events = wire.write({ model: modelId, usage, ...content });
        return new Response(events, { headers: { "content-type": "text/event-stream" } });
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
