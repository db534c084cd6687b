import type { HintOutcome } from "../lessons/outcome/outcomes.ts";
import { shorten } from "../prompt/words.ts";
import { blamedStep } from "../read/blamed.ts";
import { DETECTOR_VERSION } from "../read/index.ts";
import type { Reading } from "../read/reading.ts";
import type { Finding } from "../session/findings.ts";
import { failingGates, type Session } from "../session/session.ts";
import { withoutRoot } from "../shell/paths.ts";
import type { EvidenceEvent, EvidenceLog } from "../store/evidence.ts";

/** An evidence line, before its session is named. */
export type EvidenceLine = { ev: string } & Partial<EvidenceEvent>;

/** Adds lines to a session's evidence. */
export function record(evidence: EvidenceLog, sid: string, at: number, ...lines: EvidenceLine[]): void {
  for (const { ev, ...fields } of lines) evidence.add(at, { ev, sid, ...fields });
}

const MAX_COMMAND = 500;
const commandText = (text: string, root: string): string => shorten(withoutRoot(text, root), MAX_COMMAND);

export function resultLine(result: Reading, root: string): EvidenceLine {
  const { call, tool, kind, verdict, summary, subject, dir, exit, failure, warning } = result;
  const line: EvidenceLine = {
    ev: "tool_result",
    call,
    level: failure ? "error" : warning && "warn",
    tool,
    status: verdict,
    output_summary: summary,
    [kind === "shell" ? "cmd" : "input"]: subject ? commandText(subject, root) : undefined,
    dir: dir === "." ? undefined : dir,
    exit,
    ms: kind === "shell" ? Math.max(result.ended - result.started, 0) : undefined,
    warning,
    rewritten: result.rewritten,
  };
  if (!failure) return line;
  const { fingerprint, family, fault, cause, file, line: row } = failure;
  const source = file && (row ? `${file}:${row}` : file);
  return { ...line, fingerprint, family, rule: failure.rule?.name, fault, cause, source, detector: DETECTOR_VERSION };
}

/** A further command of a call that failed in its own way. */
export function failureLine(reading: Reading, root: string): EvidenceLine {
  const { text = "", dir = "." } = blamedStep(reading) ?? {};
  return {
    ...resultLine({ ...reading, subject: text, dir }, root),
    ev: "command_failed",
    ms: undefined,
    exit: undefined,
  };
}

export function gateLines({ call, gates, steps, subject }: Reading, root: string, slow: boolean): EvidenceLine[] {
  return gates.map(({ kind, runner, step, verdict, dir }) => ({
    ev: "gate_check",
    call,
    level: verdict === "FAIL" ? "error" : slow ? "warn" : undefined,
    kind,
    cmd: commandText(steps[step]?.text ?? subject, root),
    status: verdict,
    runner,
    dir: dir === "." ? undefined : dir,
    warning: slow ? "slow" : undefined,
  }));
}

/** Undefined for a gate that was only run again, which is reported as a recovery. */
export function findingLine(finding: Finding, call: string | undefined, root: string): EvidenceLine | undefined {
  switch (finding.trigger) {
    case "t1": {
      const { failed, worked, fix } = finding;
      if (failed.shell?.gate && fix.kind !== "command") return undefined;
      const calls = new Set([failed.call, fix.ref ?? call, call]);
      const [from, to] = [failed.subject, worked].map((text) => commandText(text, root));
      const evidence_refs = [...calls].join(",");
      return {
        ev: "t1_evidence",
        call,
        from,
        to,
        evidence_refs,
        fix: fix.kind,
        fingerprint: failed.failure?.fingerprint,
      };
    }
    case "t4": {
      const { gate, fix } = finding;
      const isFlaky = fix.kind === "none";
      return {
        ev: "t4_learning",
        call,
        level: isFlaky || fix.weakened ? "warn" : undefined,
        gate: gate.shell.gate.kind,
        cmd: commandText(gate.subject, root),
        from: "FAIL",
        to: "PASS",
        evidence_chain: gate.chain.join(","),
        fix_ref: fix.ref ?? "",
        fix: fix.kind,
        fingerprint: gate.failure?.fingerprint,
        warning: fix.weakened ? "weakened" : isFlaky ? "flaky" : undefined,
      };
    }
  }
}

export function outcomeLine({ hint, outcome }: HintOutcome, call?: string): EvidenceLine {
  return { ev: "hint_outcome", call, memory: hint.memory, result: outcome };
}

export function compactionLine(session: Session, root: string): EvidenceLine {
  const { calls, compactedAt } = session;
  const gates = failingGates(session);
  return {
    ev: "t2_compaction",
    captured_calls: calls - compactedAt,
    pending_gate: [...new Set(gates.map(({ shell }) => shell.gate.kind))].join(","),
    pending_cmd: gates.map(({ subject }) => shorten(withoutRoot(subject, root), 200)).join("\n") || undefined,
  };
}
