/*
 * The hooks module, which `install` copies into a plugin of its own. It runs inside Claude Code, with no Node and no imports,
 * and passes the payloads of ordinary hooks to one child process (`child.ts`). The host reads `on` and `$` off the source, so
 * events and variables are spelled out, and `$` goes only to functions at the top of this file.
 */

/** A line to the child. One without an id is not waited for. */
export type Request = { id?: number } & (
  | { version: string }
  | { hook: object }
  | { tool: string; input: unknown; call: string }
  | { footer: string }
  | { review: string }
  | { chosen: string | undefined }
);
/** A line from the child: a hook's output, or more. */
export interface Answer {
  id?: number | undefined;
  systemMessage?: string | undefined;
  hookSpecificOutput?: {
    additionalContext?: string;
    permissionDecisionReason?: string;
    updatedInput?: object;
    reloadSkills?: boolean;
  };
  /** The command lines on which the host's verdict is wanted. */
  check?: string[];
  text?: string;
  /** With these, `text` is a question. */
  labels?: string[];
}

interface Launch {
  argv: string[];
  plugin: string;
  /** An agent started this host. */
  isAgents: boolean;
  /** The module has taken the place of the ordinary hooks. */
  isLive: boolean;
}
type Held = { token: unknown };
type Key = { plugin: string; key: string };
interface Engine {
  plugin: { root: string };
  process: {
    open(request: { argv: string[]; env: Record<string, string> }): Promise<Held>;
    send(piece: Held & { text: string }): Promise<void>;
    read(child: Held): Promise<{ stream?: string; text?: string; exit?: object }>;
    close(child: Held): Promise<void>;
  };
  session: Record<"id" | "cwd" | "root", () => Promise<string>> & { version(): Promise<{ version: string }> };
  state: { get(key: Key): Promise<{ value?: Launch }>; set(key: Key, value: Launch): Promise<unknown> };
  env: { get(name: string): Promise<string | undefined>; set(name: string, value: string): Promise<unknown> };
  ui: Record<"log" | "status", (text?: string) => void> & { ask(text: string, options: object): Promise<string> };
  settings: { read(which: { source: string }): Promise<unknown> };
  tool: { check(call: { tool: string; input: object }): Promise<object> };
  command: { register(command: object): Promise<unknown> };
  clock: { every(ms: number, work: () => void): unknown };
}
// biome-ignore lint/suspicious/noExplicitAny: the host publishes no package with the types of its events
type Event = Record<string, any>;
type Next = ((e: Event) => Promise<Event>) & { origin: { plugin: string }; signal: AbortSignal };
type Hook = ($: Engine, e: Event, next: Next) => unknown;
type On = ((event: string, hook: Hook) => void) & ((event: string, matcher: object, hook: Hook) => void);

const OUR_TOOL = /^mcp__plugin_hardwon_hardwon__/;
/** A lesson may act on these before they run. */
const ACTS = /^(?:Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit)$/;
/** Beside those, only a search can bring a hint although it passed. */
const SEARCHES = /^(?:Grep|Glob)$/;
const PATIENCE_MS = 10_000;
const MAX_FAILURES = 3;
/** The host sends at most 4 MiB at once. */
const PIECES = /.{1,500000}/gsu;

let launch: Launch | undefined;
let hearsSettings = false;
let isInteractive = false;
let sessionId = "";
let child: Promise<Held> | undefined;
let failures = 0;
let unread = "";
/** Ends of batches, which go out with the next request. */
let unsent = "";
let lastId = 0;
let queue: Promise<unknown> = Promise.resolve();
let waitingSince = 0;
/** The calls of this batch, and the input that each runs with. */
const calls = new Map<string, { input: object; rewrite?: object | undefined; isEnded?: boolean }>();

const lineOf = (request: Request): string => `${JSON.stringify(request)}\n`;

async function open($: Engine, { argv, plugin }: Launch): Promise<Held> {
  // Optimizing code that runs for a millisecond at a time costs more than it saves.
  const env = { CLAUDE_PLUGIN_ROOT: plugin, CLAUDE_PROJECT_DIR: await $.session.root(), BUN_JSC_useDFGJIT: "0" };
  const { token } = await $.process.open({ argv, env });
  unread = "";
  await $.process.send({ token, text: lineOf({ version: (await $.session.version()).version }) });
  return { token };
}

function drop($: Engine): void {
  void child?.then((held) => $.process.close(held)).catch(() => {});
  child = undefined;
  if (++failures === MAX_FAILURES)
    $.ui.log("hardwon keeps failing and is off. Run `hardwon status` in a terminal, then /reload-plugins here.");
}

/** A line that a dead child could not take goes to a new one. */
async function send($: Engine, lines: string): Promise<Held | undefined> {
  for (; launch && failures < MAX_FAILURES; drop($)) {
    try {
      child ??= open($, launch);
      const held = await child;
      for (const text of lines.match(PIECES) ?? []) await $.process.send({ ...held, text });
      return held;
    } catch {
      // It is tried again.
    }
  }
  return undefined;
}

