import { z } from "zod";
import { claimsFailure, tryLesson } from "../../lessons/trial/trial.ts";
import { adviceLesson, mayBeFingerprint } from "../../lessons/write/teach.ts";
import { risksOf } from "../../match/compose/risk.ts";
import { type LessonRecord, lessonOf } from "../../memory/lesson.ts";
import { reworded } from "../../memory/lesson-changes.ts";
import { type Body, bodyOf, isGoverned, MEMORY_TYPES, type Memory } from "../../memory/memory.ts";
import type { Thread } from "../../memory/tally.ts";
import { type Check, checkWrite } from "../../memory/write-checks.ts";
import type { Part } from "../../prompt/budget.ts";
import { count } from "../../prompt/words.ts";
import { redact } from "../../redact/secrets.ts";
import { Refusal } from "../../store/refusal.ts";
import { openThreads, THREAD_DAYS, threadKey } from "../threads.ts";
import { defineTool, requireEvidence, say, type ToolContext } from "./tool.ts";

const MAX_THREAD = 1000;
const PROPOSAL = "It is a proposal: nothing changes until the user approves it.";

function passes({ record }: ToolContext, checks: Check[]): boolean {
  for (const { check, outcome, memory } of checks) {
    record({ ev: "write_check", check, outcome, memory });
  }
  return checks.every(({ outcome }) => outcome === "pass" || outcome === "near");
}

function propose({ store, session }: ToolContext, body: Body, reason: string | undefined, global = false): string {
  const { memories, settings } = store;
  const isProven = (lesson: LessonRecord): boolean => {
    requireEvidence(store);
    return tryLesson(store, lessonOf({ id: "", content: body.content, lesson })).fixRan;
  };
  // What the repository governs, only a person sets aside.
  const target = memories.find(body.replaces ?? body.forgets ?? "");
  const auto =
    settings.autoApprove === "all" &&
    !(target && isGoverned(target)) &&
    !body.lesson?.facets &&
    risksOf(body).length === 0 &&
    (!body.lesson || !claimsFailure(body.lesson.form) || isProven(body.lesson));
  const { id } = memories.apply(
    { action: "propose", body, auto },
    { actor: "agent", session: session.id, reason, global },
  );
  return auto
    ? `Saved as ${id}. The proposal was approved by the user's autoApprove setting.`
    : `Proposed as ${id}. ${PROPOSAL}`;
}

function checkAndPropose(context: ToolContext, draft: Body, reason?: string, global = false): Part[] {
  const { store, session } = context;
  const body = store.memories.admit(draft, global);
  const checks = checkWrite(store.memories, body, { root: store.project.root, grounded: session.grounded });
  if (passes(context, checks))
    return say(propose(context, body, reason, global), `Checks: ${checks.map(({ detail }) => detail).join("; ")}.`);
  const failed = checks.filter(({ outcome }) => outcome === "fail" || outcome === "same");
  return say(`Not stored: ${failed.map(({ detail }) => detail).join("; ")}.`);
}

/** Throws a refusal if it stores nothing, so that a thread that it was to replace stays open. */
function leaveThread(context: ToolContext, draft: Body): Part[] {
  const { memories, clock } = context.store;
  const body = memories.admit(draft);
  if (body.content.length > MAX_THREAD)
    throw new Refusal("invalid", `Not stored: a thread can have at most ${MAX_THREAD} characters.`);
  // A thread may well name a file that is still to be written, but it is no way around a person's refusal.
  const checks = checkWrite(memories, body, { root: context.store.project.root, grounded: true }).filter(
    ({ check }) => check === "refused",
  );
  if (!passes(context, checks)) throw new Refusal("invalid", `Not stored: ${checks[0]?.detail}.`);
  const key = threadKey(body.content);
  memories.project.tally.add(clock.now(), { ev: "thread", key, text: body.content, scope: body.scope });
  memories.project.tally.flush();
  return say(
    `Thread ${key} is open for ${THREAD_DAYS} days. Later sessions get it from memory_recall, marked as unreviewed.`,
  );
}

function settle({ store }: ToolContext, keys: string[]): Part[] {
  const { memories, clock } = store;
  if (keys.length === 0)
    return say("No open thread matches. memory_recall with no query lists them; settle one with memory_forget.");
  for (const key of keys) memories.project.tally.add(clock.now(), { ev: "settled", key });
  memories.project.tally.flush();
  return say(`Settled ${count(keys.length, "thread")}: ${keys.join(", ")}.`);
}

