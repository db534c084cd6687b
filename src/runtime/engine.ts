import { statSync } from "node:fs";
import { join } from "node:path";
import { withVerdicts } from "../lessons/deliver/facet-verdicts.ts";
import type { Hint } from "../lessons/deliver/hints.ts";
import { type LessonMode, Lessons } from "../lessons/lessons.ts";
import type { HintOutcome } from "../lessons/outcome/outcomes.ts";
import { type Facts, firstOf } from "../match/facts.ts";
import { listOf } from "../match/form.ts";
import type { SessionEvent, ToolResult } from "../read/call.ts";
import { type Reading, type Remembered, readingsOf, readResult, shortName } from "../read/reading.ts";
import type { Finding } from "../session/findings.ts";
import { type Session, strikesOf } from "../session/session.ts";
import { DAY_MS, isoDay } from "../store/clock.ts";
import { KEPT_OUTPUTS } from "../store/evidence.ts";
import { findCheckout, headCommit } from "../store/git.ts";
import { purgeMarker } from "../store/home.ts";
import { JsonFolder } from "../store/json-folder.ts";
import { Recent } from "../store/recent.ts";
import { Seen } from "../store/seen.ts";
import { buildDigest, handoff, sessionDigest } from "./digest.ts";
import type { HostEvent, Notice, Reply } from "./events.ts";
import { compactionLine, failureLine, findingLine, gateLines, type Line, resultLine } from "./evidence-lines.ts";
import { notingFaults } from "./facet-faults.ts";
import { type SessionState, wasTold } from "./fold.ts";
import { beforeFinish, factsOfSession, remindersAfter } from "./house-rules.ts";
import { callMark, liveMark } from "./live-marks.ts";
import { withFacts } from "./logged-facts.ts";
import { actedOn, afterCall, beforeCall, keptHint } from "./preventing.ts";
import type { ProjectStore } from "./project-store.ts";
import { RecordedFacts } from "./recorded-facts.ts";
import type { SessionLog } from "./session-log.ts";
import { Sessions } from "./sessions.ts";
import { settlePassedGates, threadFailingGates } from "./threads.ts";
import { runTool } from "./tools/index.ts";
import { catchingUp, keepUp, noticesAfterTurn, receiveTeamLessons } from "./upkeep.ts";

const REMEMBERED = 300;

/**
 * One project's engine. An event goes into its session's log at once; the evidence, counts and drafts that follow from
 * it wait for `flush`. Every process folds every entry, and only the one that wrote an entry acts on it.
 */
export class Engine {
  readonly store: ProjectStore;
  readonly sessions: Sessions;
  readonly lessons: Lessons;
  readonly seen: Seen;
  /** Stands in for the machine, in an event that brings no look at it. */
  readonly recorded: RecordedFacts;
  /** Failed calls since it was opened. */
  failures = 0;
  readonly #mode: LessonMode;
  /** Only for history. A hook has time to read each call, and should hold on to no output. */
  readonly #remembered: Remembered | undefined;
  #purged: number | undefined;

  constructor(store: ProjectStore, mode: LessonMode, recorded = new RecordedFacts()) {
    this.recorded = recorded;
    this.store = store;
    this.#mode = mode;
    this.#remembered = mode === "live" ? undefined : new Recent(REMEMBERED);
    this.sessions = new Sessions(store.project.folder, store.clock, {
      // Only hosts share a session, and a replay must give the same bytes.
      writer: store.hosted ? crypto.randomUUID().slice(0, 8) : undefined,
      inMemory: mode !== "live",
      learned: store.evidence.learned,
    });
    this.lessons = new Lessons(store, mode);
    this.seen = new Seen(store.project.folder, store.evidence.learned);
  }

