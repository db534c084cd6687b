import type { Reading } from "../read/reading.ts";
import { shortHash } from "../store/hash.ts";
import { alterationsOf } from "./alterations.ts";
import type { Finding } from "./findings.ts";
import { extendChain, openFailures } from "./open.ts";
import { recoveries } from "./recoveries.ts";
import { retries } from "./retries.ts";
import { failingGates, keep, LIMITS, type Session } from "./session.ts";

const MAX_WORKING_COMMAND = 400;

function countCall(session: Session, result: Reading): void {
  const { kind } = result;
  session.calls++;
  if (kind === "read" || kind === "search") session.rederives++;
  if (kind !== "other") session.grounded = true;
  if (!result.failure) return;
  session.failures++;
  for (const { fingerprint } of [result.failure, ...(result.others ?? [])]) {
    const strike = session.strikes.find(([error]) => error === fingerprint);
    if (strike) strike[1]++;
    else keep(session.strikes, [fingerprint, 1], LIMITS.strikes);
  }
}

/** Alterations matter only as possible fixes, so they are kept only while something is open. */
function recordAlterations(session: Session, result: Reading): void {
  if (session.open.length === 0) {
    session.alterations.length = 0;
    return;
  }
  const made = alterationsOf(result, session.calls);
  for (const one of made) keep(session.alterations, one, LIMITS.alterations);
  if (made.length > 0) for (const { chain } of failingGates(session)) extendChain(chain, result.call);
}

function recordWorking(session: Session, result: Reading, repaired: boolean): void {
  const { subject: command, dir = ".", verdict, gates, started, ended } = result;
  if (result.kind !== "shell" || command.length > MAX_WORKING_COMMAND) return;
  const known = session.working.find((one) => one.command === command && one.dir === dir);
  if (known && verdict !== "UNKNOWN") session.working.splice(session.working.indexOf(known), 1);
  if (verdict !== "PASS" || (gates.length === 0 && !repaired && !known)) return;
  const ms = Math.min(ended - started, known?.ms ?? Number.POSITIVE_INFINITY);
  keep(session.working, { command, dir, seq: known?.seq ?? session.calls, ms }, LIMITS.working);
}

/** Counts how often one command has failed in one way, with nothing changed between. Looking around changes nothing. */
function countRepeats(session: Session, result: Reading): void {
  const { failure, subject, dir = ".", kind, call, batch, gates } = result;
  const mark = failure && kind === "shell" ? shortHash(subject, dir, failure.fingerprint) : undefined;
  const earlier = session.repeat?.mark === mark ? session.repeat : undefined;
  // The calls of one reply were sent before the model had seen any of them fail.
  if (batch && earlier?.batch === batch) return;
  if (mark) session.repeat = { mark, call, batch, times: (earlier?.times ?? 0) + 1 };
  else if (gates.length > 0 || kind === "other" || alterationsOf(result, 0).length > 0) session.repeat = undefined;
}

/** Advances a session by one tool result and reports what that result completed. */
export function observe(session: Session, result: Reading): Finding[] {
  countCall(session, result);
  const retried = retries(session, result);
  const findings = [...retried, ...recoveries(session, result, retried)];
  openFailures(session, result);
  countRepeats(session, result);
  recordAlterations(session, result);
  if (result.edit) session.lastEdited = result.edit.files;
  recordWorking(session, result, retried.length > 0);
  return findings;
}

const SLOW = { factor: 3, ms: 10_000 };

/** A gate took several times as long as its quickest pass in this session, and long enough to matter. */
export function ranSlowly({ working }: Session, { subject, dir, started, ended }: Reading): boolean {
  const usual = working.find((one) => one.command === subject && one.dir === dir)?.ms;
  return usual !== undefined && ended - started >= Math.max(usual * SLOW.factor, usual + SLOW.ms);
}
