import { mentions } from "../read/errors/about.ts";
import type { Reading } from "../read/reading.ts";
import { isChore, isInlineScript, isWork, programOf } from "../shell/steps.ts";
import type { Retry } from "./findings.ts";
import { pathsAlike, searchesAlike } from "./likeness.ts";
import { runsOf } from "./open.ts";
import type { OpenFailure, Run, Session } from "./session.ts";

/** The host does not have what was asked for, as opposed to a tool that tried and failed. */
const LACKS = /\b(?:unknown|no such|not (?:found|available|installed|enabled))\b|^no \w+ (?:is )?(?:called|named)/i;

function isSameTool(open: OpenFailure, result: Reading): boolean {
  if (open.kind !== result.kind || result.verdict !== "PASS") return false;
  if (open.kind === "read") return open.subject === result.subject || pathsAlike(open.subject, result.subject);
  if (open.kind === "search") return searchesAlike(open.subject, result.subject);
  return open.subject.split(", ").some((file) => result.edit?.files.includes(file));
}

/** The first real work in the shell after the host lacked something. Checking and staging only lead up to it. */
function standInFor({ kind, failure, seq }: OpenFailure, session: Session, result: Reading): Run | undefined {
  if (kind !== "other" || !failure || !LACKS.test(failure.message)) return undefined;
  if (session.alterations.some((one) => one.seq > seq && one.edit?.patch)) return undefined;
  const works = runsOf(result).filter(({ step, gate }) => {
    const isStaging = programOf(step) === "git" && step.argv.includes("add");
    return step.verdict === "PASS" && !gate && isWork(step) && !isChore(step) && !isInlineScript(step) && !isStaging;
  });
  return works.find(({ step }) => step.argv.slice(0, 4).some((word) => mentions(failure.message, word))) ?? works[0];
}

/** The retry of a call that was no shell command: by the same tool, or by a command that does its job. */
export function toolRetry(session: Session, open: OpenFailure, result: Reading, soon: boolean): Retry | undefined {
  const later = standInFor(open, session, result);
  if (!later && !isSameTool(open, result)) return undefined;
  const fix = { kind: open.kind === "edit" ? "edit" : "command", ref: result.call } as const;
  return { trigger: "t1", failed: open, worked: result.subject, later, between: [], soon, fix };
}
