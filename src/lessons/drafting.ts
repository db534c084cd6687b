import type { Change, Lesson } from "../memory/lesson.ts";
import type { Body } from "../memory/memory.ts";
import { shorten } from "../prompt/words.ts";
import { shapeOf } from "../read/errors/about.ts";
import { DETECTOR_VERSION } from "../read/index.ts";
import type { Reading } from "../read/reading.ts";
import { editsExplain } from "../session/alterations.ts";
import type { Retry } from "../session/findings.ts";
import { withoutRoot } from "../shell/paths.ts";
import { headOf, invocationOf, programOf } from "../shell/steps.ts";
import { shortHash } from "../store/hash.ts";
import { differencesOf } from "./infer/differences.ts";
import { type Decision, decide } from "./infer/policy.ts";
import type { Repair } from "./infer/repair.ts";
import { GUESSED } from "./infer/signals.ts";
import { type Attempt, attemptOf, conditionsOf } from "./match.ts";
import { lessonText } from "./wording.ts";

export interface Draft {
  verdict: Decision["verdict"];
  body: Body & { lesson: Lesson };
  /** It is held only because its error may have been one call's slip, so that error in a second session releases it. */
  mayBeSlip?: boolean | undefined;
  /** The call that failed, to tell whether another lesson answers it already. */
  attempt?: Attempt | undefined;
}

const MAX_PATCH = 800;

const formats = (change: Change): boolean => change.kind === "first" && Boolean(change.formats);

/** Equal for two wordings of one fix, so that a repeat strengthens a draft. */
function signature(change: Change): string {
  if (formats(change)) return "formatter";
  if (change.kind === "quote") return "quote";
  if (change.kind === "option") return change.name;
  const last = change.kind === "prefix" ? (change.text.split("&&").findLast((part) => part.trim()) ?? "") : change.text;
  return `${change.kind} ${last.replace(/["']/g, "").trim()}`;
}

/** Several things to put in front are one prefix, several flags one flag, and several commands one line. */
function joined(changes: Change[]): Change[] {
  const all: Change[] = [];
  for (const change of new Map(changes.map((one) => [one.text, one])).values()) {
    const last = all.at(-1);
    const glue = { prefix: " ", flag: " ", first: " && " }[change.kind as string];
    if (glue && last?.kind === change.kind) last.text += glue + change.text;
    else all.push({ ...change });
  }
  return all;
}

function lessonOf(repair: Repair, { fix, fired, weight }: Decision, session: string, root: string): Lesson {
  const { failure, failed, worked, between, result } = repair;
  const { shell } = failed;
  const changes = joined(fix.map(({ change }) => change)).map((change) => ({
    ...change,
    text: withoutRoot(change.text, root),
  }));
  const family = changes.some(formats) ? failure.family : undefined;
  const isEdit = changes.some(({ kind }) => kind === "edit");
  const isGuess =
    fired.includes(GUESSED) &&
    Boolean(shell) &&
    fix.every(({ removed, added }) => removed.length > 0 && added.length > 0);
  // Such a fix holds for whichever name the error is about.
  const isGeneral =
    isGuess ||
    fix.some(
      ({ part }) =>
        part === "quoting" || (failure.cause === "missing-module" && /^(?:wrapper|program|setup)$/.test(part)),
    );
  const folder = changes.flatMap((change) =>
    !shell && change.kind === "replace" && change.instead.endsWith("/") ? change.instead : [],
  )[0];
  const shape = (isGeneral && failure.cause !== "missing-file") || folder ? shapeOf(failure) : undefined;
  const when = { ...conditionsOf(failure, shell && attemptOf(failed), changes), folder, shape };
  return {
    key: shortHash(family ?? folder ?? shape ?? failure.fingerprint, ...changes.map(signature), when.program ?? ""),
    fingerprint: failure.fingerprint,
    family,
    detector: DETECTOR_VERSION,
    when,
    changes,
    message: failure.message,
    tool: shell ? undefined : failed.kind === "other" ? failed.tool : failed.kind,
    command: withoutRoot(shell?.step.text ?? failed.subject, root),
    head: shell && withoutRoot(headOf(shell.step), root),
    dir: shell?.step.dir ?? ".",
    excerpt: failure.excerpt,
    fault: failure.fault,
    ms: failed.ms,
    worked: shorten(withoutRoot(worked, root), 600),
    pass: result.failure || repair.elsewhere ? undefined : result.summary,
    patch: isEdit
      ? shorten(between.flatMap(({ edit }) => edit?.patch || []).join("\n"), MAX_PATCH) || undefined
      : undefined,
    plain: shell && !isEdit ? invocationOf(shell.step, shell.before) : undefined,
    session,
    calls: [...new Set([failed.call, fix.at(-1)?.call ?? result.call, result.call])],
    why: fired.map(({ says }) => says),
    weight,
  };
}

/** What a retry teaches, and whether to draft, hold or drop that. Undefined if nothing at all was different. */
export function draftOf(retry: Retry, result: Reading, session: string, root: string): Draft | undefined {
  const { failure, shell } = retry.failed;
  const differences = failure ? differencesOf(retry) : [];
  if (!failure || differences.length === 0) return undefined;
  const repair = { ...retry, failure, result, differences, editsExplain: editsExplain(failure, retry.between) };
  const decision = decide(repair);
  const lesson = lessonOf(repair, decision, session, root);
  const scope =
    shorten(shell ? (shell.gate?.kind ?? programOf(shell.step)) : retry.later ? "tools" : "paths", 40) || "shell";
  const body = { type: "learning" as const, scope, content: lessonText(lesson), tags: [], lesson };
  return {
    verdict: decision.verdict,
    body,
    mayBeSlip:
      decision.fired.every((one) => one === GUESSED || one.effect !== "against") && decision.fired.includes(GUESSED),
    attempt: attemptOf(retry.failed),
  };
}
