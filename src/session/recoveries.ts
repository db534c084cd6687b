import { covers, type Gate, gateKey } from "../read/index.ts";
import type { Reading } from "../read/reading.ts";
import { ranFewer } from "../read/weakening.ts";
import { deedsSince, editFix } from "./deeds.ts";
import { type Fix, NO_FIX, type Recovery, type Retry } from "./findings.ts";
import { comesAfter, keep, LIMITS, momentOf, type OpenGate, type Session } from "./session.ts";

/** Adds a call to a gate's chain. A full chain keeps its first failure and its latest calls. */
export function extendChain({ chain }: OpenGate, call: string): void {
  if (chain.at(-1) !== call) chain.push(call);
  if (chain.length > LIMITS.chain) chain.splice(1, 1);
}

function fixOf(session: Session, open: OpenGate, pass: Gate, result: Reading, retry: Retry | undefined): Fix {
  if (retry?.fix.kind === "command") return retry.fix;
  const deeds = deedsSince(session, open.seq, result, pass.step);
  const last = deeds.at(-1);
  const fix: Fix = editFix(deeds) ?? (last ? { kind: "command", ref: last.call, changes: [] } : NO_FIX);
  return { ...fix, weakened: fix.weakened || ranFewer(open.counts, pass.counts) };
}

/** The passing run that closes a gate: the same or a wider one, or the same job under its right name or directory. */
function closerOf(open: OpenGate, result: Reading, retry: Retry | undefined): Gate | undefined {
  const isCorrected = retry?.fix.changes.some(
    ({ kind }) => kind === "replace" || kind === "directory" || kind === "flag",
  );
  const asIntended = (gate: Gate): Gate => ({ ...gate, runner: open.gate.runner, dir: open.gate.dir });
  return result.gates.find(
    (gate) =>
      gate.verdict === "PASS" && (covers(gate, open.gate) || (isCorrected && covers(asIntended(gate), open.gate))),
  );
}

function fail(session: Session, { step, verdict, counts, ...gate }: Gate, result: Reading): void {
  const { message = "", fingerprint = "" } = result.failure ?? {};
  const latest = {
    ...momentOf(session, result),
    counts,
    command: result.subject,
    dir: result.dir ?? ".",
    message,
    fingerprint,
  };
  const open = session.gates.find((one) => gateKey(one.gate) === gateKey(gate));
  if (open) extendChain(Object.assign(open, latest, { threaded: false }), result.call);
  else keep(session.gates, { ...latest, gate, chain: [result.call] }, LIMITS.gates);
}

/** T4. Closes the open gates that a result shows passing, and opens those that it shows failing. */
export function recoveries(session: Session, result: Reading, retried: Retry[]): Recovery[] {
  const found: Recovery[] = [];
  if (result.gates.length === 0) return found;
  session.gates = session.gates.filter((open) => {
    const retry = retried.find(({ failed }) => failed.failure?.fingerprint === open.fingerprint);
    const pass = comesAfter(result, open) ? closerOf(open, result, retry) : undefined;
    if (!pass) return true;
    extendChain(open, result.call);
    found.push({ trigger: "t4", gate: open, fix: fixOf(session, open, pass, result, retry) });
    return false;
  });
  for (const gate of result.gates) if (gate.verdict === "FAIL") fail(session, gate, result);
  return found;
}
