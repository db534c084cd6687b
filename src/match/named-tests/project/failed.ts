import { blamedStep } from "../../../read/blamed.ts";
import type { Step } from "../../../read/index.ts";
import type { Call, FailedCall } from "../../call.ts";
import type { Names } from "../../text.ts";
import { hasFallback, type NamedTest } from "../named-test.ts";
import { runsInProject } from "./places.ts";

export type FailedWithFacts = Call & FailedCall;

/** A test of the command that failed, if that ran in the project and had no fallback. */
export const ofCommand =
  (test: (call: FailedWithFacts, step: Step, names: Names) => Names | boolean | undefined): NamedTest["run"] =>
  ({ call, step: met, names }) => {
    if (!("failure" in call)) return false;
    const step = (met as Step | undefined) ?? blamedStep(call);
    // A launcher that ran nothing exits 0, and is blamed all the same.
    const isCleared = step?.verdict === "PASS" && step !== blamedStep(call);
    if (!step || isCleared || !runsInProject(step) || hasFallback(call, step)) return false;
    return test(call, step, names) ?? false;
  };
