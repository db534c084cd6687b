import type { Hooks, PluginInput } from "@opencode-ai/plugin";
import { z } from "zod";
import { TOOLS } from "../../runtime/tools/index.ts";
import { normalPath } from "../../shell/paths.ts";
import { Recent } from "../../store/recent.ts";
import { textOf, UNCOMPILED } from "../actions.ts";
import { Bridge } from "../bridge.ts";
import { Lineage } from "../lineage.ts";
import { beforeTool } from "../opencode/before.ts";
import { SessionRules } from "../opencode/rules.ts";
import { AGENT_MARKER } from "../signs-of-life.ts";
import { resultOf, type ToolPart, toolPartSchema } from "./parts.ts";
import { rulesIn } from "./rules.ts";
import { Shells } from "./shell.ts";

/** Title and compaction requests pass the same hook as the agent's own. */
const SIDE_REQUEST = /^You are a (?:title generator|context summarization agent)/;

const afterSchema = z.object({
  output: z.string().optional(),
  content: z.unknown().optional(),
  metadata: toolPartSchema.shape.state.shape.metadata,
});

export function opencode1({ client, directory }: PluginInput, options?: unknown): Hooks {
  const shells = new Shells();
  const bridge = new Bridge({
    host: "opencode-1",
    directory,
    options,
    showsActions: true,
    shell: (_, cwd) => shells.at(cwd),
    notify: (message, level) =>
      Promise.all([
        client.tui.showToast({ body: { message, variant: level } }),
        client.app.log({ body: { service: "hardwon", level: level === "info" ? level : "warn", message } }),
      ]),
  });
  const lineage = new Lineage(bridge, async (id) => (await client.session.get({ path: { id } })).data?.parentID);
  const rules = new SessionRules((session, agent) => rulesIn(client, session, agent));
  /** The agent of each session's turn, which a call's hooks do not name. */
  const agents = new Recent<string>();
  /** The reply that each call is part of, which an event names and the call's own hooks do not. */
  const replies = new Recent<string>();
  /** Hints for thrown errors, by part. The host does not store them, so they are added again on every request. */
  const thrownHints = new Recent<string>();

  function finish(session: string, { state, ...part }: ToolPart): string | undefined {
    const time = { start: Date.now() };
    const result = resultOf(
      { ...part, messageID: replies.take(`${session} ${part.callID}`), state: { ...state, time } },
      directory,
    );
    // Forks and pruning emit finished calls again, so only a call that was seen starting is counted.
    return result && bridge.handle({ id: session }, { type: "result", result, ifStarted: true }).text;
  }

  /** `tool.execute.after` does not fire for a tool that throws. Its error shows only on the call's part. */
  function finishThrown(part: { id: string; sessionID: string }): void {
    const hint = finish(part.sessionID, toolPartSchema.parse(part));
    if (hint) thrownHints.set(part.id, hint);
  }

  const tools = TOOLS.map(({ name, description, input }) => {
    const execute = async (args: unknown, { sessionID }: { sessionID: string }): Promise<string> =>
      bridge.tool({ id: sessionID }, name, args);
    return [name, { description, args: input.shape, execute }];
  });

  return {
    tool: Object.fromEntries(tools),

    config: bridge.hook("config", (config) => {
      shells.config = config;
      // The host reads `skills`, although its published types leave it out.
      const { skills } = config as { skills?: { paths?: string[] } };
      Object.assign(config, {
        skills: { ...skills, paths: [...new Set([...(skills?.paths ?? []), ...bridge.skills()])] },
      });
    }),

    // The host does not wait for this handler, so all in it is synchronous.
    event: bridge.hook("event", ({ event }) => {
      if (event.type === "session.created") {
        lineage.note(event.properties.info.id, event.properties.info.parentID);
        bridge.setVersion(event.properties.info.version);
      }
      // The host does not wait for this event, and `opencode run` exits on it, so no follow-up message could hold a turn.
      if (event.type === "session.idle") bridge.handle({ id: event.properties.sessionID }, { type: "idle" });
      if (event.type !== "message.part.updated" || event.properties.part.type !== "tool") return;
      const { part } = event.properties;
      if (part.state.status === "error") finishThrown(part);
      else if (part.state.status !== "completed") replies.set(`${part.sessionID} ${part.callID}`, part.messageID);
    }),

    "chat.message": bridge.hook("chat.message", async ({ sessionID }) => {
      rules.forget(sessionID);
      await lineage.learn(sessionID);
      bridge.handle({ id: sessionID }, { type: "turn" });
    }),

    "chat.params": bridge.hook("chat.params", ({ sessionID, message }) => void agents.set(sessionID, message.agent)),

    "shell.env": bridge.hook("shell.env", ({ callID, cwd }, { env }) => {
      // Without a call, it is the user's own terminal.
      if (callID) env[AGENT_MARKER] = "1";
      if (callID) shells.added.set(normalPath(cwd), env);
    }),

    "tool.execute.before": beforeTool(bridge, rules, directory, ({ tool, sessionID, callID: id }, call) => ({
      sessionID,
      agent: agents.get(sessionID),
      id,
      tool,
      input: call?.args,
    })),

    "tool.execute.after": bridge.hook("tool.execute.after", ({ tool, sessionID, callID, args }, reply) => {
      // An MCP tool's result has `content`, and neither `output` nor `metadata`.
      const { output, content, metadata } = afterSchema.parse(reply ?? {}, UNCOMPILED);
      const state = { status: "completed", input: args, output: output ?? textOf(content), metadata };
      const hint = finish(sessionID, { tool, callID, state });
      if (hint && output !== undefined) reply.output += `\n\n${hint}`;
    }),

    "experimental.chat.messages.transform": bridge.hook("messages.transform", (_, { messages }) => {
      // The event for an error in the last step may still be on its way.
      for (const part of messages.at(-1)?.parts ?? [])
        if (part.type === "tool" && part.state.status === "error") finishThrown(part);
      if (thrownHints.size === 0) return;
      for (const part of messages.flatMap(({ parts }) => parts)) {
        const hint = thrownHints.get(part.id);
        if (!hint || part.type !== "tool" || part.state.status !== "error" || part.state.error.endsWith(hint)) continue;
        part.state.error += `\n\n${hint}`;
      }
    }),

    "experimental.chat.system.transform": bridge.hook("system.transform", ({ sessionID }, { system }) => {
      if (!sessionID || SIDE_REQUEST.test(system[0] ?? "")) return;
      const digest = bridge.handle({ id: sessionID }, { type: "digest" }).text;
      // Appended to the first entry, since some providers take only one system message.
      if (digest) system[0] = `${system[0] ?? ""}\n\n${digest}`;
    }),

    "experimental.session.compacting": bridge.hook("session.compacting", ({ sessionID }, { context }) => {
      const handoff = bridge.handle({ id: sessionID }, { type: "compaction" }).text;
      if (handoff) context.push(handoff);
    }),

    dispose: async () => bridge.close(),
  };
}
