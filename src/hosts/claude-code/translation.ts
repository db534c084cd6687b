import { appendFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { assemble } from "../../prompt/budget.ts";
import { actedLine } from "../../prompt/status-lines.ts";
import { code, oneLine, shorten } from "../../prompt/words.ts";
import { subjectOf } from "../../read/call.ts";
import { redact } from "../../redact/secrets.ts";
import type { Happening, Reply } from "../../runtime/events.ts";
import { findCheckout, mainPath } from "../../store/git.ts";
import type { Env } from "../../store/home.ts";
import { Recent } from "../../store/recent.ts";
import { actionOf, startOf, textOf } from "../actions.ts";
import type { Bridge, SessionRef } from "../bridge.ts";
import { HOOK_LIMIT } from "../hook-limits.ts";
import { contextFor, type HookOutput, type Meta, type Translation } from "../hooks/translation.ts";
import { parentArguments } from "../parent-arguments.ts";
import { AGENT_MARKER } from "../signs-of-life.ts";
import { CALL_ID, type CallPayload, type Payload, payloadSchema } from "./payload.ts";
import { beat } from "./pulse.ts";
import { backgroundOutput, backgroundPathOf, endedIn, outputOf } from "./responses.ts";
import { type ClaudeResult, isShell, NOT_TYPED, resultOf } from "./results.ts";
import { permits, verdictsPermit } from "./rules.ts";
import { offerSkills } from "./skills.ts";

/** Who acts, and where. */
interface Caller {
  session: SessionRef;
  /** The checkout, which gives the project. */
  directory: string;
  cwd: string;
}

const WORKTREE = /^.*[\\/]\.claude[\\/]worktrees[\\/][^\\/]+/;
const MAX_CALLS = 512;

const userLine = (text: string): string => `hardwon: ${shorten(oneLine(text), 160)}`;

/** The host keeps a transcript in a folder that is named after the session's project, and `/cd` moves it. */
function projectOf(transcript: string, cwd: string): string | undefined {
  if (cwd.replace(/[^a-zA-Z0-9]/g, "-") === basename(dirname(transcript))) return cwd;
  return dirname(cwd) === cwd ? undefined : projectOf(transcript, dirname(cwd));
}

type ResultReply = Reply & { ran?: string };

/** The answer to a hook that has results. Only now is it known whether a rewrite ran: another hook's may have. */
function resultsOutput(event: string, replies: ResultReply[]): HookOutput {
  const lines = replies.flatMap(({ hint, isEcho, ran = "" }) =>
    isEcho ? `rewrote the command as ${code(redact(ran))}` : hint ? `hinted: ${hint.text}` : [],
  );
  const parts = replies.map(({ text = "" }) => ({ text, optional: true }));
  return {
    ...contextFor(event, assemble(parts, { what: "hook's text", limit: HOOK_LIMIT }).text),
    systemMessage: lines.map(userLine).join("\n"),
  };
}

/** Claude Code's hooks as events. */
export class ClaudeCodeHooks implements Translation {
  readonly #bridgeAt: (directory: string) => Bridge;
  readonly #env: Env;
  #project: string;
  /** An after-hook's `cwd` is where the command left the shell, so a call's place is kept from its start. */
  readonly #calls = new Recent<Caller & { ended?: boolean }>(MAX_CALLS);
  readonly #background = new Recent<{ place: Caller; tool: string; input: unknown; started: number; path: string }>(
    MAX_CALLS,
  );
  #latest: Caller | undefined;

  constructor(bridgeAt: (directory: string) => Bridge, env: Env) {
    this.#bridgeAt = bridgeAt;
    this.#env = env;
    this.#project = env.CLAUDE_PROJECT_DIR || process.cwd();
  }

  isFromModel(meta: Meta): boolean {
    return CALL_ID in meta;
  }

  caller(meta: Meta): Pick<Caller, "session" | "directory"> {
    const unknown = { session: { id: `claude-code-${process.pid}` }, directory: this.#project };
    return this.#calls.get(String(meta[CALL_ID])) ?? this.#latest ?? unknown;
  }

  hook(given: unknown): HookOutput | string | undefined {
    const payload = payloadSchema.parse(given);
    const { hook_event_name: event, session_id: id, agent_id: agent, cwd, tool_response: response } = payload;
    // A subagent is named as in the host's history, so that `learn` knows its calls.
    const session = agent ? { id: `${id}/${agent}`, parent: id } : { id };
    const earlier = this.#project;
    if (event === "UserPromptSubmit" && !WORKTREE.test(cwd))
      this.#project = projectOf(payload.transcript_path, cwd) ?? earlier;
    const place = { session, directory: WORKTREE.exec(cwd)?.[0] ?? this.#project, cwd };
    this.#latest = place;
    switch (event) {
      case "SessionStart":
        return this.#startSession(place, payload);
      case "SubagentStart":
        this.#startTurn(place);
        return this.#digest(event, place);
      case "UserPromptSubmit":
        if (NOT_TYPED.test(payload.prompt))
          return resultsOutput(
            event,
            endedIn(payload.prompt).map((ended) => this.#endBackground(ended)),
          );
        this.#startTurn(place);
        return this.#project === earlier ? undefined : this.#digest(event, place);
      case "PreToolUse":
        return this.#before(place, payload);
      case "PostToolUse":
        return resultsOutput(event, [
          this.#end(place, payload, { text: outputOf(response), isError: false, details: response }),
        ]);
      case "PostToolUseFailure":
        return resultsOutput(event, [
          this.#end(place, payload, { text: payload.error, isError: true }, payload.is_interrupt === true),
        ]);
      case "PostToolBatch":
        return resultsOutput(event, this.#endBatch(place, payload));
      case "PreCompact":
        // The host adds this hook's plain text to the summariser's instructions.
        return this.#handle(place, { type: "compaction" }).text ?? "";
      case "SubagentStop":
        // The summariser stops as a subagent without a type.
        return payload.agent_type ? void this.#handle(place, { type: "idle" }) : undefined;
      case "Stop": {
        // An install of 0.1 sends no transcript, and has no hook that would take the pulse's file away.
        if (payload.transcript_path) this.#bridgeAt(place.directory).guard(event, beat);
        const { stop, hint } = this.#bridgeAt(place.directory).finish(session, payload.stop_hook_active !== true);
        // Context makes the agent go on, as "block" does, and is not shown to the user as a hook's error.
        return hint && { ...contextFor(event, stop), systemMessage: actedLine("hold", hint.text) };
      }
      case "StopFailure":
        return void this.#handle(place, { type: "idle" });
      default:
        return undefined;
    }
  }

  #handle({ directory, session }: Caller, happening: Happening): Reply {
    return this.#bridgeAt(directory).handle(session, happening);
  }

  #startSession(place: Caller, { hook_event_name: hookEventName, source }: Payload): HookOutput {
    const { CLAUDE_ENV_FILE: shellEnv, CLAUDE_PLUGIN_ROOT: plugin } = this.#env;
    const bridge = this.#bridgeAt(place.directory);
    if (shellEnv) bridge.guard(hookEventName, () => appendFileSync(shellEnv, `export ${AGENT_MARKER}=1\n`));
    // A session that goes on has its digest among its messages.
    const output = source === "resume" || source === "fork" ? {} : this.#digest(hookEventName, place);
    if (!plugin || !bridge.guard("skills", () => offerSkills(plugin, bridge.skills()))) return output;
    return { hookSpecificOutput: { ...output.hookSpecificOutput, hookEventName, reloadSkills: true } };
  }

  #digest(event: string, place: Caller): HookOutput {
    return contextFor(event, this.#handle(place, { type: "digest", reads: "CLAUDE.md" }).text);
  }

  #startTurn(place: Caller): void {
    this.#handle(place, { type: "turn" });
    this.#handle(place, { type: "batch" });
  }

  #permits({ directory }: Caller, mode: string, typed: string, rewritten: string | undefined): boolean {
    const checkout = findCheckout(this.#project);
    return permits(typed, rewritten, {
      env: this.#env,
      folders: [this.#project, directory, ...(checkout ? [checkout.root, mainPath(checkout)] : [])],
      commandLine: parentArguments,
      mode,
    });
  }

  #before(place: Caller, payload: Payload): HookOutput | undefined {
    const { tool_use_id: call, tool_name: tool, tool_input: input, permission_mode: mode, verdicts } = payload;
    let check: string[] | undefined;
    const isPermitted = (typed: string, to: string | undefined): boolean => {
      if (!verdicts) return this.#permits(place, mode, typed, to);
      const lines = to ? [typed, to] : [typed];
      const known = lines.flatMap((line) => verdicts.find(({ command }) => command === line) ?? []);
      if (known.length < lines.length) check = lines;
      return !check && verdictsPermit(known);
    };
    const start = startOf(call, tool, input, place.cwd);
    const { rewrite, stop, hint, isRefusal } = this.#handle(place, {
      ...start,
      permits: (to) => start.action.kind === "shell" && isPermitted(start.action.command, to),
    });
    this.#calls.set(call, place);
    const hookEventName = "PreToolUse";
    if (stop && hint) {
      const what = start.action.kind === "edit" ? "edit" : "command";
      return {
        systemMessage: isRefusal ? actedLine("refuse", hint.text) : userLine(`stopped the ${what}: ${hint.text}`),
        hookSpecificOutput: { hookEventName, permissionDecision: "deny", permissionDecisionReason: stop },
      };
    }
    if (!rewrite) return check && { check };
    // With no decision, the user's rules judge the new command. "allow" would skip their prompt.
    return { hookSpecificOutput: { hookEventName, updatedInput: { ...(input as object), command: rewrite } } };
  }

  #end(here: Caller, asked: CallPayload, given: Omit<ClaudeResult, "input">, calledOff = false): ResultReply {
    const { tool_use_id: call, tool_name: tool, tool_input: input } = asked;
    const known = this.#calls.get(call);
    // A call that had no hook before it starts here, which puts it in this batch. It is too late for a lesson to act on it.
    if (!known && !isShell(tool))
      this.#handle(here, { type: "start", call, tool, action: { kind: "other" }, cwd: here.cwd });
    const place = { ...here, ...known };
    this.#calls.set(call, { ...place, ended: true });
    const now = Date.now();
    const result = resultOf({ call, tool, started: now, ended: now, cwd: place.cwd }, { ...given, input });
    const path = backgroundPathOf(given.details);
    // A command that timed out goes on in the background too, but has been counted as a timeout.
    if (path && result.action.kind === "other") {
      this.#background.set(call, { place, tool, input, started: now, path });
      return {};
    }
    const reply = this.#handle(place, {
      type: "result",
      result: calledOff ? { ...result, status: "aborted" } : result,
    });
    return { ...reply, ran: subjectOf(result.action) };
  }

  /** Only this event tells of a call that never ran: one that was refused, or whose input was wrong, as in an edit that does not match. */
  #endBatch(place: Caller, { tool_calls }: Payload): Reply[] {
    const replies = tool_calls.flatMap((asked) => {
      if (this.#calls.get(asked.tool_use_id)?.ended) return [];
      const text = textOf(asked.tool_response);
      return this.#end(place, asked, { text, isError: true }, !text.startsWith("<tool_use_error>"));
    });
    this.#handle(place, { type: "batch" });
    return replies;
  }

  #endBackground({ call, exit }: { call: string; exit: number }): ResultReply {
    const running = this.#background.take(call);
    if (!running) return {};
    const { place, tool, input, started, path } = running;
    const output = backgroundOutput(path);
    const action = actionOf(tool, input, output, exit);
    const result = { call, tool, started, ended: Date.now(), cwd: place.cwd, action, status: "done", output } as const;
    return { ...this.#handle(place, { type: "result", result, inBackground: true }), ran: subjectOf(action) };
  }
}
