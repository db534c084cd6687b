import { covers, type Gate } from "../read/index.ts";
import type { Reading } from "../read/reading.ts";
import { alterationsSince, fixAmong } from "./alterations.ts";
import type { Recovery, Retry } from "./findings.ts";
import { extendChain } from "./open.ts";
import { comesAfter, type FailingGate, failingGates, type OpenFailure, type Session } from "./session.ts";

/** The passing run that closes a gate: the same or a wider one, or the same job under its right name or directory. */
function closerOf({ shell: { gate: failing } }: FailingGate, result: Reading, retry?: Retry): Gate | undefined {
  const isCorrection = ({ step }: Gate): boolean => retry?.later?.step === result.steps[step];
  const asIntended = (gate: Gate): Gate => ({ ...gate, runner: failing.runner, dir: failing.dir });
  return result.gates.find(
    (gate) => gate.verdict === "PASS" && covers(isCorrection(gate) ? asIntended(gate) : gate, failing),
  );
}

/** T4. Closes the failing gates that a result shows passing. */
export function recoveries(session: Session, result: Reading, retried: Retry[]): Recovery[] {
  return failingGates(session).flatMap((gate): Recovery[] => {
    const retry = retried.find(({ failed }) => failed.failure?.fingerprint === gate.failure?.fingerprint);
    const pass = comesAfter(result, gate) ? closerOf(gate, result, retry) : undefined;
    if (!pass) return [];
    const { chain } = gate;
    extendChain(chain, result.call);
    (gate as OpenFailure).chain = undefined;
    const fix = retry?.fix ?? fixAmong(alterationsSince(session, gate.seq, result, pass.step), gate, pass);
    return [{ trigger: "t4", gate: { ...gate, chain }, fix }];
  });
}
