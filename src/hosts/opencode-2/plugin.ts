import { z } from "zod";
import { toolDefinitions } from "../../runtime/tools/index.ts";
import { Recent } from "../../store/recent.ts";
import { Bridge } from "../bridge.ts";
import { Lineage } from "../lineage.ts";
import { beforeTool } from "../opencode/before.ts";
import { SessionRules } from "../opencode/rules.ts";
import { AGENT_MARKER } from "../signs-of-life.ts";
import type { Hook, InSession, PluginContext, ToolEvent } from "./api.ts";
import { BackgroundCommands, noticeSchema, outcomeSchema, resultOf } from "./calls.ts";
import { rulesIn } from "./rules.ts";
import { Shells } from "./shell.ts";

const enqueuedSchema = z.object({ item: z.object({ payload: noticeSchema }) });
const inSession = z.object({ sessionID: z.string() });

function appendHint({ result, error }: ToolEvent, hint: string): void {
  if (error) (error.error ?? error).message += `\n\n${hint}`;
  else if (Array.isArray(result?.content)) result.content.push({ type: "text", text: hint });
  else if (typeof result?.content === "string") result.content += `\n\n${hint}`;
}

function addTools({ tool }: PluginContext, bridge: Bridge): Promise<unknown> {
  return tool.transform((tools) => {
    for (const { name, description, parameters: input } of toolDefinitions()) {
      const execute = async (args: unknown, { sessionID }: InSession): Promise<{ content: string }> => ({
        content: bridge.tool({ id: sessionID }, name, args),
      });
      // Without `codemode: false`, the model is not offered the tool.
      tools.add({ name, description, input, options: { codemode: false }, execute });
    }
  });
}

async function addSkills({ skill }: PluginContext, bridge: Bridge): Promise<unknown> {
  // Loaded here, so that opencode 1, which shares the entry point, does not pay for a YAML parser.
  const { readSkills } = await import("../../skills/front-matter.ts");
  return skill.transform((skills) => {
    for (const { name, description, path, body } of readSkills(bridge.skills()))
      skills.add({ id: name, name, description, path, content: body });
  });
}

function addCommand({ command, session }: PluginContext, bridge: Bridge): Promise<unknown> {
  const execute = bridge.hook("command", async ({ sessionID }: InSession) => {
    const { text, brief } = await bridge.status();
    // The model reads `text` on its next turn, and the user sees `description`.
    await session.synthetic({ sessionID, text: brief, description: text, resume: false });
  });
  return command.transform((commands) =>
    commands.add({ name: "hardwon", description: "hardwon's drafts and status", execute }),
  );
}

