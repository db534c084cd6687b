import { setTimeout as sleep } from "node:timers/promises";
import { actedLine } from "../../prompt/status-lines.ts";
import { code, oneLine, shorten, withoutTags } from "../../prompt/words.ts";
import { type SessionEvent, subjectOf, type ToolResult } from "../../read/call.ts";
import { redact } from "../../redact/secrets.ts";
import type { Happening, Reply } from "../../runtime/events.ts";
import { Recent } from "../../store/recent.ts";
import type { Bridge, SessionRef } from "../bridge.ts";
import { fitsCodex } from "../hook-limits.ts";
import { codexAction, patchIn } from "./calls.ts";
import { Rollout } from "./rollout.ts";
import { permits, rulesIn, withoutMark } from "./rules.ts";
import { skillList } from "./skills.ts";
import { Tail } from "./tail.ts";

/** A command or a patch, as the hooks before and after it see it. */
interface HookCall {
  call: string;
  command: string;
  isPatch: boolean;
  cwd: string;
}

/** What waits for the next answer to a hook. */
interface News {
  forModel: string[];
  forUser: string[];
}

/** The built-in lessons know Codex's shell by this name. Its hooks call it `Bash`. */
const SHELL = "exec_command";
const PATCH = "apply_patch";
/** By these words Codex takes a quick failure for the sandbox's doing, and then writes no record of the command. */
const DENIAL =
  /operation not permitted|permission denied|read-only file system|seccomp|sandbox|landlock|failed to write file/i;
/** The pauses, in milliseconds, in which a record may still reach the file. */
const PAUSES = [2, 8, 30, 60];

const joined = (texts: string[]): string => texts.join("\n\n");
const shown = (text: string): string => shorten(oneLine(redact(text)), 120);

/**
 * One conversation in Codex: the user's, or a subagent's. A hook tells neither an exit code nor of every call, so each one
 * only has the session's file read on, and the results come from there.
 */
export class CodexThread {
  readonly session: SessionRef;
  readonly directory: string;
  readonly #bridge: Bridge;
  readonly #tail: Tail;
  readonly #rollout: Rollout;
  /** The calls whose start this process saw, as typed, until the file has their result. */
  readonly #started = new Recent<string>(256);
  readonly #counted = new Recent<true>(256);
  readonly #news: News = { forModel: [], forUser: [] };
  readonly #hasFile: boolean;
  #isFollowing = false;

  constructor(bridge: Bridge, session: SessionRef, directory: string, transcript: string) {
    this.#bridge = bridge;
    this.session = session;
    this.directory = directory;
    this.#hasFile = transcript !== "";
    this.#tail = new Tail(transcript);
    this.#rollout = new Rollout(directory);
  }

  /** Passes on what the file has gained. `current` is the call that the hook is about. With `unheard`, no hint is due. */
  catchUp(current?: string, unheard = false): void {
    const events = this.#tail.next().flatMap((line) => this.#rollout.read(line));
    // What was there before the first hook is the past of a resumed or forked session, or another process's work.
    const isNew = (event: SessionEvent): boolean =>
      this.#isFollowing || (event.type === "result" && event.result.call === current);
    for (const event of events.filter(isNew)) {
      if (event.type === "result") this.#recorded(event.result, current, unheard);
      else this.#tellModel(this.#bridge.handle(this.session, { type: event.type }).text);
      if (event.type === "compaction") this.introduce();
    }
    this.#isFollowing = true;
  }

  /** Gives the model the digest, and the skills that Codex knows nothing of. */
  introduce(): void {
    this.#tellModel(this.#bridge.handle(this.session, { type: "digest" }).text);
    if (!this.session.parent) this.#tellModel(this.#bridge.guard("skills", () => skillList(this.#bridge.skills())));
  }

