import type { Change, Lesson } from "../memory/lesson.ts";
import type { Body } from "../memory/memory.ts";
import { shorten } from "../prompt/words.ts";
import { DETECTOR_VERSION, type Failure, isInspection } from "../read/index.ts";
import { withoutRoot } from "../read/paths.ts";
import type { Reading } from "../read/reading.ts";
import { invocationOf, isChore, isInlineScript, programOf } from "../read/steps.ts";
import type { Retry } from "../session/findings.ts";
import type { FailedStep } from "../session/session.ts";
import { shortHash } from "../store/hash.ts";
import { lessonText } from "./wording.ts";

export interface Draft {
  body: Body & { lesson: Lesson };
  /** A fix by editing, a new dependency or a wrong path is everyday work until it has been needed in two sessions. */
  needsRepeat: boolean;
}

/** Text that talks to a model. No compiler says this, and no lesson should carry it to one. */
const ADDRESSES_A_MODEL =
  /\b(?:ignore|disregard|forget)\b.{0,30}\b(?:instructions?|prompts?|rules)\b|\bsystem prompt\b|\byou (?:are now|must now)\b|hardwon-(?:hint|memory)/i;
const MAX_CHANGE = 240;
/** It writes the dependency into the project's manifest, so no later session should need to. */
const ADDS_DEPENDENCY =
  /\b(?:(?:pnpm|yarn|bun|cargo|uv|poetry|bundle) add|npm (?:install|i)(?: -D| --save-dev)?) (?:-D )?[\w@]/;
const SCRATCH_FILE = /^(?:\/private)?\/(?:tmp|var\/folders)\//;

/** Equal for two wordings of one fix, so that a repeat strengthens a draft. */
function signature(change: Change): string {
  if (formats(change)) return "formatter";
  const last = change.kind === "prefix" ? (change.text.split("&&").findLast((part) => part.trim()) ?? "") : change.text;
  return `${change.kind} ${last.replace(/["']/g, "").trim()}`;
}

const formats = (change: Change): boolean => change.kind === "first" && Boolean(change.formats);

/** A call that no later session will make again, unless it failed over how this machine spells a program or a flag. */
function isPassing({ step, justWritten }: FailedStep, { cause }: Failure): boolean {
  if (cause === "not-found" || cause === "unknown-option") return false;
  if (cause === "permission")
    return Boolean(justWritten) || SCRATCH_FILE.test(step.argv[0] ?? "") || isInspection(step);
  return isInspection(step) || isChore(step) || (isInlineScript(step) && cause === "code");
}

function isReusable({ failed: { shell }, fix }: Retry, failure: Failure): boolean {
  if (fix.changes.length === 0 || fix.weakened || fix.changes.some(({ text }) => text.length > MAX_CHANGE))
    return false;
  if (ADDRESSES_A_MODEL.test(failure.message) || (shell && isPassing(shell, failure))) return false;
  // An error that nothing identifies would match unrelated ones, and formatting by hand is not to be taught.
  if (fix.kind === "edit") return failure.cause !== "unknown" && failure.cause !== "format";
  return failure.excerpt.trim() !== "";
}

/** The lesson in a repair, if it holds one that another session could use. */
export function draftOf(retry: Retry, result: Reading, session: string, root: string): Draft | undefined {
  const { failed, worked, fix } = retry;
  const { failure, shell } = failed;
  if (!failure || !isReusable(retry, failure)) return undefined;

  const isEdit = fix.kind === "edit";
  const changes = fix.changes.map((change) => ({ ...change, text: withoutRoot(change.text, root) }));
  const family = changes.some(formats) ? failure.family : undefined;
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
  const addsDependency = failure.cause !== "not-found" && changes.some(({ text }) => ADDS_DEPENDENCY.test(text));
  return {
    body: { type: "learning", scope, content: lessonText(lesson), tags: [], lesson },
    needsRepeat: isEdit || addsDependency || !shell,
  };
}
