import { statSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS, isoDay } from "../store/clock.ts";
import { Documents } from "../store/documents.ts";
import { KEPT_OUTPUTS } from "../store/evidence.ts";
import { findCheckout, headCommit } from "../store/git.ts";
import { purgeMarker } from "../store/home.ts";
import { Recent } from "../store/recent.ts";
import { markOf, Seen } from "../store/seen.ts";
import { rollUp } from "../triggers/convergence.ts";
import type { Finding } from "../triggers/findings.ts";
import { isSlow, observe } from "../triggers/observe.ts";
import { ignoredHints, watchHint } from "../triggers/outcomes.ts";
import { type Reading, type Remembered, readResult } from "../triggers/reading.ts";
import { type SessionEvent, type SessionInfo, subjectOf } from "../triggers/result.ts";
import { type Session, strikesOf } from "../triggers/session.ts";
import { DraftQueue } from "./draft-queue.ts";
import { draftOf } from "./drafting.ts";
import { compactionLine, findingLine, gateLines, type Line, resultLine } from "./evidence-lines.ts";
import { countOutcome, findHint, type Hint, notePlainPasses } from "./hints.ts";
import type { ProjectStore } from "./project-store.ts";
import { Sessions } from "./sessions.ts";
import { settlePassedGates, threadFailingGates } from "./threads.ts";

/**
 * `live` serves hints and judges them. `learn` serves none, since its sessions are over. `backtest` approves every
 * draft and serves hints, but judges none, since no agent saw them.
 */
export type Mode = "live" | "learn" | "backtest";

const REMEMBERED = 300;

/** Names an event that the plugin saw, in terms that the host's history also has. Start times differ between the two. */
export function liveMark(session: string, event: SessionEvent): number {
  const what = event.type === "result" ? `${event.result.call} ${subjectOf(event.result.action).slice(0, 500)}` : "";
  return markOf(`live ${session} ${event.type} ${what}`);
}

/** One project's engine: it takes session events and gives hints. Nothing reaches the disk until `flush`. */
export class Engine {
  readonly store: ProjectStore;
  readonly sessions: Sessions;
  readonly drafts: DraftQueue;
  readonly seen: Seen;
  /** Failed calls since it was opened. */
  failures = 0;
  readonly #mode: Mode;
  /** Only for history. A hook has time to read each call, and should hold on to no output. */
  readonly #remembered: Remembered | undefined;
  #purged: number | undefined;

  constructor(store: ProjectStore, mode: Mode) {
    this.store = store;
    this.#mode = mode;
    this.#remembered = mode === "live" ? undefined : new Recent(REMEMBERED);
    this.sessions = new Sessions(store.project.folder, store.clock);
    this.drafts = new DraftQueue(store, mode === "backtest");
    this.seen = new Seen(store.project.folder);
  }

