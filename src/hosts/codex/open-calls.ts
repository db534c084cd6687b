import { z } from "zod";
import type { Action, ToolResult } from "../../read/call.ts";
import { codexAction, commandLine, inShell, requestsIn, SHELL_TOOLS, type ToolRequest } from "./calls.ts";
import { type CommandRecord, directoryOf, editOf, type FileChange } from "./items.ts";
import { type CommandOutcome, exited, outcomeOf } from "./outcomes.ts";

interface OpenCall extends ToolRequest, Pick<ToolResult, "call" | "batch" | "started" | "cwd"> {
  /** Of a script, the calls in it. */
  inner?: ToolRequest[];
  /** Whether any of them has left a record of its own. */
  recorded?: boolean;
  /** Of a command that outlived its call: what it has printed, and when it was last seen. */
  running?: { process: string; output: string; seen: number; interrupted?: boolean };
}

const pollInput = z.object({ session_id: z.number(), chars: z.string().catch("") });
const SCRIPT_HEADER = /^Script .*\nWall time.*\nOutput:\n+(?:Script error:\n)?/;
const CTRL_C = "\u0003";

/** Joins a rollout's calls, outputs, polls and records into one result for each command, however many of them tell of it. */
export class OpenCalls {
  readonly results: ToolResult[] = [];
  cwd: string;
  isSandboxed = true;
  /** The session's own, once the file has named it. */
  shell: string | undefined;
  readonly #open = new Map<string, OpenCall>();
  readonly #finished = new Set<string>();
  /** A rollout does not mark the model's replies. The calls before any output are one reply's. */
  #batch: string | undefined;

  constructor(cwd: string) {
    this.cwd = cwd;
  }

  ask(call: string, request: ToolRequest, at: number): void {
    this.#batch ??= call;
    const inner = request.tool === "exec" && typeof request.input === "string" ? requestsIn(request.input) : undefined;
    this.#open.set(call, { ...request, call, batch: this.#batch, started: at, cwd: this.cwd, ...(inner && { inner }) });
    for (const one of inner ?? [request]) {
      const poll = one.tool === "write_stdin" ? pollInput.safeParse(one.input).data : undefined;
      const running = poll && this.#running(String(poll.session_id))?.running;
      if (running && poll.chars.includes(CTRL_C)) running.interrupted = true;
    }
  }

  answer(call: string, text: string, at: number): void {
    this.#batch = undefined;
    const asked = this.#open.get(call);
    if (!asked || asked.running) return;
    this.#open.delete(call);
    if (!asked.inner) {
      this.#settle(asked, text, at);
      return;
    }
    // A refusal, a failed patch and a quick denial by the sandbox leave no record. A script's output is that of its call, if it has one only.
    const [only, ...more] = asked.inner;
    if (only && more.length === 0 && !asked.recorded && !text.startsWith("Script running"))
      this.#settle({ ...asked, ...only }, text.replace(SCRIPT_HEADER, ""), at, text.startsWith("Script failed"));
  }

