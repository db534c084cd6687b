import { saidBy } from "../match/after.ts";
import { hasFailed } from "../match/call.ts";
import type { Facts } from "../match/facts.ts";
import type { Failure } from "../read/index.ts";
import type { Reading } from "../read/reading.ts";
import type { Finding } from "../session/findings.ts";
import type { Session } from "../session/session.ts";
import { alreadyFailing, noteFailingTests } from "./already-failing.ts";
import { noteConvention } from "./conventions.ts";
import { covers } from "./covers.ts";
import { lookUp } from "./deliver.ts";
import { type Draft, draftOf } from "./drafting.ts";
import { draftFromPack, errorOfPackLesson, packLessonFor } from "./from-packs.ts";
import { countOutcome, findHint, type Hint, notePassesWithoutFix } from "./hints.ts";
import { type HintOutcome, type ShownHint, shownHint } from "./outcomes.ts";
import { DraftQueue } from "./queue.ts";
import type { Shelf } from "./shelf.ts";
import { noteVariants, retryFromVariants } from "./variants.ts";

/**
 * `live` serves hints and judges them. `learn` serves none, since its sessions are over. `backtest` approves every
 * draft and serves hints, but judges none, since no agent saw them.
 */
export type Mode = "live" | "learn" | "backtest";

export interface Answer extends Hint {
  /** For `watchHint`. */
  shown: ShownHint;
}

/** One project's lessons, as the runtime uses them. No method changes the session that it is given. */
export class Lessons {
  readonly queue: DraftQueue;
  /** In a backtest, what was held or dropped. */
  readonly #undrafted = new Map<string, Draft>();
  readonly #shelf: Shelf;
  readonly #mode: Mode;

  constructor(shelf: Shelf, mode: Mode) {
    this.#shelf = shelf;
    this.#mode = mode;
    this.queue = new DraftQueue(shelf, mode === "backtest");
  }

  /** Drafts the lessons in what a result completed. */
  learn(session: Session, result: Reading, findings: Finding[], root: string, facts: Facts): void {
    const { tally } = this.#shelf.memories.project;
    noteFailingTests(tally, session, result);
    if (result.rewritten) return;
    noteVariants(tally, session, result, root);
    for (const finding of [...findings, retryFromVariants(tally, session, result)]) {
      const inferred =
        finding?.trigger === "t1" && !finding.failed.rewritten && draftOf(finding, result, session.id, root);
      if (!inferred) continue;
      // A fix that a built-in lesson already gives confirms that lesson, and is no second one.
      const { changes, ...own } = inferred;
      const packed = own.verdict !== "drop" && packLessonFor(own.call, facts);
      const wall = packed && covers(packed, changes);
      const draft = wall ? draftFromPack(packed, { ...finding.failed, ...own.call }, session.id, root) : own;
      if (this.#mode === "backtest" && draft.verdict !== "draft") this.#undrafted.set(draft.body.lesson.key, draft);
      if (draft.verdict === "drop") continue;
      if (!finding.elsewhere)
        tally.add(result.ended, { ev: "fix", key: draft.body.lesson.key, root: session.parent ?? session.id });
      this.queue.add(draft);
      // What other sessions have shown can answer this very call, if `autoApprove` lets it.
      if (finding.elsewhere && !wall) this.queue.flush();
    }
    this.#recognise(session, result, root, facts);
    if (this.#mode === "live") notePassesWithoutFix(this.#shelf, session, result);
    // History is flushed in batches, but a draft must be in place before the next failure is read.
    else this.queue.flush();
  }

  /** Drafts the lessons that need no fix to be seen. */
  #recognise(session: Session, result: Reading, root: string, facts: Facts): void {
    const packed = hasFailed(result) && packLessonFor(result, facts);
    if (packed) {
      const { ended, started } = result;
      this.#shelf.memories.project.tally.add(ended, {
        ev: "strike",
        error: errorOfPackLesson(packed),
        sid: session.id,
      });
      this.queue.add(draftFromPack(packed, { ...result, ms: ended - started }, session.id, root));
    }
    const convention = noteConvention(this.#shelf, session, result, root);
    if (convention) this.queue.add(convention);
  }

  /** Whether an approved lesson was learned from this very error. One that only has its shape does not count. */
  knows(failure: Failure): boolean {
    const { memories } = this.#shelf;
    const { fingerprint, family = fingerprint } = failure;
    const found = lookUp(memories, [fingerprint, family], saidBy({ failure }).folded, ["active"]);
    return found.some(({ lesson }) => lesson.by !== "pack");
  }

  /** What an approved lesson has to say to a result. `kept` is from one that matched its command before that ran. */
  answer(session: Session, result: Reading, facts: Facts, kept?: Hint): Answer | undefined {
    const hint = (hasFailed(result) && this.#mode !== "learn" && findHint(this.#shelf, result, facts)) || kept;
    if (!hint) return undefined;
    const { key, session: origin, calls } = hint.memory.lesson;
    // No person could have approved a draft in time for the call that it came from.
    if (this.#mode === "backtest" && origin === session.id && calls?.includes(result.call)) return undefined;
    if (this.#mode === "live") this.#shelf.memories.project.tally.add(result.ended, { ev: "shown", key });
    return { ...hint, shown: shownHint(session, result, hint.memory) };
  }

  /** What counts and dates alone can say to a result that no lesson answers. */
  notice(session: Session, result: Reading): string | undefined {
    return this.#mode === "live" ? alreadyFailing(this.#shelf.memories.project.tally, session, result) : undefined;
  }

  /** In a backtest, what was dropped, and what was held and never seen again. */
  neverDrafted(): Draft[] {
    const drafted = new Set(this.#shelf.memories.project.index.list().map(({ lesson }) => lesson?.key));
    return [...this.#undrafted.values()].filter(({ body }) => !drafted.has(body.lesson.key));
  }

  count(outcome: HintOutcome, at: number): void {
    countOutcome(this.#shelf, outcome, at);
  }
}