  /** Advances a session by one event. For a failure that an approved lesson answers, gives the hint. */
  feed(info: SessionInfo, event: SessionEvent): Hint | undefined {
    if (this.#mode === "live") this.#noteLive(info.id, event);
    const session = this.sessions.get(info, event.at);
    switch (event.type) {
      case "result":
        return this.#result(
          session,
          readResult(event.result, info.root, this.store.settings.gates, this.#remembered),
          info.root,
        );
      case "turn":
        session.turns++;
        break;
      case "idle":
        this.#endTurn(session, event.at, info.root);
        break;
      case "compaction":
        this.#compact(session, event.at, info.root);
        break;
    }
    this.sessions.touch(session);
    return undefined;
  }

  /** Adds a line of evidence. */
  record({ id }: Pick<Session, "id">, at: number, { ev, ...fields }: Line): void {
    this.store.evidence.add(at, { ev, sid: id, ...fields });
  }

  /** Writes all that is due. Each write is tried even if one fails, so that no buffer grows. */
  flush(): void {
    const { evidence, memories } = this.store;
    const faults: unknown[] = [];
    const writes = [evidence, this.seen, memories.project.tally, this.drafts, { flush: () => this.sessions.save() }];
    for (const write of writes) {
      try {
        write.flush();
      } catch (error) {
        faults.push(error);
      }
    }
    if (faults.length > 0) throw faults[0];
  }

  /** Removes expired evidence and checkpoints. It does the work at most once a day, whichever process asks. */
  sweep(): void {
    const { project, clock, settings, evidence } = this.store;
    const marks = new Documents<string>(join(project.folder, "upkeep"));
    if (marks.read("swept") === isoDay(clock.now())) return;
    marks.write("swept", isoDay(clock.now()));
    if (evidence.expire(settings.retentionDays)) this.store.evidenceIndex.cache.delete();
    this.sessions.expire(clock.now() - settings.retentionDays * DAY_MS);
  }

  close(): void {
    try {
      this.dropPurged();
      this.sessions.releaseAll();
      this.flush();
    } finally {
      this.store.close();
    }
  }

  /** After a purge, what is in memory may still hold the secret, and must not be written back. */
  dropPurged(): void {
    const purged = statSync(purgeMarker(this.store.home), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (this.#purged !== undefined && purged !== this.#purged) {
      this.sessions.forget();
      this.store.close();
    }
    this.#purged = purged;
  }

  /** Catches up with what other processes have done, and marks the event so that `learn` will not count it again. */
  #noteLive(session: string, event: SessionEvent): void {
    this.dropPurged();
    // Another process may have served this session since its last turn here.
    if (event.type === "turn") this.sessions.forget(session);
    if (event.type !== "idle") this.seen.add(liveMark(session, event));
  }

  #result(session: Session, result: Reading, root: string): Hint | undefined {
    const { ended, failure } = result;
    const slow = isSlow(session, result);
    const findings = observe(session, result);
    this.record(session, ended, { ...resultLine(result, root), ...this.#strike(session, result, root) });
    for (const line of gateLines(result, root, slow)) this.record(session, ended, line);
    for (const finding of findings) this.#act(session, finding, ended, root, result);
    this.#settleThreads(result, findings);

    if (this.#mode === "live") notePlainPasses(this.store, session, result);
    // History is flushed in batches, but a draft must be in place before the next failure is read.
    else this.drafts.flush();
    // Most calls change only counters, which are not worth a checkpoint each.
    const madeDeed = session.deeds.at(-1)?.seq === session.calls;
    if (failure || findings.length > 0 || madeDeed) this.sessions.touch(session);
    return failure && this.#mode !== "learn" ? this.#hint(session, result) : undefined;
  }

  /** A gate that passes ends its thread, also the one that was opened under a wrong name or directory. */
  #settleThreads({ gates, ended }: Reading, findings: Finding[]): void {
    const passed = gates.filter(({ verdict }) => verdict === "PASS");
    const closed = findings.flatMap((finding) => (finding.trigger === "t4" ? finding.gate.gate : []));
    if (passed.length > 0) settlePassedGates(this.store, [...passed, ...closed], ended);
  }

  /** Counts a failure, and gives what its line keeps of it beyond the summary. */
  #strike(session: Session, { failure, output = "", ended }: Reading, root: string): Partial<Line> {
    if (!failure) return {};
    this.failures++;
    const { fingerprint, family, excerpt } = failure;
    for (const error of new Set([fingerprint, family ?? fingerprint])) {
      this.store.memories.project.tally.add(ended, { ev: "strike", error, sid: session.id });
    }
    // What is checked out now says nothing about a session in the past.
    const checkout = this.#mode === "live" ? findCheckout(root) : undefined;
    const head = checkout && headCommit(checkout);
    if (strikesOf(session, fingerprint) > KEPT_OUTPUTS) return { head };
    const spill = output.trim().length > excerpt.length ? this.store.evidence.spill(output) : undefined;
    return { head, excerpt, spill };
  }

  /** Records a finding, and counts the outcome or drafts the lesson in it. */
  #act(session: Session, finding: Finding, at: number, root: string, result?: Reading): void {
    const { tally } = this.store.memories.project;
    const line = findingLine(finding, result?.call, root);
    if (line) this.record(session, at, line);
    if (finding.trigger === "outcome") countOutcome(this.store, finding, at);
    const draft = finding.trigger === "t1" && result ? draftOf(finding, result, session.id, root) : undefined;
    if (!draft) return;
    tally.add(at, { ev: "fix", key: draft.body.lesson.key, root: session.parent ?? session.id });
    this.drafts.add(draft);
  }

  #hint(session: Session, result: Reading): Hint | undefined {
    const hint = findHint(this.store, result);
    if (!hint || this.#mode !== "live") return hint;
    const { memory, lesson } = hint;
    this.record(session, result.ended, { ev: "hint_shown", call: result.call, memory: memory.id });
    this.store.memories.project.tally.add(result.ended, { ev: "shown", key: lesson.key });
    watchHint(session, result, memory.id, lesson);
    return hint;
  }

  #endTurn(session: Session, at: number, root: string): void {
    for (const finding of ignoredHints(session)) this.#act(session, finding, at, root);
    threadFailingGates(this.store, session, root);
    const summary = rollUp(session);
    if (!summary) return;
    this.record(session, at, { ev: "session_convergence", ...summary });
    this.store.memories.project.tally.add(at, { ev: "session", root: session.id, tap: session.tap?.turn });
  }

  /** T2. The session carries on; only its digest starts afresh, since the prompt's cache is lost anyway. */
  #compact(session: Session, at: number, root: string): void {
    this.record(session, at, compactionLine(session, root));
    session.compactedAt = session.calls;
    session.digest = undefined;
  }
}
