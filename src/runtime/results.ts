import { withVerdicts } from "../lessons/deliver/facet-verdicts.ts";
import type { Hint } from "../lessons/deliver/hints.ts";
import type { LessonMode, Lessons } from "../lessons/lessons.ts";
import { type Facts, firstOf } from "../match/facts.ts";
import { listOf } from "../match/form.ts";
import type { ToolResult } from "../read/call.ts";
import { type Reading, type Remembered, readingsOf, readResult, shortName } from "../read/reading.ts";
import type { Finding } from "../session/findings.ts";
import { type Session, strikesOf } from "../session/session.ts";
import { KEPT_OUTPUTS } from "../store/evidence.ts";
import { findCheckout, headCommit } from "../store/git.ts";
import { Recent } from "../store/recent.ts";
import type { Seen } from "../store/seen.ts";
import type { EventOf, Reply } from "./events.ts";
import {
  type EvidenceLine,
  failureLine,
  findingLine,
  gateLines,
  outcomeLine,
  record,
  resultLine,
} from "./evidence-lines.ts";
import { factsOfSession, remindersAfter } from "./house-rules.ts";
import { callMark, liveMark } from "./live-marks.ts";
import { actedOn, afterCall, keptHint } from "./preventing.ts";
import type { ProjectStore } from "./project-store.ts";
import type { RecordedFacts } from "./recorded-facts.ts";
import type { SessionLog } from "./session-log.ts";
import { settlePassedGates } from "./threads.ts";

const REMEMBERED = 300;

/** What becomes of a call's result. `take` is the whole way, from the host's output to the hint. */
export class Results {
  /** Failed calls since the engine was opened. */
  failures = 0;
  readonly #store: ProjectStore;
  readonly #mode: LessonMode;
  readonly #lessons: Lessons;
  readonly #seen: Seen;
  readonly #recorded: RecordedFacts;
  /** Only for history. A hook has time to read each call, and should hold on to no output. */
  readonly #remembered: Remembered | undefined;

  constructor(store: ProjectStore, mode: LessonMode, lessons: Lessons, seen: Seen, recorded: RecordedFacts) {
    this.#store = store;
    this.#mode = mode;
    this.#lessons = lessons;
    this.#seen = seen;
    this.#recorded = recorded;
    this.#remembered = mode === "live" ? undefined : new Recent(REMEMBERED);
  }

  take(log: SessionLog, event: EventOf<"result">, facts: Facts): Reply {
    const { at, ifStarted } = event;
    const { id, root } = event.session;
    if (event.recordedAs) this.#seen.add(callMark(id, event.recordedAs, event.result.action));
    if (event.inBackground) this.#seen.add(callMark(id, event.result.call, { kind: "other" }));
    const known = log.catchUp();
    const name = shortName(event.result.call);
    // The fold decides this. Looking first keeps a host's repeats out of the log.
    if (ifStarted && !known.running.some(({ call }) => call === name)) return {};

    // 1. Read it, knowing what a lesson did to the call before it ran.
    const acted = actedOn(known.acted, name, event.result.action);
    const ran: ToolResult =
      acted?.how === "stop" || acted?.how === "refuse" ? { ...event.result, status: "aborted" } : event.result;
    const { output, doubts, ...reading } = this.read(ran, root, facts);
    if (acted?.how === "rewrite") reading.rewritten = true;

    // 2. Log it. The fold tells which retries, recoveries and hints it completes.
    const folded = log.append({ type: "result", at, reading, ifStarted });
    if (!folded) return {};
    if (this.#mode === "live") this.#seen.add(liveMark(id, event));
    const { slow, findings, settled } = folded;
    const [session, result] = [log.state, { ...folded.reading, output }];

    // 3. Record it, and learn from it.
    const echo = acted && afterCall(this.#store, id, acted, result);
    if (!event.look) this.#recorded.observe(result, event.result);
    if (result.failure) this.failures++;
    const lines = [
      ...readingsOf(result).map((one, index) => ({
        ...(index === 0 ? resultLine : failureLine)(one, root),
        ...this.#strike(session, one, root),
      })),
      ...gateLines(result, root, slow),
      ...findings.flatMap((finding) => findingLine(finding, result.call, root) ?? []),
      ...settled.map((outcome) => outcomeLine(outcome, result.call)),
    ];
    record(this.#store.evidence, id, result.ended, ...lines);
    for (const outcome of settled) this.#lessons.count(outcome, result.ended);
    this.#settleThreads(result, findings);
    this.#lessons.learn(session, result, findings, root, facts);

    // 4. Answer it.
    if (echo || event.unheard) return echo ?? {};
    const own = firstOf(factsOfSession(session), facts);
    const reminders = result.edit && this.#mode !== "learn" ? remindersAfter(this.#store, log, event, own) : [];
    return this.#hint(log, result, [...listOf(keptHint(this.#store, acted, result)), ...reminders], own);
  }

  /** Reads a result as a facet does, or takes a command whose exit code is hidden to have failed if a lesson knows its output. */
  read(result: ToolResult, root: string, facts: Facts): Reading {
    const read = (believed?: number): Reading =>
      readResult(result, root, this.#store.settings.gates, this.#remembered, believed);
    const reading = read();
    const said = withVerdicts(this.#store, this.#store.settings.gates, { ...reading, output: result.output }, facts);
    if (said) return readResult(result, root, said);
    const doubt = this.#lessons.believed(reading, facts);
    return doubt ? read(doubt.command) : reading;
  }

  /** A gate that passes ends its thread, also the one that was opened under a wrong name or directory. */
  #settleThreads({ gates, ended }: Reading, findings: Finding[]): void {
    const passed = gates.filter(({ verdict }) => verdict === "PASS");
    const closed = findings.flatMap((finding) => (finding.trigger === "t4" ? finding.gate.shell.gate : []));
    if (passed.length > 0) settlePassedGates(this.#store, [...passed, ...closed], ended);
  }

  /** Counts a failure, and gives what its line keeps of it beyond the summary. */
  #strike(session: Session, { failure, output = "", ended }: Reading, root: string): Partial<EvidenceLine> {
    if (!failure) return {};
    const { fingerprint, family, excerpt } = failure;
    for (const error of new Set([fingerprint, family ?? fingerprint])) {
      this.#store.memories.project.tally.add(ended, { ev: "strike", error, sid: session.id });
    }
    // What is checked out now says nothing about a session in the past.
    const checkout = this.#mode === "live" ? findCheckout(root) : undefined;
    const head = checkout && headCommit(checkout);
    if (strikesOf(session, fingerprint) > KEPT_OUTPUTS) return { head };
    const spill = output.trim().length > excerpt.length ? this.#store.evidence.spill(output) : undefined;
    return { head, excerpt, spill };
  }

  #hint(log: SessionLog, result: Reading, kept: Hint[], facts: Facts): Reply {
    const block = this.#lessons.answer(log.state, result, facts, kept);
    if (!block) return { text: this.#lessons.notice(log.state, result) };
    for (const { memory, shown } of this.#mode === "live" ? block.given : []) {
      record(this.#store.evidence, log.state.id, result.ended, {
        ev: "hint_shown",
        call: result.call,
        memory: memory.id,
      });
      log.append({ type: "hint", at: result.ended, shown });
    }
    return { text: block.text, hint: block.given[0] };
  }
}
