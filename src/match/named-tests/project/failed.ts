import { blamedStep } from "../../../read/blamed.ts";
import type { Step } from "../../../read/index.ts";
import type { Call, FailedCall } from "../../call.ts";
import type { Names } from "../../text.ts";
import type { NamedTest } from "../named-test.ts";
import { runsInProject } from "./places.ts";

export type Failed = Call & FailedCall;

/** With `|| other`, the agent has planned for the failure. */
export function hasFallback({ subject }: FailedCall, { text, handled }: Step): boolean {
  const at = subject.indexOf(text);
  // `|| true` is no alternative, but also shows that the failure was expected.
  const isIgnored = at >= 0 && /^(?:\s*\d?>&?\s*[^\s|;]+)*\s*\|\|(?!\s*exit\b)/.test(subject.slice(at + text.length));
  return isIgnored || (handled === true && !/\|\|\s*(?:exit\b|\{)/.test(subject));
}

/** A test of the command that failed, if that ran in the project and had no fallback. */
export const ofCommand =
  (test: (call: Failed, step: Step, names: Names) => Names | boolean | undefined): NamedTest["run"] =>
  ({ call, step: met, names }) => {
    if (!("failure" in call)) return false;
    const step = (met as Step | undefined) ?? blamedStep(call);
    // A launcher that ran nothing exits 0, and is blamed all the same.
    const isCleared = step?.verdict === "PASS" && step !== blamedStep(call);
    if (!step || isCleared || !runsInProject(step) || hasFallback(call, step)) return false;
    return test(call, step, names) ?? false;
  };
