import { z } from "zod";
import { toolDefinitions } from "../../engine/tools/index.ts";
import { Bridge } from "../bridge.ts";
import { Lineage } from "../lineage.ts";
import { AGENT_MARKER } from "../pulse.ts";
import { Recent } from "../recent.ts";
import type { PluginContext, ToolEvent } from "./api.ts";
import { Background, noticeSchema, outcomeSchema, resultOf } from "./calls.ts";

const MAX_CALLS = 1000;
const enqueuedSchema = z.object({ item: z.object({ payload: noticeSchema }) });
const inSession = z.object({ sessionID: z.string() });

function appendHint({ result, error }: ToolEvent, hint: string): void {
  if (error) (error.error ?? error).message += `\n\n${hint}`;
  else if (Array.isArray(result?.content)) result.content.push({ type: "text", text: hint });
  else if (typeof result?.content === "string") result.content += `\n\n${hint}`;
}

/** Registers the hooks, and gives the function that the host calls when it is done with the plugin. */
export async function opencode2(context: PluginContext): Promise<() => void> {
  const { session, tool, options } = context;
  const cwd = context.location.directory;
  // A server plugin has no toast here, so a warning goes to the host's log.
  const notify = (message: string, level: string): unknown => level === "warning" && console.error(message);
  const bridge = new Bridge({ host: "opencode-2", directory: cwd, options, notify });
  bridge.setVersion(context.app?.version);
  const lineage = new Lineage(async (sessionID) => (await session.get({ sessionID })).parentID);
  const starts = new Recent<number>(MAX_CALLS);
  const background = new Background<string>();
  /** The sessions in mid-turn. Events come for every project's sessions, and hooks only for this one's. */
  const busy = new Recent<true>(MAX_CALLS);
  let closed = false;

  function endTurn({ sessionID }: { sessionID: string }): void {
    if (busy.take(sessionID)) bridge.turnEnded(lineage.of(sessionID));
  }

  function afterTool(event: ToolEvent): void {
    const { sessionID, id, messageID, input, result, error } = event;
    const ended = Date.now();
    const call = {
      call: id,
      batch: messageID,
      tool: event.tool,
      started: starts.take(`${sessionID} ${id}`) ?? ended,
      ended,
      cwd,
    };
    const outcome = outcomeSchema.parse({
      input,
      ...result,
      error: error && { message: (error.error ?? error).message },
    });
    if (background.hold(call, outcome, sessionID)) return;
    const hint = bridge.result(lineage.of(sessionID), resultOf(call, outcome));
    if (hint) appendHint(event, hint);
  }

  async function onEvent({ type, data }: { type: string; data?: unknown }): Promise<void> {
    // The idle hook is skipped for a turn that fails or is interrupted.
    if (/^session\.execution\.(?:failed|interrupted)/.test(type)) endTurn(inSession.parse(data));
    const notice = type === "session.inbox.enqueued" ? enqueuedSchema.safeParse(data).data?.item.payload : undefined;
    const finished = notice && background.finish(notice, Date.now());
    const hint = finished && bridge.result(lineage.of(finished.tag), finished.result);
    // The call's own result has long gone to the model, so the hint follows the notice as a message of its own.
    if (hint)
      await session.synthetic({ sessionID: finished.tag, text: hint, description: "hardwon hint", resume: false });
  }

  const registrations: (() => unknown)[] = [
    () =>
      session.hook(
        "prompt",
        bridge.hook("prompt", async ({ sessionID }) => {
          await lineage.learn(sessionID);
          bridge.turnStarted(lineage.of(sessionID));
        }),
      ),
    () =>
      session.hook(
        "context",
        bridge.hook("context", async ({ sessionID, system }) => {
          await lineage.learn(sessionID);
          busy.set(sessionID, true);
          const text = bridge.digest(lineage.of(sessionID));
          if (text) system.push({ type: "text", text });
        }),
      ),
    () =>
      session.hook(
        "compaction",
        bridge.hook("compaction", ({ sessionID, system }) => {
          const text = bridge.compacting(lineage.of(sessionID));
          if (text) system.push({ type: "text", text });
        }),
      ),
    () => session.hook("experimental.idle", bridge.hook("idle", endTurn)),
    () =>
      tool.hook(
        "execute.before",
        bridge.hook("execute.before", ({ sessionID, id }) => void starts.set(`${sessionID} ${id}`, Date.now())),
      ),
    () => tool.hook("execute.after", bridge.hook("execute.after", afterTool)),
    () =>
      context.shell.hook(
        "create.before",
        bridge.hook("create.before", ({ env }) => void Object.assign(env, { [AGENT_MARKER]: "1" })),
      ),
    () =>
      tool.transform((tools) => {
        for (const { name, description, parameters: input } of toolDefinitions()) {
          const execute = async (args: unknown, { sessionID }: { sessionID: string }) => ({
            content: bridge.tool(lineage.of(sessionID), name, args),
          });
          // Without `codemode: false`, the model is not offered the tool.
          tools.add({ name, description, input, options: { codemode: false }, execute });
        }
      }),
    async () => {
      const { readSkills } = await import("../../skills/front-matter.ts");
      await context.skill.transform((skills) => {
        for (const { name, description, path, body } of readSkills(bridge.skills()))
          skills.add({ id: name, name, description, path, content: body });
      });
    },
    () =>
      context.command.transform((commands) => {
        const execute = bridge.hook("command", async ({ sessionID }: { sessionID: string }) => {
          const { text, brief } = await bridge.status();
          // The model reads `text` on its next turn, and the user sees `description`.
          await session.synthetic({ sessionID, text: brief, description: text, resume: false });
        });
        commands.add({ name: "hardwon", description: "Show hardwon's status", execute });
      }),
  ];
  // One by one, so that a hook that a later version renames costs only its own feature.
  for (const register of registrations) await bridge.hook("setup", register)();

  void bridge.hook("events", async () => {
    for await (const event of context.event.subscribe()) {
      if (closed) break;
      await bridge.hook("events", onEvent)(event);
    }
  })();

  return () => {
    closed = true;
    for (const sessionID of [...busy.keys()]) endTurn({ sessionID });
    bridge.close();
  };
}
