import { z } from "zod";
import { DETECTOR_VERSION } from "../read/index.ts";
import { readSample } from "../read/sample.ts";

/** One reusable difference between the call that failed and the one that worked. */
export const changeSchema = z.discriminatedUnion("kind", [
  /** Words in front of the command: a variable, a wrapper, or commands that set up the same shell. */
  z.object({ kind: z.literal("prefix"), text: z.string() }),
  z.object({ kind: z.literal("drop"), text: z.string(), wrapper: z.boolean().optional() }),
  z.object({ kind: z.literal("replace"), text: z.string(), instead: z.string() }),
  z.object({ kind: z.literal("flag"), text: z.string() }),
  z.object({ kind: z.literal("directory"), text: z.string() }),
  /** A separate command to run first. */
  z.object({ kind: z.literal("first"), text: z.string(), formats: z.boolean().optional() }),
  z.object({ kind: z.literal("edit"), text: z.string() }),
]);
export type Change = z.infer<typeof changeSchema>;

/** What ties a memory to an error, and the evidence for it. It stays reviewable after the log has expired. */
export const lessonSchema = z.looseObject({
  /** Names this fix of this error, across edits of the wording. */
  key: z.string(),
  fingerprint: z.string(),
  /** Set when the lesson answers every formatting failure of a tool. */
  family: z.string().optional(),
  detector: z.number(),
  message: z.string(),
  /** Set when the call that failed was not a shell command; `command` is then its path. */
  tool: z.string().optional(),
  command: z.string(),
  dir: z.string(),
  excerpt: z.string(),
  changes: z.array(changeSchema),
  /** The command that passed, and a summary of its result. */
  worked: z.string().optional(),
  pass: z.string().optional(),
  patch: z.string().optional(),
  /** Names the failing command without the fix, so that it can be noticed passing again. */
  plain: z.string().optional(),
  fault: z.enum(["environment", "code"]).catch("code"),
  session: z.string().optional(),
  calls: z.array(z.string()).optional(),
});
export type Lesson = z.infer<typeof lessonSchema>;

/** The error that a lesson answers, derived again from its own text if another detector named it. */
export function errorOf(lesson: Lesson): string {
  const stored = lesson.family ?? lesson.fingerprint;
  // A teammate's lesson may come without its text.
  if (lesson.detector === DETECTOR_VERSION || !lesson.excerpt) return stored;
  const failure = readSample({ tool: lesson.tool, command: lesson.command, output: lesson.excerpt });
  return (lesson.family ? failure?.family : failure?.fingerprint) ?? stored;
}
