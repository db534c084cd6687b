import { statSync } from "node:fs";
import { type LessonMode, Lessons } from "../lessons/lessons.ts";
import type { Facts } from "../match/facts.ts";
import type { SessionEvent, ToolResult } from "../read/call.ts";
import { shortName } from "../read/reading.ts";
import { DAY_MS, isoDay } from "../store/clock.ts";
import { purgeMarker } from "../store/home.ts";
import { upkeepNotes } from "../store/json-folder.ts";
import { Seen } from "../store/seen.ts";
import { digestFor, handoff } from "./digest.ts";
import type { EventOf, HostEvent, Notice, Reply } from "./events.ts";
import { compactionLine, outcomeLine, record } from "./evidence-lines.ts";
import { notingFaults } from "./facet-faults.ts";
import { wasTold } from "./fold.ts";
import { beforeFinish } from "./house-rules.ts";
import { callMark, liveMark } from "./live-marks.ts";
import { withFacts } from "./logged-facts.ts";
import { beforeCall } from "./preventing.ts";
import type { ProjectStore } from "./project-store.ts";
import { RecordedFacts } from "./recorded-facts.ts";
import { Results } from "./results.ts";
import type { SessionLog } from "./session-log.ts";
import { Sessions } from "./sessions.ts";
import { threadFailingGates } from "./threads.ts";
import { runTool } from "./tools/index.ts";
import { catchingUp, keepUp, noticesAfterTurn, receiveTeamLessons } from "./upkeep.ts";

/**
 * One project's engine. An event goes into its session's log at once; the evidence, counts and drafts that follow from
 * it wait for `flush`. Every process folds every entry, and only the one that wrote an entry acts on it.
 * A call comes here twice: its start goes to `preventing.ts`, and its result to `results.ts`.
 */
export class Engine {
  readonly store: ProjectStore;
  readonly sessions: Sessions;
  readonly lessons: Lessons;
  readonly seen: Seen;
  /** Stands in for the machine, in an event that brings no look at it. */
  readonly recorded: RecordedFacts;
  readonly results: Results;
  readonly #mode: LessonMode;
  #purged: number | undefined;

  constructor(store: ProjectStore, mode: LessonMode, recorded = new RecordedFacts()) {
    this.recorded = recorded;
    this.store = store;
    this.#mode = mode;
    this.sessions = new Sessions(store.project.folder, store.clock, {
      // Only hosts share a session, and a replay must give the same bytes.
      writer: store.hosted ? crypto.randomUUID().slice(0, 8) : undefined,
      inMemory: mode !== "live",
      learned: store.evidence.learned,
    });
    this.lessons = new Lessons(store, mode);
    this.seen = new Seen(store.project.folder, store.evidence.learned);
    this.results = new Results(store, mode, this.lessons, this.seen, recorded);
  }

  /** The one way in, for hosts, history and scenarios alike. Any process can handle any event. */
  handle(event: HostEvent): Reply {
    if (this.#mode === "live") this.#dropPurged();
    return this.store.atOnce(() => this.#dispatch(event));
  }

  #dispatch(event: HostEvent): Reply {
    const { at, session } = event;
    const log = this.sessions.open(session, at);
    switch (event.type) {
      case "start":
        return this.#start(log, event);
      case "result": {
        const { call } = event.result;
        return withFacts(log, at, call, this.#look(event, event.result), (facts) =>
          this.results.take(log, event, facts),
        );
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
        const text = digestFor(this.store, log, event);
        return log.state.digest ? { text } : { text, ...this.#tell(log, at, this.#behind(log)) };
      }
      case "tool":
        return {
          text: runTool(event.name, event.input, {
            store: this.store,
            log,
            record: (line) => record(this.store.evidence, session.id, at, line),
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
    const marks = upkeepNotes<string>(project.folder);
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

  /** Marks an event, so that `learn` will not count it again. */
  #markLive(session: string, event: SessionEvent): void {
    if (this.#mode === "live") this.seen.add(liveMark(session, event));
  }

  #start(log: SessionLog, event: EventOf<"start">): Reply {
    const { at, call, batch, action, session } = event;
    log.append({ type: "start", at, call: shortName(call), batch: batch && shortName(batch) });
    const reply = withFacts(log, at, call, this.#look(event, event), (facts) =>
      beforeCall(this.store, log, event, facts),
    );
    // A host's history may hold the command as it was typed, or a refusal for which no hook is called.
    if (reply.hint && this.#mode === "live") this.seen.add(callMark(session.id, call, action));
    return reply;
  }

  #endTurn(log: SessionLog, at: number, root: string): Reply {
    const { before, ignored, summary } = log.append({ type: "idle", at });
    for (const outcome of ignored) {
      record(this.store.evidence, before.id, at, outcomeLine(outcome));
      this.lessons.count(outcome, at);
    }
    threadFailingGates(this.store, before, root);
    if (summary) {
      record(this.store.evidence, before.id, at, { ev: "session_convergence", ...summary });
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
    record(this.store.evidence, before.id, at, compactionLine(before, root));
    return this.#mode === "live" ? { text: handoff(this.store, log.state) } : {};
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