async function exchange($: Engine, text: string, awaited: number | undefined): Promise<Answer> {
  const held = await send($, text);
  while (held && awaited) {
    const piece = await $.process.read(held);
    if (piece.exit) {
      drop($);
      break;
    }
    const lines = (unread + (piece.stream === "stdout" ? piece.text : "")).split("\n");
    unread = lines.pop() ?? "";
    const answers = lines.map((line): Answer => JSON.parse(line));
    // A terminal puts the plugin's name in front.
    for (const line of answers.flatMap(({ systemMessage }) => systemMessage?.split("\n") ?? []))
      $.ui.log(isInteractive ? line.replace(/^hardwon:? /, "") : line);
    const answer = answers.find(({ id }) => id === awaited);
    if (!answer) continue;
    failures = 0;
    return answer;
  }
  return {};
}

/** One request at a time, in order. It never throws. */
function tell($: Engine, request: Request): Promise<Answer> {
  const text = unsent + lineOf(request);
  unsent = "";
  const answer = queue.then(async () => {
    waitingSince = Date.now();
    const given = await exchange($, text, request.id).catch(() => ({}));
    waitingSince = 0;
    return given;
  });
  queue = answer;
  return answer;
}

const ask = ($: Engine, request: Request): Promise<Answer> => tell($, { ...request, id: ++lastId });

const withContext = (before: string[] | undefined, { hookSpecificOutput: own }: Answer): string[] | undefined =>
  own?.additionalContext ? [...(before ?? []), own.additionalContext] : before;

async function showDrafts($: Engine): Promise<void> {
  if (isInteractive) $.ui.status((await ask($, { footer: await $.session.root() })).text || undefined);
}

/** The user's own hooks lie beneath, so every event is passed on. */
async function forward($: Engine, e: Event, next: Next): Promise<Event> {
  if (!launch?.isLive) return next(e);
  sessionId = e.session_id;
  const [answer, theirs] = await Promise.all([ask($, { hook: e }), next(e)]);
  const additionalContext = withContext(theirs.additionalContext, answer);
  const reloadSkills = answer.hookSpecificOutput?.reloadSkills ?? theirs.reloadSkills;
  return { ...theirs, ...(additionalContext && { additionalContext }), ...(reloadSkills && { reloadSkills }) };
}

async function placeOf($: Engine, agent: string | undefined): Promise<object> {
  sessionId ||= await $.session.id();
  return { session_id: sessionId, agent_id: agent, cwd: await $.session.cwd() };
}

async function before($: Engine, call: object, input: object): Promise<Answer["hookSpecificOutput"]> {
  const hook = { ...call, hook_event_name: "PreToolUse", verdicts: [] };
  const { check, hookSpecificOutput } = await ask($, { hook });
  if (!check) return hookSpecificOutput;
  const tool = (call as Event).tool_name;
  const verdicts = await Promise.all(
    check.map(async (command) => ({ ...(await $.tool.check({ tool, input: { ...input, command } })), command })),
  );
  return (await ask($, { hook: { ...hook, verdicts } })).hookSpecificOutput;
}

async function aroundCall($: Engine, e: Event, next: Next): Promise<Event> {
  // A question of `/hardwon` is a tool call too.
  if (!launch?.isLive || next.origin.plugin === "hardwon-mod") return next(e);
  const { tool, tool_use_id: id, agentId, requestMeta, ...input } = e;
  const call = { ...(await placeOf($, agentId)), tool_name: tool, tool_use_id: id, tool_input: input };
  const said = ACTS.test(tool) || OUR_TOOL.test(tool) ? await before($, call, input) : undefined;
  if (said?.permissionDecisionReason) return { deny: said.permissionDecisionReason };
  const running = { input, rewrite: said?.updatedInput, isEnded: false };
  calls.set(id, running);
  const ran = await next(e);
  if (ran.deny !== undefined) return ran;
  running.isEnded = true;
  const ending = ran.isError
    ? { hook_event_name: "PostToolUseFailure", error: ran.text, is_interrupt: next.signal.aborted }
    : { hook_event_name: "PostToolUse", tool_response: ran.result };
  const request = { hook: { ...call, ...ending, tool_input: running.input } };
  const mayHint = ran.isError || ACTS.test(tool) || SEARCHES.test(tool);
  const context = withContext(ran.context, await (mayHint ? ask($, request) : tell($, request)));
  return context === ran.context ? ran : { ...ran, context };
}

/** The mark for the agent's shells is set on the host itself, which keeps it when it reloads or restarts. */
async function startedByAgent($: Engine): Promise<boolean> {
  if (await $.env.get("CLAUDE_CODE_CHILD_SESSION")) return true;
  return Boolean(await $.env.get("HARDWON_AGENT")) && !(await $.env.get("HARDWON_PERSONS_HOST"));
}

