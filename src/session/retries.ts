import { posix } from "node:path";
import { covers, type Step } from "../read/index.ts";
import type { Reading } from "../read/reading.ts";
import { isMove, isWork, sameWords } from "../read/steps.ts";
import type { Fix, Retry } from "./findings.ts";
import { pathsAlike, searchesAlike } from "./likeness.ts";
import { comesAfter, LIMITS, momentOf, type OpenFailure, type Session } from "./session.ts";

/** A read, search or edit that is not put right within this many calls has been given up. */
const TOOL_WINDOW = 12;

function toolRetry(open: OpenFailure, result: Reading): Retry | undefined {
  const isRelated = (): boolean => {
    if (open.kind === "read") return open.subject === result.subject || pathsAlike(open.subject, result.subject);
    if (open.kind === "search") return searchesAlike(open.subject, result.subject);
    return open.subject.split(", ").some((file) => result.edit?.files.includes(file));
  };
  if (result.verdict !== "PASS" || !isRelated()) return undefined;
  const hasMoved = open.kind === "read" && open.subject !== result.subject;
  const changes: Fix["changes"] = hasMoved ? [{ kind: "replace", instead: open.subject, text: result.subject }] : [];
  const fix: Fix = { kind: open.kind === "edit" ? "edit" : "command", ref: result.call, changes };
  return { trigger: "t1", failed: open, worked: result.subject, fix };
}

/** The step to blame. A `cd` that fails is mended by running the next command elsewhere. */
function blamed({ steps, failure }: Reading): number {
  const at = failure?.step;
  if (at === undefined) return steps.some(isWork) ? steps.findLastIndex(isWork) : steps.length - 1;
  const isNext = (step: Step, index: number): boolean => index > at && !isMove(step);
  return steps[at] && isMove(steps[at]) ? steps.findIndex(isNext) : at;
}

/** A failed call as a later one will be compared with it. */
export function openFailure(session: Session, result: Reading): OpenFailure {
  const { kind, subject, failure, steps, gates } = result;
  const index = blamed(result);
  const step = steps[index];
  const shell = step && {
    step,
    before: steps.slice(0, index).slice(-12),
    gate: gates.find((gate) => gate.step === index),
    justWritten: session.lastEdited?.includes(posix.join(step.dir, step.argv[0] ?? "")) || undefined,
  };
  return { ...momentOf(session, result), kind, subject, failure, shell };
}

/** Whether a new failure makes an older one moot: the same try again, or the same gate now failing on other code. */
function replaces(fresh: OpenFailure, old: OpenFailure): boolean {
  if (!fresh.shell || !old.shell) return fresh.kind === old.kind && fresh.subject === old.subject;
  const [now, then] = [fresh.shell, old.shell];
  const isSameCommand = sameWords(now.step.argv, then.step.argv) && now.step.dir === then.step.dir;
  if (fresh.failure?.fingerprint === old.failure?.fingerprint) return isSameCommand;
  if (!isSameCommand && !(now.gate && then.gate && covers(now.gate, then.gate))) return false;
  // A formatting failure is kept until its gate passes, unless it has just been seen again.
  return old.failure?.family ? Boolean(fresh.failure?.family) : old.failure?.fault === "code";
}

function remember(session: Session, fresh: OpenFailure): void {
  session.open = [...session.open.filter((old) => !replaces(fresh, old)), fresh];
  if (session.open.length <= LIMITS.open) return;
  // Faults of the environment stay open for the whole session, so they are the last to make room.
  const lesser = session.open.findIndex(({ shell, failure }) => !shell || failure?.fault !== "environment");
  session.open.splice(lesser === session.open.length - 1 ? 0 : Math.max(lesser, 0), 1);
}

export type ShellRetry = (session: Session, open: OpenFailure, result: Reading) => Retry | undefined;

/** T1. Closes the open failures that a result fixes, and opens its own. */
export function retries(session: Session, result: Reading, shellRetry: ShellRetry): Retry[] {
  const found: Retry[] = [];
  session.open = session.open.filter((open) => {
    if (!open.shell && session.calls - open.seq > TOOL_WINDOW) return false;
    if (open.kind !== result.kind || !comesAfter(result, open)) return true;
    const retry = open.shell ? shellRetry(session, open, result) : toolRetry(open, result);
    if (retry) found.push(retry);
    return !retry;
  });
  if ((result.failure || result.missed) && result.kind !== "other") remember(session, openFailure(session, result));
  // Several tries at one error are one repair, told from the try that came last.
  const errorOf = ({ failed }: Retry): string => failed.failure?.fingerprint ?? failed.call;
  return [...new Map(found.map((retry) => [errorOf(retry), retry])).values()];
}