  /** The one way in, for hosts, history and scenarios alike. Any process can handle any event. */
  handle(event: HostEvent): Reply {
    if (this.#mode === "live") this.#dropPurged();
    return this.store.forOneEvent(() => this.#dispatch(event));
  }

  #dispatch(event: HostEvent): Reply {
    const { at, session } = event;
    const log = this.sessions.open(session, at);
    switch (event.type) {
      case "start":
        return this.#start(log, event);
      case "result": {
        const { call } = event.result;
        return withFacts(log, at, call, this.#look(event, event.result), (facts) => this.#result(log, event, facts));
      }
      case "batch":
        log.append({ type: "batch", at });
        return {};
      case "turn":
        this.#markLive(session.id, { type: "turn", at });
        log.append({ type: "turn", at });
        return this.store.hosted ? this.#tell(log, at, [...this.#behind(log), ...receiveTeamLessons(this.store)]) : {};
      case "finish":
        return withFacts(log, at, "finish", this.#look(event, { cwd: session.root, tool: "" }), (facts) =>
          beforeFinish(this.store, log, event, facts),
        );
      case "idle":
        return this.#endTurn(log, at, session.root);
      case "compaction":
        return this.#compact(log, at, session.root);
      case "digest": {
        const text = this.#digest(log, event);
        return log.state.digest ? { text } : { text, ...this.#tell(log, at, this.#behind(log)) };
      }
      case "tool":
        return {
          text: runTool(event.name, event.input, {
            store: this.store,
            log,
            record: (line) => this.#record(session, at, line),
          }),
        };
      case "parent":
        return {};
      case "notice":
        return this.#tell(log, at, [event.notice]);
    }
  }

  /** Writes all that is due. Each write is tried even if one fails, so that no buffer grows. */
  flush(): void {
    const { evidence, memories } = this.store;
    const faults: unknown[] = [];
    // A call is marked as counted only once all that it brought about is on disk.
    const writes = [evidence, memories.project.tally, this.lessons.queue, this.seen, this.sessions];
    for (const write of writes) {
      try {
        write.flush();
      } catch (error) {
        faults.push(error);
      }
    }
    if (faults.length > 0) throw faults[0];
  }

  /** Removes expired evidence and sessions. It does the work at most once a day, whichever process asks. */
  sweep(): void {
    const { project, clock, settings, evidence } = this.store;
    const marks = new JsonFolder<string>(join(project.folder, "upkeep"));
    if (marks.read("swept") === isoDay(clock.now())) return;
    marks.write("swept", isoDay(clock.now()));
    evidence.expire(settings.retentionDays);
    this.sessions.expire(evidence.trustedNow() - settings.retentionDays * DAY_MS);
  }

  close(): void {
    try {
      this.#dropPurged();
      this.flush();
      this.sessions.close();
    } finally {
      this.store.close();
    }
  }

  /** After a purge, what is in memory may still hold the secret, and must not be written back. */
  #dropPurged(): void {
    const purged = statSync(purgeMarker(this.store.home), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (this.#purged !== undefined && purged !== this.#purged) {
      this.sessions.forget();
      this.store.close();
    }
    this.#purged = purged;
  }

  #look({ look }: { look?: Facts | undefined }, origin: Pick<ToolResult, "cwd" | "tool">): Facts {
    return look ? notingFaults(this.store, look) : this.recorded.at(origin);
  }

  #record({ id }: Pick<Session, "id">, at: number, { ev, ...fields }: Line): void {
    this.store.evidence.add(at, { ev, sid: id, ...fields });
  }

  /** Marks an event, so that `learn` will not count it again. */
  #markLive(session: string, event: SessionEvent): void {
    if (this.#mode === "live") this.seen.add(liveMark(session, event));
  }

  #start(log: SessionLog, event: Extract<HostEvent, { type: "start" }>): Reply {
    const { at, call, batch, action, session } = event;
    log.append({ type: "start", at, call: shortName(call), batch: batch && shortName(batch) });
    const reply = withFacts(log, at, call, this.#look(event, event), (facts) =>
      beforeCall(this.store, log, event, facts),
    );
    // A host's history may hold the command as it was typed, or a refusal for which no hook is called.
    if (reply.hint && this.#mode === "live") this.seen.add(callMark(session.id, call, action));
    return reply;
  }

  /** Reads a result as a facet does, or takes a command whose exit code is hidden to have failed if a lesson knows its output. */
  read(result: ToolResult, root: string, facts: Facts): Reading {
    const read = (believed?: number): Reading =>
      readResult(result, root, this.store.settings.gates, this.#remembered, believed);
    const reading = read();
    const said = withVerdicts(this.store, this.store.settings.gates, { ...reading, output: result.output }, facts);
    if (said) return readResult(result, root, said);
    const doubt = this.lessons.believed(reading, facts);
    return doubt ? read(doubt.command) : reading;
  }

  #result(log: SessionLog, event: Extract<HostEvent, { type: "result" }>, facts: Facts): Reply {
    const { at, ifStarted } = event;
    const { id, root } = event.session;
    if (event.recordedAs) this.seen.add(callMark(id, event.recordedAs, event.result.action));
    if (event.inBackground) this.seen.add(callMark(id, event.result.call, { kind: "other" }));
    const known = log.catchUp();
    const name = shortName(event.result.call);
    // The fold decides this. Looking first keeps a host's repeats out of the log.
    if (ifStarted && !known.running.some(({ call }) => call === name)) return {};
    const acted = actedOn(known.acted, name, event.result.action);
    const ran: ToolResult =
      acted?.how === "stop" || acted?.how === "refuse" ? { ...event.result, status: "aborted" } : event.result;
    const { output, doubts, ...reading } = this.read(ran, root, facts);
    if (acted?.how === "rewrite") reading.rewritten = true;
    const folded = log.append({ type: "result", at, reading, ifStarted });
    if (!folded) return {};
    this.#markLive(id, event);
    const { slow, findings, settled } = folded;
    const [session, result, ended] = [log.state, { ...folded.reading, output }, reading.ended];
    const echo = acted && afterCall(this.store, id, acted, result);
    if (!event.look) this.recorded.observe(result, event.result);
    if (result.failure) this.failures++;
    for (const [index, one] of readingsOf(result).entries())
      this.#record(session, ended, {
        ...(index === 0 ? resultLine : failureLine)(one, root),
        ...this.#strike(session, one, root),
      });
    for (const line of gateLines(result, root, slow)) this.#record(session, ended, line);
    for (const line of findings.flatMap((finding) => findingLine(finding, result.call, root) ?? []))
      this.#record(session, ended, line);
    for (const outcome of settled) this.#count(session, outcome, ended, result.call);
    this.#settleThreads(result, findings);
    this.lessons.learn(session, result, findings, root, facts);
    if (echo || event.unheard) return echo ?? {};
    const own = firstOf(factsOfSession(session), facts);
    const reminders = result.edit && this.#mode !== "learn" ? remindersAfter(this.store, log, event, own) : [];
    return this.#hint(log, result, [...listOf(keptHint(this.store, acted, result)), ...reminders], own);
  }

  /** A gate that passes ends its thread, also the one that was opened under a wrong name or directory. */
  #settleThreads({ gates, ended }: Reading, findings: Finding[]): void {
    const passed = gates.filter(({ verdict }) => verdict === "PASS");
    const closed = findings.flatMap((finding) => (finding.trigger === "t4" ? finding.gate.shell.gate : []));
    if (passed.length > 0) settlePassedGates(this.store, [...passed, ...closed], ended);
  }

  /** Counts a failure, and gives what its line keeps of it beyond the summary. */
  #strike(session: SessionState, { failure, output = "", ended }: Reading, root: string): Partial<Line> {
    if (!failure) return {};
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
    this.#record(session, at, { ev: "hint_outcome", call, memory: settled.hint.memory, result: settled.outcome });
    this.lessons.count(settled, at);
  }

  #hint(log: SessionLog, result: Reading, kept: Hint[], facts: Facts): Reply {
    const block = this.lessons.answer(log.state, result, facts, kept);
    if (!block) return { text: this.lessons.notice(log.state, result) };
    for (const { memory, shown } of this.#mode === "live" ? block.given : []) {
      this.#record(log.state, result.ended, { ev: "hint_shown", call: result.call, memory: memory.id });
      log.append({ type: "hint", at: result.ended, shown });
    }
    return { text: block.text, hint: block.given[0] };
  }

  #endTurn(log: SessionLog, at: number, root: string): Reply {
    const { before, ignored, summary } = log.append({ type: "idle", at });
    for (const outcome of ignored) this.#count(before, outcome, at);
    threadFailingGates(this.store, before, root);
    if (summary) {
      this.#record(before, at, { ev: "session_convergence", ...summary });
      this.store.memories.project.tally.add(at, { ev: "session", root: before.id, tap: before.tap?.turn });
    }
    if (!this.store.hosted) return {};
    this.sweep();
    keepUp(this.store);
    return this.#tell(log, at, noticesAfterTurn(this.store, this.lessons.queue, Boolean(before.parent)));
  }

  #compact(log: SessionLog, at: number, root: string): Reply {
    const before = log.append({ type: "compaction", at });
    this.#markLive(before.id, { type: "compaction", at });
    this.#record(before, at, compactionLine(before, root));
    return this.#mode === "live" ? { text: handoff(this.store, log.state) } : {};
  }

  /** Of two processes that build a session's digest at once, both give the one that reached the log first. */
  #digest(log: SessionLog, { at, reads }: Extract<HostEvent, { type: "digest" }>): string {
    const { id, parent, digest } = log.catchUp();
    if (digest) return sessionDigest(this.store, digest);
    // A session keeps its digest, so it gets none until every memory can be in it.
    if (!this.store.memories.isReady()) return "";
    const { ids, footer } = buildDigest(this.store, { subagent: Boolean(parent), session: id, reads });
    return sessionDigest(this.store, log.append({ type: "digest", at, digest: { ids, footer } }));
  }

  #behind(log: SessionLog): Notice[] {
    return log.state.parent ? [] : catchingUp(this.store);
  }

  #tell(log: SessionLog, at: number, notices: Notice[]): Reply {
    const isNews = ({ topic }: Notice): boolean =>
      !wasTold(log.catchUp(), topic, at) && log.append({ type: "told", at, topic });
    return { notices: notices.filter(isNews) };
  }
}