/** Registers the hooks, and gives the function that the host calls when it is done with the plugin. */
export async function opencode2(context: PluginContext): Promise<() => void> {
  const { session, tool, options } = context;
  const cwd = context.location.directory;
  // A server plugin has no toast here, so a warning goes to the host's log.
  const notify = (message: string, level: string): unknown => level === "warning" && console.error(message);
  const shells = new Shells();
  const bridge = new Bridge({
    host: "opencode-2",
    directory: cwd,
    options,
    notify,
    shell: ({ id }, at) => shells.at(id, at),
  });
  bridge.setVersion(context.app?.version);
  const lineage = new Lineage(bridge, async (sessionID) => (await session.get({ sessionID })).parentID);
  const rules = new SessionRules((sessionID, agent) => rulesIn(context, sessionID, agent));
  const background = new BackgroundCommands();
  /** The sessions in mid-turn. Events come for every project's sessions, and hooks only for this one's. */
  const busy = new Recent<true>();
  /** For each rewritten call, the shells made since it began. Another plugin can change their commands, which no tool hook sees. */
  const madeFor = new Recent<{ command: string }[]>(32);
  let closed = false;

  function inputThatRan({ id, input, error }: ToolEvent): unknown {
    const made = madeFor.take(id) ?? [];
    const isOurs = made.some(({ command }) => command === (input as { command: string }).command);
    return made[0] && !isOurs && !error ? { ...(input as object), command: made[0].command } : input;
  }

  function endTurn({ sessionID }: InSession): void {
    if (busy.take(sessionID)) bridge.handle({ id: sessionID }, { type: "idle" });
  }

  /** The host waits for this hook, and goes on with a message that has arrived by then. */
  async function beforeIdle({ sessionID }: InSession): Promise<void> {
    if (lineage.isSubagent(sessionID)) return endTurn({ sessionID });
    if (!busy.take(sessionID)) return;
    const text = bridge.finish({ id: sessionID }).stop;
    if (!text) return;
    busy.set(sessionID, true);
    await session.synthetic({ sessionID, text, description: "hardwon rule", resume: true });
  }

  function afterTool(event: ToolEvent): void {
    const { sessionID, id, messageID, result, error } = event;
    const ended = Date.now();
    const call = { call: id, batch: messageID, tool: event.tool, started: ended, ended, cwd };
    const outcome = outcomeSchema.parse({
      input: inputThatRan(event),
      ...result,
      error: error && { message: (error.error ?? error).message },
    });
    if (background.hold(call, outcome, sessionID)) return;
    const hint = bridge.handle({ id: sessionID }, { type: "result", result: resultOf(call, outcome) }).text;
    if (hint) appendHint(event, hint);
  }

  async function onEvent({ type, data }: { type: string; data?: unknown }): Promise<void> {
    // The idle hook is skipped for a turn that fails or is interrupted.
    if (/^session\.execution\.(?:failed|interrupted)/.test(type)) endTurn(inSession.parse(data));
    const notice = type === "session.inbox.enqueued" ? enqueuedSchema.safeParse(data).data?.item.payload : undefined;
    const finished = notice && background.finish(notice, Date.now());
    const hint = finished && bridge.handle({ id: finished.session }, { type: "result", result: finished.result }).text;
    // The call's own result has long gone to the model, so the hint follows the notice as a message of its own.
    if (hint)
      await session.synthetic({ sessionID: finished.session, text: hint, description: "hardwon hint", resume: false });
  }

  // Each by itself, so that a hook that a later version renames costs only its own feature.
  const register = (work: () => unknown): Promise<unknown> => bridge.hook("setup", work)();
  function guarded<Events>(owner: () => { hook: Hook<Events> }): Hook<Events> {
    return (name, handle) => register(() => owner().hook(name, bridge.hook(String(name), handle)));
  }
  const [onSession, onTool, onShell] = [guarded(() => session), guarded(() => tool), guarded(() => context.shell)];

  await onSession("prompt", async ({ sessionID }) => {
    rules.forget(sessionID);
    shells.learn(context).catch(() => {});
    await lineage.learn(sessionID);
    bridge.handle({ id: sessionID }, { type: "turn" });
  });
  await onSession("context", async ({ sessionID, system }) => {
    await lineage.learn(sessionID);
    busy.set(sessionID, true);
    const text = bridge.handle({ id: sessionID }, { type: "digest" }).text;
    if (text) system.push({ type: "text", text });
  });
  await onSession("compaction", ({ sessionID, system }) => {
    const text = bridge.handle({ id: sessionID }, { type: "compaction" }).text;
    if (text) system.push({ type: "text", text });
  });
  await onSession("experimental.idle", beforeIdle);
  const watchShells = (id: string): void => void madeFor.set(id, []);
  const before = beforeTool(bridge, rules, cwd, (call: ToolEvent) => call, watchShells);
  await register(() => tool.hook("execute.before", before));
  await onTool("execute.before", (call) => shells.expect(call));
  await onShell("create.before", (shell) => shells.note(shell));
  await onTool("execute.after", afterTool);
  await onShell("create.before", (shell) => {
    shell.env[AGENT_MARKER] = "1";
    for (const [, made] of madeFor) made.push(shell);
  });
  await register(() => addTools(context, bridge));
  await register(() => addSkills(context, bridge));
  await register(() => addCommand(context, bridge));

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
