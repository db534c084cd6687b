import { adviseDelivery } from "../lessons/queue/grants.ts";
import type { Delivery } from "../match/form.ts";
import { lessonOf } from "../memory/lesson.ts";
import { hasLesson, type Memory } from "../memory/memory.ts";
import type { SessionInfo, ToolResult } from "../read/call.ts";
import { redact } from "../redact/secrets.ts";
import type { Engine } from "../runtime/engine.ts";

/** A call that a lesson would have acted on. */
export interface AnsweredCall {
  session: string;
  /** The host's own id. */
  call: string;
  how: Delivery;
  /** Whether the call in fact passed. */
  passed: boolean;
  content: string;
  /** The lesson's own id. */
  lesson: string;
  /** What a rewrite would have run. */
  to?: string | undefined;
}

export interface PlayedCall extends AnsweredCall {
  memory: string;
  /** It in fact failed. Behind a pipe, a call may show neither that nor a pass. */
  failed: boolean;
}

/** Plays past calls as a live run would have, with a person who approves each lesson as review recommends. */
export class LessonPlayer {
  readonly #engine: Engine;
  /** No lesson can act on a call that had started before it was approved. */
  #grantedAt = 0;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** What a call printed as typed stays unseen if a lesson would have changed it. Only the machine's facts are taken from it. */
  play(session: SessionInfo, result: ToolResult, at: number): PlayedCall | undefined {
    const engine = this.#engine;
    const { call, batch, tool, action, cwd, started } = result;
    const filed = engine.lessons.queue.filed;
    const permits = (): boolean => started >= this.#grantedAt;
    const start = { type: "start", call, batch, tool, action, cwd, permits, at: started, session } as const;
    const before = action.kind === "shell" || action.kind === "edit" ? engine.handle(start) : {};
    const seen: ToolResult = before.hint ? { ...result, status: "aborted", output: "" } : result;
    const after = engine.handle({ type: "result", result: seen, at, session });
    const memory = (before.hint ?? after.hint)?.memory;
    const limit = engine.lessons.queue.filed - filed;
    if (limit > 0 || after.hint) this.#approve(limit, after.hint?.memory, at);

    // A call that was cancelled would not have run either way.
    if (!memory || result.status === "aborted") return undefined;
    const answer = {
      session: session.id,
      call,
      memory: memory.id,
      content: (before.hint ?? after.hint)?.text ?? "",
      lesson: lessonOf(memory).id,
    };
    // Only a failure gets a hint, even where a pipe gave it the exit code 0.
    if (!before.hint) return { ...answer, how: "hint", passed: false, failed: true };
    const typed = engine.results.read(result, session.root, engine.recorded.at(result));
    if (typed.verdict === "PASS") engine.recorded.forget(lessonOf(memory).if, result, typed.dir);
    engine.recorded.observe(typed, result);
    const to = before.rewrite && redact(before.rewrite);
    return {
      ...answer,
      how: to ? "rewrite" : before.isRefusal ? "refuse" : "stop",
      to,
      passed: typed.verdict === "PASS",
      failed: typed.verdict === "FAIL",
    };
  }

  /** Reviews the newest lessons, and the one whose error has just struck again, on the evidence so far. */
  #approve(newest: number, struck: Memory | undefined, at: number): void {
    const { store } = this.#engine;
    this.#engine.flush();
    const memories = [...store.memories.project.index.list({ limit: newest }), ...(struck ? [struck] : [])];
    for (const memory of memories
      .filter(hasLesson)
      .filter(({ lesson, granted, note }) => lesson.by === "draft" && lesson.form.before && !granted && !note)) {
      const { recommended } = adviseDelivery(store, memory);
      if (recommended === "hint" || store.memories.get(memory.id).granted) continue;
      store.memories.apply(
        { action: "approve", ids: [memory.id], granted: { [memory.id]: recommended } },
        { actor: "person" },
      );
      store.memories.project.tally.add(at, { ev: "checked", key: memory.lesson.key });
      this.#grantedAt = at;
    }
  }
}
