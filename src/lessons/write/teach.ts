import { leastSample, samplesOf } from "../../errors/classes.ts";
import { findError, type TrackedError, trackErrors } from "../../errors/tracker.ts";
import { formOf, replacementForm } from "../../match/compose/form.ts";
import { listOf } from "../../match/form.ts";
import { folded, literal } from "../../match/text.ts";
import { type LessonRecord, writtenRecord } from "../../memory/lesson.ts";
import type { Body } from "../../memory/memory.ts";
import { code, oneLine, quoted, shorten } from "../../prompt/words.ts";
import { clean, DETECTOR_VERSION, readShell } from "../../read/index.ts";
import { readSample } from "../../read/sample.ts";
import { redact } from "../../redact/secrets.ts";
import { isRooted, withoutRoot } from "../../shell/paths.ts";
import { isWork } from "../../shell/steps.ts";
import type { Evidence } from "../../store/evidence.ts";
import { shortHash } from "../../store/hash.ts";
import { Refusal } from "../../store/refusal.ts";
import type { LessonStore } from "../store.ts";

export type Taught = Body & { lesson: LessonRecord };

const TEXT = { least: 6, most: 300, telling: 4 };
/** Words that nearly any failure has. */
const GENERIC =
  /\b(?:err(?:ors?)?|fail(?:s|ed|ure)?|warn(?:ing)?|exception|fatal|exit(?:ed)?|code|status|command|with|the)\b/g;
export const FINGERPRINT_LENGTH = 12;

export const mayBeFingerprint = (name: string): boolean => /^[0-9a-f]{4,}$/.test(name);

/** The error that a name stands for. Undefined if the name is a piece of text. */
function errorNamed(store: LessonStore, name: string): TrackedError | undefined {
  if (!mayBeFingerprint(name)) return undefined;
  const tracked = trackErrors(store, store.project.root);
  const isKnown = tracked.errors.some(({ fingerprint, aliases }) =>
    [fingerprint, ...aliases].some((one) => one.startsWith(name)),
  );
  return isKnown || name.length === FINGERPRINT_LENGTH ? findError(tracked, name) : undefined;
}

/** The one command of a recorded line that failed. */
export function failingCommand({ cmd = "", excerpt }: Evidence): string {
  const { steps, failure } = readShell({ command: String(cmd), output: String(excerpt), exit: 1, cwd: "/project" });
  return (steps[failure?.step ?? -1] ?? steps.findLast(isWork))?.text ?? "";
}

/** A call that had the error, from which a later detector can name it again. */
function sampleOf({ evidenceIndex }: LessonStore, fingerprint: string): Partial<LessonRecord> {
  const [line] = samplesOf(evidenceIndex, fingerprint);
  const least = line && leastSample(line, fingerprint);
  if (!least) return {};
  const output = String(line.excerpt);
  const command = least.tool ? least.command : failingCommand(line);
  // A lint rule's class is no one failure's fingerprint, so no excerpt stands for it.
  const excerpt = [output, least.output].find(
    (one) => readSample({ tool: least.tool, command, output: one })?.fingerprint === fingerprint,
  );
  return {
    tool: least.tool,
    command,
    excerpt: excerpt ?? "",
    dir: String(line.dir ?? "."),
    ms: Number(line.ms) || undefined,
  };
}

/** Whether a text tells one error from another. */
export function isTelling(text: string): boolean {
  const telling =
    folded(text)
      .replace(GENERIC, "")
      .match(/[\p{L}\p{N}]/gu) ?? [];
  return text.length >= TEXT.least && telling.length >= TEXT.telling;
}

function textOf(given: string, root: string): string {
  const text = oneLine(withoutRoot(redact(clean(given)), root));
  if (!isTelling(text)) {
    const problem = `${quoted(text)} is too short to tell one error from another, and would match nearly any failure.`;
    throw new Refusal("invalid", `${problem} Give more of the error's text.`);
  }
  if (text.length > TEXT.most)
    throw new Refusal("invalid", `The error's text is over ${TEXT.most} characters. Give the part that never changes.`);
  return text;
}

/** A lesson that answers an error, named by its fingerprint or by a piece of its text, with someone's own advice. */
export function adviceLesson(store: LessonStore, advice: string, error: string): Taught {
  if (!advice.trim()) throw new Refusal("invalid", "The advice is empty.");
  const known = errorNamed(store, error.trim());
  const message = known?.message ?? textOf(error, store.project.root);
  const fingerprint = known?.fingerprint ?? shortHash("text", folded(message)).slice(0, FINGERPRINT_LENGTH);
  const key = shortHash("taught", fingerprint, advice);
  const origin = { ...writtenRecord({}, key), ...(known && sampleOf(store, fingerprint)), error: fingerprint, message };
  const { form } = formOf(
    { ...origin, changes: [] },
    known ? { error: fingerprint } : { output: literal(message) },
    {},
    true,
  );
  const lesson = { ...origin, form, detector: known && DETECTOR_VERSION };
  // The digest gives a lesson away from its error, so the wording must name that too.
  const content = `When a call fails with ${quoted(shorten(message, 120))}: ${advice.trim()}`;
  return { type: "learning", scope: "errors", content, tags: [], lesson };
}

export function oneCommand(given: string, name: string): string {
  const words = given.trim();
  const { steps, filters } = readShell({ command: words, output: "", exit: null, cwd: "/" });
  if (steps.length === 1 && filters.length === 0 && steps[0]?.text === words && steps[0].argv.length > 0) return words;
  throw new Refusal(
    "invalid",
    `${name} must be the start of one command, such as "npm install", with no pipe, list or redirection.`,
  );
}

/** A lesson that puts some words in the place of a command's first ones, whether or not that command fails. */
export function replacementLesson(replace: string, by: string, folder?: string): Taught {
  const [instead, text] = [oneCommand(replace, "The words to replace"), oneCommand(by, "The replacement")];
  if (oneLine(instead) === oneLine(text))
    throw new Refusal("invalid", "The replacement is the same as the words to replace.");
  if (folder && isRooted(folder)) throw new Refusal("invalid", "Give the folder from the project's root.");
  const dir = folder && `${folder.replace(/\/?(?:\*\*)?$/, "")}/**`;
  const form = replacementForm(instead, text);
  const fingerprint = shortHash("replace", oneLine(instead), ...listOf(dir)).slice(0, FINGERPRINT_LENGTH);
  const key = shortHash("taught", fingerprint, text);
  const lesson = {
    ...writtenRecord(dir ? { ...form, before: { ...form.before, dir }, examples: undefined } : form, key),
    error: fingerprint,
    command: instead,
  };
  return {
    type: "learning",
    scope: "shell",
    content: `Use ${code(text)} instead of ${code(instead)}.`,
    tags: [],
    lesson,
  };
}