  before({ call, command, isPatch, cwd }: HookCall, neverAsks: boolean): Pick<Reply, "rewrite" | "stop"> {
    this.catchUp();
    // The hooks are both in the user's file and in the project's.
    if (this.#started.has(call)) return {};
    const edit = isPatch ? codexAction({ tool: PATCH, input: command }, null) : patchIn(command, cwd);
    this.#started.set(call, isPatch && edit ? subjectOf(edit) : command);
    const guarded = edit ? this.#start({ call, tool: PATCH, action: edit, cwd }) : {};
    if (isPatch || guarded.stop) return guarded;
    const rules = () => rulesIn(process.env, this.directory);
    const action = {
      kind: "shell",
      command,
      exit: null,
      powershell: this.#rollout.calls.isPowerShell(command),
    } as const;
    const reply = this.#start({
      call,
      tool: SHELL,
      action,
      cwd,
      // With no file there is no result, so nothing could tell the model of a rewrite.
      permits: (to) => this.#hasFile && permits(rules(), command, to, neverAsks && !this.#rollout.calls.isSandboxed),
    });
    return { ...reply, rewrite: reply.rewrite ?? withoutMark(command, rules) };
  }

  #start(start: Omit<Extract<Happening, { type: "start" }>, "type">): Reply {
    const reply = this.#bridge.handle(this.session, { type: "start", ...start });
    if (reply.isRefusal && reply.hint) this.#news.forUser.push(actedLine("refuse", reply.hint.text));
    else if (reply.stop) this.#news.forUser.push(`hardwon: a lesson stopped ${shown(subjectOf(start.action))}`);
    return reply;
  }

  async after({ call, command, isPatch, cwd }: HookCall, output: string): Promise<void> {
    this.catchUp(call);
    for (const pause of PAUSES) {
      if (this.#counted.has(call)) return;
      await sleep(pause);
      this.catchUp(call);
    }
    // Any other record is only late, and the next hook finds it.
    if (isPatch || this.#counted.has(call) || !this.#rollout.calls.isSandboxed || !DENIAL.test(output)) return;
    const now = Date.now();
    const action = { kind: "shell", command, workdir: cwd, exit: 1 } as const;
    const result = { call, tool: SHELL, action, output, started: now, ended: now, cwd: this.directory };
    this.#counted.set(call, true);
    this.#answer(
      command,
      this.#bridge.handle(this.session, { type: "result", result: { ...result, status: "done" }, ifStarted: true }),
    );
  }

  /** Ends the turn, unless the reply holds it back. */
  endTurn(): Reply {
    this.catchUp(undefined, true);
    if (!this.session.parent) return this.#bridge.finish(this.session, !this.#rollout.wasHeld);
    this.#bridge.handle(this.session, { type: "idle" });
    return {};
  }

  #tellModel(text: string | undefined): void {
    if (text) this.#news.forModel.push(text);
  }

  /** The texts that Codex would cut wait for the next hook. */
  takeNews(): { forModel: string; forUser: string } {
    const { forModel, forUser } = this.#news;
    const over = forModel.findIndex((_, at) => at > 0 && !fitsCodex(joined(forModel.slice(0, at + 1))));
    return { forModel: joined(forModel.splice(0, over < 0 ? Infinity : over)), forUser: forUser.splice(0).join("\n") };
  }

  /** A call that left no record is in the file under the id of its script, and as it was typed. */
  #recorded(result: ToolResult, current: string | undefined, unheard: boolean): void {
    const subject = subjectOf(result.action);
    const isKnown = this.#started.has(result.call) || (result.action.kind !== "shell" && result.action.kind !== "edit");
    const call =
      (isKnown ? undefined : [...this.#started].findLast(([, typed]) => typed === subject)?.[0]) ?? result.call;
    const ifStarted = this.#started.delete(call) || !this.#isFollowing;
    this.#counted.set(call, true);
    const recordedAs = call === result.call ? undefined : result.call;
    const event = { type: "result", result: { ...result, call }, recordedAs, ifStarted, unheard } as const;
    this.#answer(subject, this.#bridge.handle(this.session, event), call !== current);
  }

  /** With `isLate`, the reply does not come with its call's result, and so names the call. */
  #answer(subject: string, { text, hint, isEcho }: Reply, isLate = false): void {
    const waits = !fitsCodex(joined([...this.#news.forModel, text ?? ""]));
    const about =
      (isLate || waits) && subject ? `\nThat is about the earlier call ${withoutTags(code(shown(subject)))}.` : "";
    this.#tellModel(text && text + about);
    if (isEcho) this.#news.forUser.push(`hardwon: a lesson changed the command to ${shown(subject)}`);
    else if (hint) this.#news.forUser.push(`hardwon: hinted: ${shown(hint.text)}`);
  }
}
