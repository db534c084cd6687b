import { statSync } from "node:fs";
import { join } from "node:path";
import { type Answer, Lessons, type Mode } from "../lessons/lessons.ts";
import { type HintOutcome, ignoredHints, outcomes, watchHint } from "../lessons/outcomes.ts";
import { shellRetry } from "../lessons/shell-retry.ts";
import { type SessionEvent, type SessionInfo, subjectOf } from "../read/call.ts";
import { type Reading, type Remembered, readResult } from "../read/reading.ts";
import { rollUp } from "../session/convergence.ts";
import type { Finding } from "../session/findings.ts";
import { isSlow, observe } from "../session/observe.ts";
import { type Session, strikesOf } from "../session/session.ts";
import { settlePassedGates, threadFailingGates } from "../session/threads.ts";
import { DAY_MS, isoDay } from "../store/clock.ts";
import { KEPT_OUTPUTS } from "../store/evidence.ts";
import { findCheckout, headCommit } from "../store/git.ts";
import { purgeMarker } from "../store/home.ts";
import { JsonFolder } from "../store/json-folder.ts";
import { Recent } from "../store/recent.ts";
import { markOf, Seen } from "../store/seen.ts";
import { compactionLine, findingLine, gateLines, type Line, resultLine } from "./evidence-lines.ts";
import type { ProjectStore } from "./project-store.ts";
import { type SessionState, Sessions } from "./sessions.ts";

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
  readonly lessons: Lessons;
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
    this.lessons = new Lessons(store, mode);
    this.seen = new Seen(store.project.folder);
  }

  /** Advances a session by one event. For a failure that an approved lesson answers, gives the hint. */
  feed(info: SessionInfo, event: SessionEvent): Answer | undefined {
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
    const writes = [
      evidence,
      this.seen,
      memories.project.tally,
      this.lessons.queue,
      { flush: () => this.sessions.save() },
    ];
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
    const marks = new JsonFolder<string>(join(project.folder, "upkeep"));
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

  #result(session: SessionState, result: Reading, root: string): Answer | undefined {
    const { ended, failure } = result;
    const slow = isSlow(session, result);
    const findings = observe(session, result, shellRetry);
    const settled = outcomes(session, result, findings);
    this.record(session, ended, { ...resultLine(result, root), ...this.#strike(session, result, root) });
    for (const line of gateLines(result, root, slow)) this.record(session, ended, line);
    for (const line of findings.flatMap((finding) => findingLine(finding, result.call, root) ?? []))
      this.record(session, ended, line);
    for (const outcome of settled) this.#count(session, outcome, ended, result.call);
    this.#settleThreads(result, findings);
    this.lessons.learn(session, result, findings, root);

    // Most calls change only counters, which are not worth a checkpoint each.
    const madeDeed = session.deeds.at(-1)?.seq === session.calls;
    if (failure || findings.length + settled.length > 0 || madeDeed) this.sessions.touch(session);
    return this.#hint(session, result);
  }

  /** A gate that passes ends its thread, also the one that was opened under a wrong name or directory. */
  #settleThreads({ gates, ended }: Reading, findings: Finding[]): void {
    const passed = gates.filter(({ verdict }) => verdict === "PASS");
    const closed = findings.flatMap((finding) => (finding.trigger === "t4" ? finding.gate.gate : []));
    if (passed.length > 0) settlePassedGates(this.store, [...passed, ...closed], ended);
  }

  /** Counts a failure, and gives what its line keeps of it beyond the summary. */
  #strike(session: SessionState, { failure, output = "", ended }: Reading, root: string): Partial<Line> {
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

  #count(session: Session, settled: HintOutcome, at: number, call?: string): void {
    this.record(session, at, { ev: "hint_outcome", call, memory: settled.hint.memory, result: settled.outcome });
    this.lessons.count(settled, at);
  }

  #hint(session: SessionState, result: Reading): Answer | undefined {
    const answer = this.lessons.answer(session, result);
    if (!answer || this.#mode !== "live") return answer;
    this.record(session, result.ended, { ev: "hint_shown", call: result.call, memory: answer.memory.id });
    watchHint(session, answer.shown);
    return answer;
  }

  #endTurn(session: SessionState, at: number, root: string): void {
    for (const outcome of ignoredHints(session)) this.#count(session, outcome, at);
    threadFailingGates(this.store, session, root);
    const summary = rollUp(session);
    if (!summary) return;
    this.record(session, at, { ev: "session_convergence", ...summary });
    this.store.memories.project.tally.add(at, { ev: "session", root: session.id, tap: session.tap?.turn });
  }

  /** T2. The session carries on; only its digest starts afresh, since the prompt's cache is lost anyway. */
  #compact(session: SessionState, at: number, root: string): void {
    this.record(session, at, compactionLine(session, root));
    session.compactedAt = session.calls;
    session.digest = undefined;
  }
}
