import { shorten } from "../context/words.ts";
import { DETECTOR_VERSION, isInspection } from "../detect/index.ts";
import type { Change, Lesson } from "../memory/lesson.ts";
import { lessonText } from "../memory/lesson-text.ts";
import type { Body } from "../memory/memory.ts";
import { shortHash } from "../store/hash.ts";
import type { Retry } from "../triggers/findings.ts";
import { withoutRoot } from "../triggers/paths.ts";
import type { Reading } from "../triggers/reading.ts";
import { invocationOf, programOf } from "../triggers/steps.ts";

export interface Draft {
  body: Body & { lesson: Lesson };
  /** A fix by editing, or a wrong path, is everyday work until it has been needed in two sessions. */
  needsRepeat: boolean;
}

/** Text that talks to a model. No compiler says this, and no lesson should carry it to one. */
const ADDRESSES_A_MODEL =
  /\b(?:ignore|disregard|forget)\b.{0,30}\b(?:instructions?|prompts?|rules)\b|\bsystem prompt\b|\byou (?:are now|must now)\b|hardwon-(?:hint|memory)/i;
const MAX_CHANGE = 240;

/** Equal for two wordings of one fix, so that a repeat strengthens a draft. */
function signature(change: Change): string {
  if (change.kind === "first" && change.formats) return "formatter";
  const last = change.kind === "prefix" ? (change.text.split("&&").findLast((part) => part.trim()) ?? "") : change.text;
  return `${change.kind} ${last.replace(/["']/g, "").trim()}`;
}

/** The lesson in a repair, if it holds one that another session could use. */
export function draftOf(
  { failed, worked, fix }: Retry,
  result: Reading,
  session: string,
  root: string,
): Draft | undefined {
  const { failure, shell } = failed;
  if (!failure || fix.changes.length === 0 || fix.weakened || ADDRESSES_A_MODEL.test(failure.message)) return undefined;
  const isEdit = fix.kind === "edit";
  const formats = fix.changes.some((change) => change.kind === "first" && change.formats);
  // An error that nothing identifies would match unrelated ones; and looking around is not worth a lesson.
  if (failure.cause === "unknown" && (isEdit || failure.excerpt.trim() === "")) return undefined;
  if (shell && isInspection(shell.step) && !["not-found", "unknown-option"].includes(failure.cause)) return undefined;
  if ((isEdit && failure.cause === "format") || fix.changes.some(({ text }) => text.length > MAX_CHANGE))
    return undefined;

  const changes = fix.changes.map((change) => ({ ...change, text: withoutRoot(change.text, root) }));
  const family = formats ? failure.family : undefined;
  const lesson: Lesson = {
    key: shortHash(family ?? failure.fingerprint, ...changes.map(signature)),
    fingerprint: failure.fingerprint,
    family,
    detector: DETECTOR_VERSION,
    message: failure.message,
    tool: shell ? undefined : failed.kind,
    command: withoutRoot(shell?.step.text ?? failed.subject, root),
    dir: shell?.step.dir ?? ".",
    excerpt: failure.excerpt,
    changes,
    worked: shorten(withoutRoot(worked, root), 600),
    pass: result.failure ? undefined : result.summary,
    patch: fix.patch,
    plain: shell && !isEdit ? invocationOf(shell.step, shell.before) : undefined,
    fault: failure.fault,
    session,
    calls: [...new Set([failed.call, fix.ref ?? result.call, result.call])],
  };
  const scope = shorten(shell ? (shell.gate?.kind ?? programOf(shell.step)) : "paths", 40) || "shell";
  return {
    body: { type: "learning", scope, content: lessonText(lesson), tags: [], lesson },
    needsRepeat: isEdit || !shell,
  };
}
