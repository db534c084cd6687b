import { z } from "zod";
import { DETECTOR_VERSION } from "../read/index.ts";
import { readSample } from "../read/sample.ts";

/** One reusable difference between the call that failed and the one that worked. Each word is quoted as it was typed. */
export const changeSchema = z.lazy(() =>
  z.discriminatedUnion("kind", [
    /** Words in front of the command: a variable, a wrapper, or commands that set up the same shell. */
    z.object({ kind: z.literal("prefix"), text: z.string() }),
    z.object({
      kind: z.literal("drop"),
      text: z.string(),
      wrapper: z.boolean().optional(),
      loose: z.boolean().optional(),
    }),
    /** `loose` is set if the rest of the command had to be adapted as well. */
    z.object({ kind: z.literal("replace"), text: z.string(), instead: z.string(), loose: z.boolean().optional() }),
    z.object({ kind: z.literal("quote"), text: z.string(), instead: z.string() }),
    z.object({ kind: z.literal("flag"), text: z.string() }),
    z.object({ kind: z.literal("directory"), text: z.string() }),
    /** A separate command to run first. `atRoot` is set if it ran at the project's root and the failing one did not. */
    z.object({
      kind: z.literal("first"),
      text: z.string(),
      formats: z.boolean().optional(),
      atRoot: z.boolean().optional(),
    }),
    z.object({ kind: z.literal("edit"), text: z.string() }),
    /** What the call asks of the host. The text of a timeout is its seconds. */
    z.object({ kind: z.literal("option"), name: z.enum(["timeout", "unsandboxed"]), text: z.string() }),
    /** A shell command that does the job of a host's tool. */
    z.object({ kind: z.literal("shell"), text: z.string() }),
  ]),
);
export type Change = z.infer<typeof changeSchema>;

/** As much of a call as tells a lesson's error from its look-alikes. What is left out matches anything. */
export const conditionsSchema = z.lazy(() =>
  z.looseObject({
    program: z.string().optional(),
    /** Words that the command must hold. */
    words: z.array(z.string()).optional(),
    /** The packages and paths that it may be limited to. */
    targets: z.array(z.string()).optional(),
    /** The folder that a missing path must lie in. */
    folder: z.string().optional(),
    /** Set if the lesson answers the same message about any other name too. See `shapeOf`. */
    shape: z.string().optional(),
    /** Set if the lesson answers any failure whose message or output holds this text. */
    text: z.string().optional(),
  }),
);
export type Conditions = z.infer<typeof conditionsSchema>;

const when = () => ({
  fingerprint: z.string(),
  /** Set when the lesson answers every formatting failure of a tool. */
  family: z.string().optional(),
  detector: z.number(),
  when: conditionsSchema.optional(),
  /** The name of the built-in lesson whose own test decides which calls it answers. */
  builtIn: z.string().optional(),
  /** The name of a lint rule that is often broken. Such a lesson is for the digest, and answers no call. */
  convention: z.string().optional(),
});

const fix = () => ({
  /** Empty if the memory's text is all the advice. */
  changes: z.array(changeSchema),
  /** Set if its wall is the machine's rather than the project's, whichever journal holds it. */
  belongsTo: z.literal("machine").optional().catch(undefined),
});

/** The calls behind it. They keep it reviewable after the log has expired, and let a later detector name its error. */
const origin = () => ({
  message: z.string(),
  /** Set when the call that failed was not a shell command; `command` is then its path. */
  tool: z.string().optional(),
  command: z.string(),
  /** The program and subcommand, by which the advice calls the command. */
  head: z.string().optional(),
  dir: z.string(),
  excerpt: z.string(),
  fault: z.enum(["environment", "code"]).catch("code"),
  /** A person wrote it, and no calls stand behind it. */
  taught: z.boolean().optional(),
  /** How long the call took to fail. */
  ms: z.number().optional(),
  /** The command that worked, and a summary of its result. */
  worked: z.string().optional(),
  pass: z.string().optional(),
  patch: z.string().optional(),
  /** The failing invocation (see `invocationOf`), so that it can be noticed passing without the fix. */
  plain: z.string().optional(),
  session: z.string().optional(),
  calls: z.array(z.string()).optional(),
  /** The signals that fired, as sentences, and how much they weigh for it. */
  why: z.array(z.string()).optional(),
  weight: z.number().optional(),
});

/** What ties a memory to an error. `key` names this fix of this error across edits. Its reach and delivery are its memory's. */
export const lessonSchema = z.lazy(() => z.looseObject({ key: z.string(), ...when(), ...fix(), ...origin() }));
export type Lesson = z.infer<typeof lessonSchema>;

/** The error that a lesson answers, derived again from its own text if another detector named it. */
export function errorOf(lesson: Lesson): string {
  const stored = lesson.family ?? lesson.fingerprint;
  if (lesson.builtIn || lesson.convention) return stored;
  // A teammate's lesson may come without its text.
  if (lesson.detector === DETECTOR_VERSION || !lesson.excerpt) return stored;
  const failure = readSample({ tool: lesson.tool, command: lesson.command, output: lesson.excerpt });
  return (lesson.family ? failure?.family : failure?.fingerprint) ?? stored;
}

/** The names under which its error has been counted: today's, and the one that it was stored with. */
export const namesOf = (lesson: Lesson): string[] => [
  ...new Set([errorOf(lesson), lesson.family ?? lesson.fingerprint]),
];

/** A text as it is compared: whatever its case, spacing and line breaks. */
export const folded = (text: string): string => text.normalize("NFC").toLowerCase().replace(/\s+/g, " ");

/** A lesson with a text is also filed under this, followed by the text. */
export const SAYS = "says:";
export const textNameOf = ({ when }: Lesson): string | undefined => when?.text && SAYS + folded(when.text);
