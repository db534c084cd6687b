import type { JSX } from "preact";
import type { Check } from "../../../src/memory/write-checks.ts";
import { count } from "../../../src/prompt/words.ts";
import type { Evidence } from "../../../src/store/evidence.ts";
import { address, Link } from "../router.tsx";
import { Badge, type Tone, toneOf } from "./basics.tsx";

const VERDICTS: Record<string, string> = { PASS: "passed", FAIL: "failed" };
const FIXES: Record<string, string> = {
  edit: "after an edit",
  command: "after a command",
  none: "with nothing changed",
};
const OUTCOMES: Record<string, string> = {
  worked: "the hint worked",
  failed: "the hint did not help",
  ignored: "the hint was not followed",
};
/** What each check of a memory that the agent writes has found, when it did not pass. */
const FINDINGS: Record<Check["check"], string> = {
  files: "names a file that does not exist",
  refused: "was turned down before",
  duplicate: "repeats another",
  grounded: "is about code that it has not read",
};

export const verdictOf = ({ kind, status }: Evidence): string => `${kind} ${VERDICTS[status ?? ""] ?? "unclear"}`;

/** A line other than a call, in a few words. */
function markOf(line: Evidence): [Tone, string] {
  switch (line.ev) {
    case "gate_check":
      return [toneOf(line.status), verdictOf(line)];
    case "t1_evidence":
      return ["good", "the retry worked"];
    case "t4_learning":
      return [line.level === "warn" ? "warn" : "good", `recovered ${FIXES[line.fix ?? ""] ?? ""}`];
    case "t2_compaction":
      return [
        "info",
        `Compaction after ${count(Number(line.captured_calls), "call")}${line.pending_gate ? `, ${line.pending_gate} still failing` : ""}`,
      ];
    case "call_rewritten":
      return ["info", "rewritten by a lesson"];
    case "call_stopped":
      return ["warn", "stopped by a lesson"];
    case "hint_shown":
      return ["info", "hint shown"];
    case "hint_outcome":
      return [line.result === "worked" ? "good" : "warn", OUTCOMES[line.result ?? ""] ?? "hint"];
    case "frontier_tapped":
      return ["good", "Picked up unfinished work"];
    case "session_convergence":
      return ["plain", `End of turn ${line.turns}`];
    case "write_check":
      return line.outcome === "pass"
        ? ["plain", "The agent's memory passed a check"]
        : ["warn", `The agent's memory ${FINDINGS[line.check as Check["check"]] ?? "failed a check"}`];
    case "memory_change":
      return ["info", `Memory: ${line.action}`];
    default:
      return [line.level === "error" ? "bad" : "plain", String(line.output_summary ?? line.ev)];
  }
}

export function Mark({ line }: { line: Evidence }): JSX.Element {
  const [tone, text] = markOf(line);
  const badge = <Badge tone={tone}>{text}</Badge>;
  return line.memory ? <Link to={address("memories", String(line.memory))}>{badge}</Link> : badge;
}