  commandEnded(id: string, record: CommandRecord, at: number): void {
    // The user's own `!` commands are not the agent's work, and a poll's record is not a command's.
    if (this.#finished.has(id) || /^user_shell|interaction$/.test(record.source ?? "")) return;
    const command = commandLine(record.command);
    const isSame = (one: ToolRequest): boolean => {
      const action = codexAction(one, null);
      return action.kind === "shell" && action.command === command;
    };
    const asked =
      this.#open.get(id) ?? this.#running(record.process_id) ?? this.#fromScript(id, "exec_command", at, isSame);
    this.#open.delete(asked.call);
    const outcome = exited(
      record.aggregated_output ?? "",
      asked.running?.interrupted ? null : (record.exit_code ?? null),
    );
    // -1 is what Codex records of a command that it ends with the session.
    if (record.status === "declined" || (asked.running && outcome.exit === -1)) outcome.status = "aborted";
    const requested = codexAction(asked, null);
    const options = requested.kind === "shell" ? requested.options : undefined;
    const action: Action = { kind: "shell", command, workdir: directoryOf(record), options, exit: outcome.exit };
    this.#finish({ ...asked, call: id }, outcome, at, { ...action, ...inShell(record.command[0]) });
  }

  filesChanged(id: string, change: FileChange, at: number): void {
    if (this.#finished.has(id)) return;
    const asked = this.#open.get(id) ?? this.#fromScript(id, "apply_patch", at, () => true);
    const status = change.status === "completed" ? "done" : change.status === "declined" ? "aborted" : "thrown";
    this.#finish(asked, { status, output: change.stderr ?? "", exit: null }, at, editOf(change));
  }

  /** A command whose end nobody saw may be a server, or a run that the agent lost interest in. It says nothing about the work. */
  close(): void {
    for (const asked of this.#open.values())
      if (asked.running)
        this.#finish(asked, { status: "aborted", output: asked.running.output, exit: null }, asked.running.seen);
  }

  /** Whether a command that is about to run is PowerShell's. If no open call has its text, any that names PowerShell counts. */
  isPowerShell(command: string): boolean {
    // No hook names a command's shell. The start of a long file is not read, and then Codex's default stands in.
    const shell = this.shell ?? (process.platform === "win32" ? "powershell" : undefined);
    const requests = [...this.#open.values()].flatMap((one) => (one.running ? [] : (one.inner ?? one)));
    const all = requests.map((one) => codexAction(one, null, shell)).filter((one) => one.kind === "shell");
    const same = all.filter((one) => one.command === command);
    if (same.length > 0) return same.some(({ powershell }) => powershell);
    return Boolean(inShell(shell).powershell) || all.some(({ powershell }) => powershell);
  }

  #running(process: string | null | undefined): OpenCall | undefined {
    return [...this.#open.values()].findLast(({ running }) => running && running.process === process);
  }

  #fromScript(call: string, tool: string, at: number, isSame: (request: ToolRequest) => boolean): OpenCall {
    // Scripts may run side by side, and a record does not name its own.
    const scripts = [...this.#open.values()].filter(({ inner, running }) => inner && !running);
    const asking = scripts.filter(({ inner }) => inner?.some((one) => one.tool === tool && isSame(one)));
    const likely = asking.length > 0 ? asking : scripts;
    const script = likely.findLast(({ recorded }) => !recorded) ?? likely.at(-1);
    if (!script) return { call, tool, input: undefined, started: at, cwd: this.cwd };
    const candidates = script.inner?.filter((one) => one.tool === tool) ?? [];
    // A command that a hook has rewritten is not the same as any.
    const request = candidates.length === 1 ? candidates[0] : candidates.find(isSame);
    script.recorded = true;
    return { call, tool, input: request?.input, batch: script.batch, started: script.started, cwd: script.cwd };
  }

  #settle(asked: OpenCall, text: string, at: number, threw = false): void {
    if (asked.tool === "write_stdin") {
      const started = this.#running(pollInput.safeParse(asked.input).data?.session_id.toString());
      const outcome = outcomeOf(text);
      if (started && outcome.status === "done") this.#advance(started, outcome, at);
    } else if (SHELL_TOOLS.has(asked.tool) || asked.tool === "apply_patch") {
      const outcome = outcomeOf(text);
      // A script may print what it likes, so only what it throws is an error.
      if (asked.inner && !threw && outcome.status !== "done") return;
      if (asked.tool === "apply_patch" && outcome.exit) outcome.status = "thrown";
      this.#advance(asked, outcome, at);
    } else {
      this.#finish(asked, threw ? outcomeOf(text) : exited(text, null), at);
    }
  }

  #advance(asked: OpenCall, outcome: CommandOutcome, at: number): void {
    const { running } = asked;
    const output = (running?.output ?? "") + outcome.output;
    if (outcome.process === undefined)
      this.#finish(asked, { ...outcome, output, exit: running?.interrupted ? null : outcome.exit }, at);
    else this.#open.set(asked.call, { ...asked, running: { ...running, process: outcome.process, output, seen: at } });
  }

  #finish(
    asked: OpenCall,
    { status, output, exit }: CommandOutcome,
    ended: number,
    action = codexAction(asked, exit, this.shell),
  ): void {
    const { call, batch, tool, started, cwd } = asked;
    this.#open.delete(call);
    this.#finished.add(call);
    if (action.kind === "shell" && !this.isSandboxed) action.options = { ...action.options, unsandboxed: true };
    this.results.push({ call, batch, tool, action, status, output, started, ended, cwd });
  }
}