const findThread = ({ store }: ToolContext, id: string): Thread | undefined =>
  openThreads(store).find(({ key }) => key === id);

/** The agent may touch what is active, and its own proposals. All else is hidden from it. */
function reachable({ store }: ToolContext, id: string): Memory {
  const memory = store.memories.find(id);
  if (memory?.state === "active" || (memory?.state === "proposed" && memory.author === "agent" && !memory.forgets))
    return memory;
  if (memory?.supersededBy)
    throw new Refusal("conflict", `Conflict: ${id} was superseded by ${memory.supersededBy}. Recall it again.`);
  throw new Refusal("not-found", `There is no active memory or open thread ${id}. memory_recall gives the ids.`);
}

const type = z.enum(MEMORY_TYPES);

export const remember = defineTool({
  name: "memory_remember",
  description:
    "Propose one lasting fact about this project, for the user to approve. With status=open, leave a note on unfinished work for the next session.",
  input: z.object({
    content: z.string(),
    type: type.optional(),
    scope: z.string().optional().describe("Topic, such as auth"),
    tags: z.array(z.string()).optional(),
    status: z.enum(["open", "settled"]).optional(),
    error: z.string().optional().describe("Text of the error that content fixes"),
  }),
  run({ content, type = "context", scope = "general", tags = [], status, error }, context) {
    const body = { content, type, scope, tags };
    if (error && !status && mayBeFingerprint(error.trim())) requireEvidence(context.store);
    if (error?.trim() && !status) {
      const { lesson, ...taught } = adviceLesson(context.store, content, error);
      return checkAndPropose(context, { ...taught, lesson: { ...lesson, by: "model" }, scope, tags });
    }
    if (status === "open") return leaveThread(context, body);
    if (status !== "settled") return checkAndPropose(context, body);
    const notes = openThreads(context.store).filter(({ gate }) => !gate);
    const named = notes.filter(({ key, text }) => text === content || content.includes(key));
    const inScope = notes.filter((thread) => thread.scope === scope);
    const matched = named.length > 0 || inScope.length > 1 ? named : inScope;
    return settle(
      context,
      matched.map(({ key }) => key),
    );
  },
});

export const update = defineTool({
  name: "memory_update",
  description: "Propose new wording for a memory, or settle a thread.",
  input: z.object({
    id: z.string(),
    content: z.string().optional(),
    reason: z.string().optional(),
    status: z.enum(["settled"]).optional(),
  }),
  run({ id, content, reason, status }, context) {
    const thread = findThread(context, id);
    if (thread) {
      if (status || !content) return settle(context, [id]);
      const reply = leaveThread(context, { type: "context", scope: thread.scope ?? "general", content, tags: [] });
      return threadKey(redact(content)) === id ? reply : [...reply, ...settle(context, [id])];
    }
    const old = reachable(context, id);
    if (!content || !reason?.trim()) throw new Refusal("invalid", "Not stored: give the new content and a reason.");
    const lesson = old.lesson && reworded(old.lesson, content);
    return checkAndPropose(context, { ...bodyOf(old), content, lesson, replaces: id }, reason, old.global);
  },
});

export const forget = defineTool({
  name: "memory_forget",
  description: "Propose deleting a wrong or outdated memory, or settle a thread.",
  input: z.object({ id: z.string(), reason: z.string() }),
  run({ id, reason }, context) {
    if (findThread(context, id)) return settle(context, [id]);
    const { type, scope, content, global } = reachable(context, id);
    if (!reason.trim()) throw new Refusal("invalid", "Not stored: give a reason.");
    const { index } = context.store.memories.journal(global);
    const asked = index
      .same(content)
      .find(({ forgets, state }) => forgets === id && (state === "proposed" || state === "rejected"));
    const check: Check = { check: "duplicate", outcome: asked ? "same" : "pass", memory: asked?.id, detail: "" };
    if (!passes(context, [check]))
      return say(`Not stored: forgetting ${id} has been proposed before, and is ${asked?.state}.`);
    return say(propose(context, { type, scope, content, tags: [], forgets: id }, reason, global));
  },
});
