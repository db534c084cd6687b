import { adviseDelivery } from "../lessons/choice.ts";
import { hasLesson } from "../memory/memory.ts";
import type { SessionInfo, ToolResult } from "../read/call.ts";
import { readResult } from "../read/reading.ts";
import { redact } from "../redact/secrets.ts";
import type { Engine } from "../runtime/engine.ts";

/** A call that a lesson would have acted on. */
export interface Answer {
  session: string;
  /** The host's own id. */
  call: string;
  how: "hint" | "rewrite" | "stop";
  /** Whether the call in fact passed. */
  passed: boolean;
  content: string;
  /** The lesson's own id. */
  lesson: string;
  /** What a rewrite would have run. */
  to?: string | undefined;
}

export interface Answered extends Answer {
  memory: string;
  /** It in fact failed. A call that was cancelled neither passed nor failed. */
  failed: boolean;
}

/** Gives each new lesson the delivery that review would recommend, on the evidence so far. */
function approveAsRecommended(engine: Engine, newest: number, at: number): void {
  const { store } = engine;
  const { index, tally } = store.memories.project;
  engine.flush();
  for (const memory of index.list({ limit: newest }).filter(hasLesson)) {
    const { recommended } = adviseDelivery(store, memory);
    if (recommended === "hint") continue;
    store.memories.apply(
      { action: "approve", ids: [memory.id], granted: { [memory.id]: recommended } },
      { actor: "person" },
    );
    tally.add(at, { ev: "checked", key: memory.lesson.key });
  }
}

/** Plays a past call as a live run would have. What it printed as typed stays unseen if a lesson would have changed it. */
export function playCall(engine: Engine, session: SessionInfo, result: ToolResult, at: number): Answered | undefined {
  const { call, batch, tool, action, cwd, started } = result;
  const filed = engine.lessons.queue.filed;
  const before =
    action.kind === "shell"
      ? engine.handle({ type: "start", call, batch, tool, action, cwd, at: started, session })
      : {};
  const seen: ToolResult = before.hint ? { ...result, status: "aborted", output: "" } : result;
  const after = engine.handle({ type: "result", result: seen, at, session });
  if (engine.lessons.queue.filed > filed) approveAsRecommended(engine, engine.lessons.queue.filed - filed, at);

  const memory = (before.hint ?? after.hint)?.memory;
  if (!memory) return undefined;
  const answer = {
    session: session.id,
    call,
    memory: memory.id,
    content: memory.content,
    lesson: memory.lesson.form.id ?? memory.id,
  };
  // Only a failure gets a hint, even where a pipe gave it the exit code 0.
  if (!before.hint) return { ...answer, how: "hint", passed: false, failed: true };
  const { verdict } = readResult(result, session.root, engine.store.settings.gates, undefined, (one) =>
    engine.lessons.knows(one),
  );
  return {
    ...answer,
    how: before.stop ? "stop" : "rewrite",
    to: before.rewrite && redact(before.rewrite),
    passed: verdict === "PASS",
    failed: verdict === "FAIL",
  };
}