async function review($: Engine, e: Event): Promise<Event> {
  const refuse = (text: string): Event => ({ text, isTextDisplayOnly: true });
  if (e.origin.kind !== "composer") return refuse("Only a person at this terminal may review. Run: hardwon review");
  if (launch?.isAgents) return refuse("An agent started this terminal, and only a person may approve.");
  let { text = "", labels } = await ask($, { review: await $.session.root() });
  while (labels) {
    const chosen = await $.ui.ask(text, { options: labels, header: "hardwon" }).catch((error) => {
      // Escape is a rejection too.
      if (String(error).includes("tool_use_error")) $.ui.log("Claude Code could not ask. Run: hardwon review");
      return undefined;
    });
    ({ text = "", labels } = await ask($, { chosen }));
  }
  await showDrafts($);
  return text ? { text, isTextDisplayOnly: true } : {};
}

export function register(on: On): void {
  on("settings.read", { source: "flag" }, (_, e, next) => {
    hearsSettings = true;
    return next(e);
  });

  // The plugin beside this one has the ordinary hooks. They are taken out here, so they serve just when this module does not.
  on("plugin.register", { name: "hardwon" }, async ($, e, next) => {
    const starter = e.provides.hooks.find((hook: Event) => hook.event === "SessionStart" && hook.args);
    if (!starter || `${e.root}-mod` !== $.plugin.root) return next(e);
    const isAgents = await startedByAgent($);
    // An organization's guard keeps `classic.*` from a person's modules, and `settings.read` with it.
    await $.settings.read({ source: "flag" });
    const argv = [starter.command, ...starter.args.slice(0, -1), "pipe"];
    launch = { argv, plugin: e.root, isAgents, isLive: hearsSettings };
    await $.state.set({ plugin: "hardwon-mod", key: "launch" }, launch);
    if (!launch.isLive) return next(e);
    if (!isAgents) await $.env.set("HARDWON_PERSONS_HOST", "1");
    await $.env.set("HARDWON_AGENT", "1");
    child ??= open($, launch);
    child.catch(() => {});
    const verdict = await next({ ...e, provides: { ...e.provides, hooks: [] } });
    if (verdict.refuse) launch = undefined;
    return verdict;
  });

  on("session.start", async ($, e, next) => {
    // When only this module is loaded again, the other plugin stays as it was.
    launch ??= (await $.state.get({ plugin: "hardwon-mod", key: "launch" })).value;
    if (!launch) return next(e);
    ({ isInteractive } = e);
    $.clock.every(PATIENCE_MS / 2, () => void (waitingSince && Date.now() - waitingSince > PATIENCE_MS && drop($)));
    const description = "Review hardwon's drafts";
    await $.command.register({ name: "hardwon", description, isTerminalOnly: true });
    await showDrafts($);
    return next(e);
  });
  on("turn.complete", async ($, e, next) => {
    await showDrafts($);
    return next(e);
  });
  on("command.run", { command: "hardwon" }, review);

  on("classic.SessionStart", forward);
  on("classic.UserPromptSubmit", forward);
  on("classic.SubagentStart", forward);
  on("classic.SubagentStop", forward);
  on("classic.Stop", forward);
  on("classic.StopFailure", forward);
  on("tool.call", aroundCall);

  // A rewrite waits until here, so that the user's own hooks judge the command as it was typed.
  on("classic.PreToolUse", { tool: /^(?:Bash|PowerShell)$/ }, async (_, e, next) => {
    const [theirs, running] = [await next(e), calls.get(e.tool_use_id)];
    const updatedInput = theirs.updatedInput ?? running?.rewrite;
    if (!running || !updatedInput || theirs.deny !== undefined) return theirs;
    running.input = updatedInput;
    return { ...theirs, updatedInput };
  });

  on("classic.PostToolBatch", async ($, e, next) => {
    if (!launch?.isLive) return next(e);
    const untold = e.tool_calls.filter((call: Event) => !calls.get(call.tool_use_id)?.isEnded);
    for (const call of e.tool_calls) calls.delete(call.tool_use_id);
    const request = { hook: { ...e, tool_calls: untold } };
    if (untold.length > 0) await tell($, request);
    else unsent += lineOf(request);
    return next(e);
  });

  // After the user's permission. The server, which lists the tools, then never opens a store.
  on("tool.run", { tool: OUR_TOOL }, async ($, e, next) => {
    const { tool, tool_use_id: call, agentId, requestMeta, ...input } = e;
    const { text } = launch?.isLive ? await ask($, { tool: tool.replace(OUR_TOOL, ""), input, call }) : ({} as Answer);
    return text === undefined ? next(e) : { result: text };
  });

  on("session.compact", async ($, e, next) => {
    if (!launch?.isLive) return next(e);
    const { text } = await ask($, { hook: { ...(await placeOf($, e.agentId)), hook_event_name: "PreCompact" } });
    return next(text ? { ...e, instructions: [e.instructions, text].filter(Boolean).join("\n\n") } : e);
  });
}
