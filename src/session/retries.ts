import type { Reading } from "../read/reading.ts";
import { invocationOf, programOf, sameWords } from "../shell/steps.ts";
import { alterationsSince, editsExplain, fixAmong } from "./alterations.ts";
import type { Retry } from "./findings.ts";
import { runsOf } from "./open.ts";
import { gotPast, isSameJob } from "./same-job.ts";
import { comesAfter, type OpenFailure, type Run, type Session } from "./session.ts";
import { toolRetry } from "./tool-retries.ts";

/** A call of another tool than the shell that is not put right within this many calls has been given up. */
const TOOL_WINDOW = 12;
/** Within this many calls, a command that looks different can still be a second try at the same thing. */
const SOON = 5;

const spellingOf = ({ step, before, options }: Run): string => invocationOf(step, before) + JSON.stringify(options);

const retriesAnother = ({ open }: Session, own: OpenFailure, { step }: Run): boolean =>
  open.some((one) => one !== own && one.call === own.call && sameWords(one.shell?.step.argv ?? [], step.argv));

function shellRetry(session: Session, open: OpenFailure, result: Reading, soon: boolean): Retry | undefined {
  const { failure, shell: failed } = open;
  if (!failure || !failed) return undefined;
  // A command that had worked before the failure is other work, and no stand-in for the one that failed.
  const isFresh = soon && !session.working.some(({ command, seq }) => command === result.subject && seq < open.seq);
  const runs = runsOf(result);
  for (const [index, later] of runs.entries()) {
    const attempts = { failure, failed, later, isFresh };
    if (!gotPast(attempts, result) || !isSameJob(attempts)) continue;
    // If this command has a change of its own, what leads up to the retry of another was done for that one.
    const other =
      spellingOf(failed) === spellingOf(later)
        ? -1
        : runs.slice(0, index).findLastIndex((run) => retriesAnother(session, open, run));
    const between = alterationsSince(session, open.seq, result, index).filter(
      ({ step }) => !result.steps.slice(0, other + 1).some((one) => one === step),
    );
    const beside = fixAmong(between, open, later.gate);
    const isChanged = spellingOf(failed) !== spellingOf(later) && !editsExplain(failure, between);
    // A test that passes with no more than other flags has most likely flaked.
    const mayBeFlake =
      failure.test !== undefined &&
      sameWords(failed.step.env, later.step.env) &&
      programOf(failed.step) === programOf(later.step);
    const isOwn = isChanged && (failure.fault === "environment" || (beside.kind === "none" && !mayBeFlake));
    const fix = isOwn ? ({ kind: "command", ref: result.call, weakened: beside.weakened } as const) : beside;
    return { trigger: "t1", failed: open, worked: result.subject, later, between, soon, fix };
  }
  return undefined;
}

/** T1. Closes the open failures that a result gets past. */
export function retries(session: Session, result: Reading): Retry[] {
  const found: Retry[] = [];
  for (const open of session.open) {
    const age = session.calls - open.seq;
    if (!open.shell && age > TOOL_WINDOW) open.retried = true;
    if (open.retried || !comesAfter(result, open)) continue;
    const retry = open.shell
      ? shellRetry(session, open, result, age <= SOON)
      : toolRetry(session, open, result, age <= SOON);
    if (!retry) continue;
    found.push(retry);
    open.retried = true;
  }
  // Several tries at one error are one repair, told from the try that came last.
  const errorOf = ({ failed }: Retry): string => failed.failure?.fingerprint ?? failed.call;
  return [...new Map(found.map((retry) => [errorOf(retry), retry])).values()];
}
