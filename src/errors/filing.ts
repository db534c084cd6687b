import { familyOfRule } from "../read/errors/fingerprint.ts";
import { DETECTOR_VERSION, type Failure } from "../read/index.ts";
import { readSample } from "../read/sample.ts";
import type { Filing } from "../store/evidence-index.ts";

/** A lint rule is one class, in whatever file it is broken. */
export const classOf = ({ rule, fingerprint }: Failure): string => rule?.family ?? fingerprint;

/** Files each failure of the evidence under today's name for it, so that a class goes on when the detector changes. */
export const FILING: Filing = {
  version: DETECTOR_VERSION,
  classOf({ fingerprint, rule, detector, cmd, tool, component, input = "", excerpt }) {
    if (Number(detector) >= DETECTOR_VERSION) return rule ? familyOfRule(rule) : fingerprint;
    if (!excerpt) return undefined;
    const failure = readSample({ tool: cmd ? undefined : (component ?? tool), command: cmd ?? input, output: excerpt });
    // A line has the host's name for a tool, not its kind, and only an error with a subject does without that.
    return failure && (cmd || failure.subject) ? classOf(failure) : fingerprint;
  },
};
