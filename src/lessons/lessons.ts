import { type FailedCall, hasFailed } from "../match/call.ts";
import type { Change } from "../match/compose/fix.ts";
import type { Facts } from "../match/facts.ts";
import { type After, isFingerprint, listOf } from "../match/form.ts";
import { folded } from "../match/text.ts";
import { loopNotice } from "../prompt/hint.ts";
import { soundsLikeError } from "../read/complaints.ts";
import type { Doubt } from "../read/index.ts";
import { type Reading, readingsOf } from "../read/reading.ts";
import { TIMED_OUT } from "../read/verdict/hang.ts";
import type { Finding } from "../session/findings.ts";
import type { Session } from "../session/session.ts";
import { alreadyFailing, noteFailingTests } from "./deliver/already-failing.ts";
import { activeFor, lookUp, lookUpFor, matchesAmong, packedFor } from "./deliver/deliver.ts";
import { blockOf, countOutcome, findHint, type Hint, notePassesWithoutFix } from "./deliver/hints.ts";
import { alreadyAdvises } from "./infer/already-advised.ts";
import { noteConvention } from "./infer/conventions.ts";
import { type Draft, draftOf } from "./infer/drafting.ts";
import { noteVariants, retryFromVariants } from "./infer/variants.ts";
import { type HintOutcome, type ShownHint, shownHint } from "./outcome/outcomes.ts";
import { deliveryOf, isUnwanted, memoryOfPackLesson, switchesOf } from "./packs/switches.ts";
import { DraftQueue } from "./queue/queue.ts";
import type { LessonStore } from "./store.ts";

/**
 * `live` serves hints and judges them. `learn` serves none, since its sessions are over. `backtest` approves every
 * draft and serves hints, but judges none, since no agent saw them.
 */
export type LessonMode = "live" | "learn" | "backtest";

/** The times running at which a session is told that it repeats a failure. After the second telling, a third would not help. */
const LOOP_NOTICES = [3, 5];

export interface GivenHint extends Hint {
  /** For `watchHint`. */
  shown: ShownHint;
}

/** One project's lessons, as the runtime uses them. No method changes the session that it is given. */
export class Lessons {
  readonly queue: DraftQueue;
  /** In a backtest, what was held or dropped. */
  readonly #undrafted = new Map<string, Draft>();
  readonly #store: LessonStore;
  readonly #mode: LessonMode;

  constructor(store: LessonStore, mode: LessonMode) {
    this.#store = store;
    this.#mode = mode;
    this.queue = new DraftQueue(store, mode === "backtest");
  }

