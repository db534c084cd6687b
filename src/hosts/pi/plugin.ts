import { toolDefinitions } from "../../runtime/tools/index.ts";
import { Recent } from "../../store/recent.ts";
import { startOf } from "../actions.ts";
import { Bridge, type SessionRef } from "../bridge.ts";
import { AGENT_MARKER } from "../signs-of-life.ts";
import type { ExtensionApi, PiContext, PiEvents, PiTui } from "./api.ts";
import { plainInput, resultOf } from "./calls.ts";
import { CodemodeRelay } from "./relay.ts";
import { piShell } from "./shell.ts";

/** Without a terminal UI, pi drops a notification. Its stdout may be JSON, so the text goes to stderr. */
function show({ hasUI, ui }: PiContext, message: string, level: "info" | "warning"): void {
  if (hasUI) ui.notify(message, level);
  else console.error(message);
}

export function register(pi: ExtensionApi, version: string | undefined, loadTui: () => Promise<PiTui>): void {
  const bridges = new Map<string, Bridge>();
  /** The directory is known only once a session exists, and can change with it. */
  function bridgeOf(context: PiContext): Bridge {
    const notify = (message: string, level: "info" | "warning"): unknown =>
      (context.hasUI || level === "warning") && show(context, message, level);
    const bridge =
      bridges.get(context.cwd) ??
      new Bridge({
        host: "pi",
        directory: context.cwd,
        notify,
        shell: () => piShell(pi),
        showsActions: context.mode === "tui",
      });
    bridges.set(context.cwd, bridge);
    return bridge;
  }
  const sessionOf = (context: PiContext): SessionRef => ({ id: context.sessionManager.getSessionId() });

  function on<Name extends keyof PiEvents>(
    name: Name,
    handle: (event: PiEvents[Name], bridge: Bridge, context: PiContext) => unknown,
  ): void {
    pi.on(name, (event, context) => {
      const bridge = bridgeOf(context);
      return bridge.hook(name, handle)(event, bridge, context);
    });
  }

  const relay = new CodemodeRelay();
  const stops = new Recent<string>();
  /** A call's arguments are part of the model's own message, which must go back to it as it was written. */
  const undos = new Recent<() => void>();

  // pi marks only its own shell tools. An extension's tools and servers inherit this, which is lifted for the person's `!`.
  const wasStartedByAgent = Boolean(process.env[AGENT_MARKER]);
  function markAgent(isAgent: boolean): void {
    if (isAgent || wasStartedByAgent) process.env[AGENT_MARKER] = "1";
    else delete process.env[AGENT_MARKER];
  }
  markAgent(true);
  on("user_bash", (_, __, context) => markAgent(!context.isIdle()));

  let stopFooter: (() => void) | undefined;
  on("session_start", async (_, bridge, context) => {
    bridge.setVersion(version);
    if (context.mode !== "tui") return;
    // Loaded on demand: a headless run should not pay for it.
    const { keepFooter } = await import("./terminal.ts");
    stopFooter?.();
    stopFooter = keepFooter(context);
  });
  on("resources_discover", (_, bridge) => ({ skillPaths: bridge.skills() }));
  on("before_agent_start", ({ systemPromptOptions: { sections } }, bridge, context) => {
    bridge.handle(sessionOf(context), { type: "turn" });
    const digest = bridge.handle(sessionOf(context), { type: "digest" }).text;
    if (digest) sections.hardwon = digest;
    else delete sections.hardwon;
  });
  // What pi calls a turn is one reply of the model.
  on("turn_start", (_, bridge, context) => {
    markAgent(true);
    bridge.handle(sessionOf(context), { type: "batch" });
  });
  on("tool_execution_start", ({ toolCallId, toolName, args }, bridge, context) => {
    const start = startOf(toolCallId, toolName, plainInput(args), context.cwd);
    const { rewrite, stop } = bridge.handle(sessionOf(context), start);
    if (stop) stops.set(toolCallId, stop);
    if (!rewrite || start.action.kind !== "shell") return;
    // Not in `tool_call`, where a permission extension that was loaded before this one would judge the old command.
    const { command } = start.action;
    Object.assign(args as object, { command: rewrite });
    undos.set(toolCallId, () => Object.assign(args as object, { command }));
  });
  on("tool_call", (call) => {
    const reason = stops.get(call.toolCallId);
    relay.hold(call, reason);
    return reason ? { block: true, reason } : undefined;
  });
  on("tool_execution_end", ({ toolCallId }) => {
    stops.take(toolCallId);
    undos.take(toolCallId)?.();
  });
  on("tool_result", (event, bridge, context) => {
    const { toolCallId: call, toolName: tool, content, structuredContent } = event;
    const ended = Date.now();
    const result = resultOf({ call, tool, started: ended, ended, cwd: context.cwd }, event);
    const { text } = bridge.handle(sessionOf(context), { type: "result", result });
    const added = relay.deliver(event, result.output, text).map((one) => ({ type: "text", text: one }));
    return added.length > 0 ? { content: [...content, ...added], structuredContent } : undefined;
  });
  on("session_before_compact", ({ preparation }, bridge, context) => {
    const text = bridge.handle(sessionOf(context), { type: "compaction" }).text;
    const messages = preparation.isSplitTurn ? preparation.turnPrefixMessages : preparation.messagesToSummarize;
    if (text) messages.push({ role: "user", content: [{ type: "text", text }], timestamp: Date.now() });
  });
  on("agent_before_settle", ({ outcome, entries, continue: goesOn }, bridge, context) => {
    if (outcome !== "completed" || goesOn) return undefined;
    const content = bridge.handle(sessionOf(context), { type: "finish" }).stop;
    const message = { type: "custom_message", customType: "hardwon", content, display: false };
    return content ? { entries: [...entries, message], continue: true } : undefined;
  });
  on("agent_settled", (_, bridge, context) => void bridge.handle(sessionOf(context), { type: "idle" }));
  on("session_shutdown", () => {
    // The extension may be loaded again in this process, and must not take its own mark for another agent's.
    markAgent(false);
    stopFooter?.();
    for (const bridge of bridges.values()) bridge.close();
    bridges.clear();
  });

  for (const { name, description, parameters } of toolDefinitions()) {
    pi.registerTool({
      name,
      label: name,
      description,
      parameters,
      execute: async (_id, input, _signal, _onUpdate, context) => ({
        content: [{ type: "text", text: bridgeOf(context).tool(sessionOf(context), name, input) }],
        details: {},
      }),
    });
  }
  pi.registerCommand("hardwon", {
    description: "Review hardwon's drafts; with none, or with `status`, show its status",
    async handler(args, context) {
      const isReview = context.mode === "tui" && args.trim() !== "status";
      if (isReview && (await (await import("./terminal.ts")).review(context, await loadTui()))) return;
      show(context, (await bridgeOf(context).status()).text, "info");
    },
  });
}
