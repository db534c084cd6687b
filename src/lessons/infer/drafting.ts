import { posix } from "node:path";
import type { FailedCall } from "../../match/call.ts";
import { likenessOf } from "../../match/compose/after.ts";
import type { Change, Fix } from "../../match/compose/fix.ts";
import { formOf } from "../../match/compose/form.ts";
import { fixKindOf, isTheMachines } from "../../match/compose/origin.ts";
import { lessonText } from "../../match/compose/wording.ts";
import { listOf, oneOrMore } from "../../match/form.ts";
import type { LessonRecord } from "../../memory/lesson.ts";
import type { Body } from "../../memory/memory.ts";
import { shorten } from "../../prompt/words.ts";
import { shapeOf } from "../../read/errors/about.ts";
import { DETECTOR_VERSION } from "../../read/index.ts";
import type { Reading } from "../../read/reading.ts";
import { editsExplain } from "../../session/alterations.ts";
import type { Retry } from "../../session/findings.ts";
import { isRooted, withoutRoot } from "../../shell/paths.ts";
import { headOf, invocationOf, programOf } from "../../shell/steps.ts";
import { shortHash } from "../../store/hash.ts";
import { differencesOf } from "./differences.ts";
import { type DraftDecision, decide } from "./policy.ts";
import type { Repair } from "./repair.ts";
import { GUESSED } from "./signals.ts";

export interface Draft {
  verdict: DraftDecision["verdict"];
  body: Body & { lesson: LessonRecord };
  /** The call that failed, to tell whether another lesson answers it already. */
  call?: FailedCall | undefined;
}

/** A draft that was inferred from a retry, with what changed. */
interface Inferred extends Draft {
  call: FailedCall;
  changes: Change[];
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

/** A fix without the path of this checkout. A path that was absolute still leads to the same place from `dir`. */
function portable(text: string, root: string, dir: string): string {
  if (isRooted(dir) || !text.includes(root)) return withoutRoot(text, root);
  const up = posix.relative(`/${dir}`, "/");
  // A program may read a variable after it has changed its directory.
  const isVariable = /^(?:export )?\w+=[^']*$/.test(text);
  return withoutRoot(
    text.replaceAll(`${root}/`, () => (isVariable ? "$PWD/" : "") + (up && `${up}/`)),
    root,
  );
}

/** An open failure as the matcher takes it: the line up to the command that failed. */
function failedCallOf({ failed: { kind, tool, subject, dir, shell }, failure, result }: Repair): FailedCall {
  const steps = shell ? [...shell.before, shell.step] : [];
  const step = steps.length - 1;
  const gates = shell?.gate ? [{ ...shell.gate, counts: undefined, step, verdict: "FAIL" as const }] : [];
  const blamed = { ...failure, step, filter: undefined };
  return { kind, tool: tool ?? result.tool, subject, dir, options: shell?.options, steps, gates, failure: blamed };
}

function lessonOf(repair: Repair, { fix, fired, weight }: DraftDecision, session: string, root: string) {
  const { failure, failed, worked, between, result } = repair;
  const { shell } = failed;
  const changes = joined(fix.map(({ change }) => change)).map((change) => ({
    ...change,
    text: portable(change.text, root, shell && change.kind !== "first" ? shell.step.dir : "."),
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
  const likeness = shell ? likenessOf(failure, shell.step, shell.gate?.targets ?? [], changes) : {};
  const [program, error] = [listOf(likeness.program)[0], family ?? failure.fingerprint];
  const key = shortHash(family ?? folder ?? shape ?? failure.fingerprint, ...changes.map(signature), program ?? "");
  const origin = {
    message: failure.message,
    tool: shell ? undefined : failed.kind === "other" ? failed.tool : failed.kind,
    command: withoutRoot(shell?.step.text ?? failed.subject, root),
    head: shell && withoutRoot(headOf(shell.step), root),
    dir: shell?.step.dir ?? ".",
    excerpt: failure.excerpt,
    fault: failure.fault,
    ms: failed.ms,
    formatting: family ? true : undefined,
    worked: shorten(withoutRoot(worked, root), 600),
  };
  const isFromHere =
    origin.dir !== "." && fix.some(({ change }) => change.kind !== "first" && change.text.includes(`${root}/`));
  const made: Fix = { ...origin, changes };
  const after = {
    error: oneOrMore([error, shape ?? []].flat()),
    ...likeness,
    path: folder && `${folder}*`,
    dir: isFromHere ? origin.dir : undefined,
  };
  const lesson: LessonRecord = {
    ...formOf(made, after, { why: oneOrMore(fired.map(({ says }) => says)), from: failed.call }),
    by: "draft",
    key,
    error,
    detector: DETECTOR_VERSION,
    ...origin,
    belongsTo: isTheMachines(made) ? "machine" : undefined,
    fix: fixKindOf(changes),
    pass: result.failure || repair.elsewhere ? undefined : result.summary,
    patch: isEdit
      ? shorten(between.flatMap(({ edit }) => edit?.patch || []).join("\n"), MAX_PATCH) || undefined
      : undefined,
    plain: shell && !isEdit ? invocationOf(shell.step, shell.before) : undefined,
    session,
    calls: [...new Set([failed.call, fix.at(-1)?.call ?? result.call, result.call])],
    weight,
  };
  return { lesson, content: lessonText(made, program), changes };
}

/** What a retry teaches, and whether to draft, hold or drop that. Undefined if nothing at all was different. */
export function draftOf(retry: Retry, result: Reading, session: string, root: string): Inferred | undefined {
  const { failure, shell } = retry.failed;
  const differences = failure ? differencesOf(retry) : [];
  if (!failure || differences.length === 0) return undefined;
  const repair = { ...retry, failure, result, differences, editsExplain: editsExplain(failure, retry.between) };
  const decision = decide(repair);
  const { lesson, content, changes } = lessonOf(repair, decision, session, root);
  const scope =
    shorten(shell ? (shell.gate?.kind ?? programOf(shell.step)) : retry.later ? "tools" : "paths", 40) || "shell";
  const body = { type: "learning" as const, scope, content, tags: [], lesson };
  return { verdict: decision.verdict, body, call: failedCallOf(repair), changes };
}