  /** Drafts the lessons in what a result completed. */
  learn(session: Session, result: Reading, findings: Finding[], root: string, facts: Facts): void {
    const { tally } = this.#store.memories.project;
    noteFailingTests(tally, session, result);
    if (result.rewritten) return;
    noteVariants(tally, session, result, root);
    for (const finding of [...findings, retryFromVariants(tally, session, result)]) {
      const inferred =
        finding?.trigger === "t1" && !finding.failed.rewritten && draftOf(finding, result, session.id, root);
      if (!inferred) continue;
      const { changes, ...draft } = inferred;
      if (draft.verdict !== "drop" && this.#isCovered(draft.call, changes, facts)) continue;
      if (this.#mode === "backtest" && draft.verdict !== "draft") this.#undrafted.set(draft.body.lesson.key, draft);
      if (draft.verdict === "drop") continue;
      if (!finding.elsewhere)
        tally.add(result.ended, { ev: "fix", key: draft.body.lesson.key, root: session.parent ?? session.id });
      this.queue.add(draft);
      // What other sessions have shown can answer this very call, if `autoApprove` lets it.
      if (finding.elsewhere) this.queue.flush();
    }
    const convention = noteConvention(this.#store, session, result, root);
    if (convention) this.queue.add(convention);
    if (this.#mode === "live") notePassesWithoutFix(this.#store, session, result);
    // History is flushed in batches, but a draft must be in place before the next failure is read.
    else this.queue.flush();
  }

  /** A pack already gives this fix, or a person has said that they do not want to hear it. */
  #isCovered(call: FailedCall, changes: Change[], facts: Facts): boolean {
    const [store, switches] = [this.#store, switchesOf(this.#store)];
    const decided = packedFor(call).filter(
      (one) => deliveryOf(store, switches, one) || isUnwanted(store, switches, one),
    );
    const stored = lookUpFor(store.memories, call, ["active", "proposed", "stale"]).filter(
      ({ lesson }) => lesson.by === "pack",
    );
    const matches = matchesAmong(store, [...stored, ...decided.map((one) => memoryOfPackLesson(one))], call, facts);
    return matches.some(({ candidate, say }) => alreadyAdvises({ ...candidate.lesson, say }, changes));
  }

  /** The doubt about a result, if any, that an active lesson settles: it knows that very error, or a text in that output. */
  believed(result: Reading, facts: Facts): Doubt | undefined {
    const { memories } = this.#store;
    const isExact = ({ error, output }: After): boolean => Boolean(output) || listOf(error).some(isFingerprint);
    return result.doubts?.find(({ output, failure: describe }) => {
      const isSuspect = result.exit === undefined || result.exit === TIMED_OUT || soundsLikeError(output);
      if (!isSuspect && lookUp(memories, ["after  "], folded(output), ["active"]).length === 0) return false;
      const call = { ...result, output, failure: describe() };
      const exact = activeFor(this.#store, call).flatMap((memory) => {
        // A lesson that only has the error's shape does not count.
        const after = listOf(memory.lesson.form.after)
          .filter(isExact)
          .map((one) => ({ ...one, error: one.output ? one.error : listOf(one.error).slice(0, 1) }));
        return after.length > 0
          ? { ...memory, lesson: { ...memory.lesson, form: { ...memory.lesson.form, after } } }
          : [];
      });
      return matchesAmong(this.#store, exact, call, facts).length > 0;
    });
  }

  /** What the active lessons say to a result's failures. `kept` are from those that matched the call itself. */
  answer(
    session: Session,
    result: Reading,
    facts: Facts,
    kept: Hint[] = [],
  ): { text: string; given: GivenHint[] } | undefined {
    const found = (this.#mode === "learn" ? [] : readingsOf(result)).flatMap((reading) => {
      const answer = hasFailed(reading) && findHint(this.#store, reading, facts);
      const hints = answer ? [answer] : reading === result ? kept : [];
      return hints.map((hint) => ({ ...hint, shown: shownHint(session, reading, hint.memory, hint.text) }));
    });
    // No person could have approved a draft in time for the call that it came from.
    const isOwn = ({ memory: { lesson } }: Hint): boolean =>
      this.#mode === "backtest" && lesson.session === session.id && Boolean(lesson.calls?.includes(result.call));
    const distinct = found.filter((one, at) => !isOwn(one) && found.findIndex(({ text }) => text === one.text) === at);
    const block = blockOf(this.#store, distinct);
    for (const { memory } of this.#mode === "live" ? (block?.given ?? []) : [])
      this.#store.memories.project.tally.add(result.ended, { ev: "shown", key: memory.lesson.key });
    return block;
  }

  /** What counts and dates alone can say to a result that no lesson answers. */
  notice(session: Session, result: Reading): string | undefined {
    if (this.#mode !== "live") return undefined;
    const { repeat } = session;
    if (repeat?.call === result.call && LOOP_NOTICES.includes(repeat.times)) return loopNotice(repeat.times);
    return alreadyFailing(this.#store.memories.project.tally, session, result);
  }

  /** In a backtest, what was dropped, and what was held and never seen again. */
  neverDrafted(): Draft[] {
    const drafted = new Set(this.#store.memories.project.index.list().map(({ lesson }) => lesson?.key));
    return [...this.#undrafted.values()].filter(({ body }) => !drafted.has(body.lesson.key));
  }

  count(outcome: HintOutcome, at: number): void {
    countOutcome(this.#store, outcome, at);
  }
}
