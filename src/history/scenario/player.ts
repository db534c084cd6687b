import { grantFor } from "../../lessons/queue/grants.ts";
import { isCurrent, wordingSchema } from "../../memory/memory.ts";
import type { Action, SessionInfo, ToolResult } from "../../read/call.ts";
import { Engine } from "../../runtime/engine.ts";
import type { Happening, Reply } from "../../runtime/events.ts";
import { ProjectStore, type StoreOptions } from "../../runtime/project-store.ts";
import { DAY_MS } from "../../store/clock.ts";
import { Refusal } from "../../store/refusal.ts";
import type { ScenarioCall, ScenarioStep } from "./format.ts";

/** Where a scenario's sessions work, whichever machine replays it. */
export const SCENARIO_ROOT = "/project";

const EVENTS = { turn: "turn", end: "idle", compact: "compaction", digest: "digest" } as const;

function toolAndAction(call: ScenarioCall): [string, Action] {
  if ("shell" in call) {
    const { shell: command, dir: workdir, exit, timeout, unsandboxed } = call;
    const options = timeout || unsandboxed ? { timeoutMs: timeout && timeout * 1000, unsandboxed } : undefined;
    return ["bash", { kind: "shell", command, workdir, options, exit }];
  }
  if ("read" in call) return ["read", { kind: "read", path: call.read }];
  if ("search" in call) return ["grep", { kind: "search", pattern: call.search, missed: call.missed }];
  if ("edit" in call) return ["edit", { kind: "edit", files: call.edit, patch: call.patch, deleted: call.deleted }];
  return [call.other, { kind: "other" }];
}

/** Plays steps through the real engine, on a clock that only the steps move. */
export class Player {
  /** Every text that a model was given. */
  readonly shown: string[] = [];
  readonly #options: StoreOptions;
  readonly #prefix: string;
  #engine: Engine;
  #session: SessionInfo;
  #now: number;
  #calls = 0;

  /** `prefix` goes before the ids of sessions and memories, so that several scenarios can share a store. */
  constructor(options: Omit<StoreOptions, "clock">, start: number, prefix = "") {
    let ids = 0;
    this.#now = start;
    this.#prefix = prefix;
    this.#options = { ...options, clock: { now: () => this.#now, id: () => `${prefix}id${++ids}` } };
    this.#session = { id: `${prefix}a`, root: SCENARIO_ROOT };
    this.#engine = new Engine(new ProjectStore(this.#options), "live");
  }

  get store(): ProjectStore {
    return this.#engine.store;
  }

  play(step: ScenarioStep): void {
    this.#now += 1000;
    if (typeof step === "string") this.#event(step);
    else if ("session" in step) {
      this.#session = {
        id: this.#prefix + step.session,
        parent: step.parent && this.#prefix + step.parent,
        root: SCENARIO_ROOT,
      };
    } else if ("days" in step) this.#now += step.days * DAY_MS;
    else if ("facts" in step) this.#engine.recorded.state(step.facts);
    else if ("tool" in step) this.#send({ type: "tool", name: step.tool, input: step.args }, step.tool);
    else if ("person" in step) this.#person(step);
    else this.#results("parallel" in step ? step.parallel : [step]);
    this.#engine.flush();
  }

  [Symbol.dispose](): void {
    this.#engine.close();
  }

  /** `what` names the text that the reply may hold for the model, or the call that it is appended to. */
  #send(happening: Happening, what: string, how = "hint"): Reply {
    const reply = this.#engine.handle({ ...happening, session: this.#session, at: this.#now });
    const { text = reply.stop, hint } = reply;
    const label =
      "call" in happening || "result" in happening
        ? `${reply.isRefusal ? "refuse" : hint ? how : "notice"} on ${what}`
        : what;
    if (text) this.shown.push(`${label} to ${this.#session.id}:\n${text}`);
    return reply;
  }

  #event(step: Extract<ScenarioStep, string>): void {
    if (step === "restart") {
      // As after a kill: nothing is written on the way out.
      this.#engine.store.close();
      this.#engine = new Engine(new ProjectStore(this.#options), "live", this.#engine.recorded);
    } else if (step !== "end" || !this.#send({ type: "finish" }, "stop on finish").stop)
      this.#send({ type: EVENTS[step] }, step === "compact" ? "handoff" : step);
  }

  /** A step that a lesson rewrites gives what the rewritten command printed. */
  #results(calls: ScenarioCall[]): void {
    const [started, batch, cwd] = [this.#now, `reply${this.#calls}`, SCENARIO_ROOT];
    const starts = calls.map((step) => {
      const [[tool, action], call] = [toolAndAction(step), `c${++this.#calls}`];
      return {
        step,
        call,
        tool,
        action,
        reply: this.#send({ type: "start", call, batch, tool, action, cwd }, call, "stop"),
      };
    });
    for (const { step, call, tool, action: typed, reply } of starts) {
      if (reply.stop) continue;
      this.#now += 1000 * (("seconds" in step ? step.seconds : undefined) ?? 1);
      const action = typed.kind === "shell" ? { ...typed, command: reply.rewrite ?? typed.command } : typed;
      const status = step.aborted ? "aborted" : step.error === undefined ? "done" : "thrown";
      const output = step.error ?? ("output" in step ? step.output : "");
      const result: ToolResult = { call, batch, tool, action, status, output, started, ended: this.#now, cwd };
      this.#send({ type: "result", result }, call, reply.rewrite ? "rewrite" : "hint");
    }
  }

  #person(step: Extract<ScenarioStep, { person: string }>): void {
    const { memories } = this.store;
    if (step.person === "add") {
      memories.apply({ action: "add", body: wordingSchema.parse({ ...step, tags: [] }) }, { actor: "person" });
      return;
    }
    const isDecision = step.person === "approve" || step.person === "reject";
    const ids = memories.project.index
      .list()
      .filter(
        ({ state, content }) => isCurrent(state) && !(isDecision && state === "active") && content.includes(step.about),
      )
      .map(({ id }) => id);
    if (ids.length === 0) throw new Refusal("invalid", `there is no memory to ${step.person}`);
    const { as } = step;
    const granted = as && Object.fromEntries(ids.map((id) => [id, grantFor(memories.get(id), as, id) ?? null]));
    memories.apply(step.person === "approve" ? { action: "approve", ids, granted } : { action: step.person, ids }, {
      actor: "person",
      reason: "in a scenario",
    });
  }
}
