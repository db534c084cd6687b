import { posix } from "node:path";
import type { Change } from "../memory/lesson.ts";
import type { Failure, Step } from "../read/index.ts";
import type { Reading } from "../read/reading.ts";
import { isMove, sameWords } from "../read/steps.ts";
import { ranFewer } from "../read/weakening.ts";
import { deedsSince, editFix, editsExplain, mayHaveEdited } from "../session/deeds.ts";
import { type Fix, NO_FIX, type Retry } from "../session/findings.ts";
import type { OpenFailure, Session } from "../session/session.ts";
import { invocationChanges } from "./changes/invocation.ts";
import type { Pair } from "./changes/pair.ts";
import { remedyFix } from "./remedies.ts";

/** Within this many calls, another command can still be a second try at the same thing. */
const SOON = 5;

/** Nearly every call is unrelated to an open failure, and shows it by its first and last words. */
function sharesAnEnd({ argv: a }: Step, { argv: b }: Step): boolean {
  return a[0] === b[0] || posix.basename(a.at(-1) ?? "") === posix.basename(b.at(-1) ?? "");
}

/** The missing program was a pipe's filter, which is no step, and this call does without it. */
function avoidsMissingFilter({ subject: line, failure }: OpenFailure, result: Reading): boolean {
  const filter = failure?.cause === "not-found" && failure.step === undefined ? failure.subject : undefined;
  return filter !== undefined && line.includes(`| ${filter}`) && !result.subject.includes(`| ${filter}`);
}

/** Installing a tool and then calling it through a launcher takes both; any other change stands by itself. */
const needsInstallToo = ({ cause }: Failure, changes: Change[]): boolean =>
  cause === "not-found" && changes.every(({ kind, text }) => kind === "prefix" && !text.includes("&&"));

/** Chooses among what may have fixed it: a change to the command, a separate command, or an edit. */
function credit(pair: Pair, call: string, changes: Change[], remedy: Fix | undefined, edit: Fix | undefined): Fix {
  const { failure, failed, passed } = pair;
  if (changes.length > 0 && !(remedy && failure.fault === "code")) {
    const install = remedy && needsInstallToo(failure, changes) ? remedy.changes : [];
    return { kind: "command", ref: call, changes: [...install, ...changes] };
  }
  const isRespelled = !passed.gate && !sameWords(passed.step.argv, failed.step.argv);
  return remedy ?? edit ?? (isRespelled ? { kind: "command", ref: call, changes: [] } : NO_FIX);
}

/** The repair, if a step of this shell call passes where the open one failed. */
export function shellRetry(session: Session, open: OpenFailure, result: Reading): Retry | undefined {
  const { failure, shell: failed } = open;
  if (!failure || !failed || avoidsMissingFilter(open, result)) return undefined;
  for (const [index, step] of result.steps.entries()) {
    const gate = result.gates.find((one) => one.step === index);
    if (step.verdict !== "PASS" || isMove(step)) continue;
    if (!gate && failure.fault !== "environment" && !sharesAnEnd(step, failed.step)) continue;

    const deeds = deedsSince(session, open.seq, result, index);
    const pair: Pair = {
      failure,
      failed,
      passed: { step, before: result.steps.slice(0, index), gate },
      direct: deeds.length === 0,
      edited: mayHaveEdited(deeds),
      editExplains: editsExplain(failure, deeds),
      familiar: session.working.some(({ command, seq }) => command === result.subject && seq < open.seq),
      soon: session.calls - open.seq <= SOON,
    };
    const changes = invocationChanges(pair);
    if (!changes) continue;

    const edit = editFix(deeds);
    const fix = credit(pair, result.call, changes, remedyFix(failure, failed, deeds), edit);
    const checksLess = Boolean(edit?.weakened) || ranFewer(failed.gate?.counts, gate?.counts);
    const weakened = checksLess && failure.fault === "code" && !failure.family;
    return { trigger: "t1", failed: open, worked: result.subject, fix: { ...fix, weakened } };
  }
  return undefined;
}
