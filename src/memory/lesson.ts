import { z } from "zod";
import { FIX_KINDS } from "../match/compose/origin.ts";
import { risksOf } from "../match/compose/risk.ts";
import { type Delivery, type Form, isForm, type Lesson, listOf } from "../match/form.ts";
import { lackFor } from "../match/problems.ts";

const text = () => z.string().optional();

/** What ties a lesson to the counts of its error, and the calls behind it, which keep it reviewable after the log has expired. */
const origin = () => ({
  /** Names this fix of this error, across edits. */
  key: z.string(),
  /** The name that its error's strikes are counted under, as `detector` gave it, and the one that an earlier detector gave. */
  error: text(),
  detector: z.number().optional(),
  formerly: text(),
  /** The name of a lint rule that is often broken. Such a lesson is for the digest, and answers no call. */
  convention: text(),
  /** Set if its wall is the machine's rather than the project's, whichever journal holds it. */
  belongsTo: z.literal("machine").optional().catch(undefined),
  fix: z.enum(FIX_KINDS).optional().catch(undefined),
  // See `Failed`.
  message: z.string().default(""),
  tool: text(),
  command: z.string().default(""),
  head: text(),
  dir: z.string().default("."),
  excerpt: z.string().default(""),
  fault: z.enum(["environment", "code"]).catch("code"),
  ms: z.number().optional(),
  formatting: z.boolean().optional(),
  /** The command that worked, a summary of its result, and what was edited. */
  worked: text(),
  pass: text(),
  patch: text(),
  /** The failing invocation (see `invocationOf`), so that it can be noticed passing without the fix. */
  plain: text(),
  /** Of a global lesson: the id of the project that it came from, which holds its session. */
  project: text(),
  session: text(),
  calls: z.array(z.string()).optional(),
  /** How much the signals weigh for it. */
  weight: z.number().optional(),
});

export const recordSchema = z.lazy(() =>
  z.object({
    form: z.custom<Form>(isForm, "it is not a lesson's form"),
    by: z.enum(["draft", "model", "pack", "person"]).catch("draft"),
    /** Why it has no `becomes`, where a person might expect one. */
    hintOnly: text(),
    /** The source of each facet that its `if` names. */
    facets: z.array(z.object({ name: z.string(), source: z.string(), hash: z.string() })).optional(),
    ...origin(),
    /** The origins of the lessons that were merged into this one. */
    merged: z.array(z.object(origin())).optional(),
  }),
);

/** A lesson as a memory holds it. Only `form` and `facets` decide what it does; the rest is for counts and for review. */
export type LessonRecord = z.infer<typeof recordSchema>;

interface Holder {
  content: string;
  lesson?: LessonRecord | undefined;
}

/** The record of a lesson that no call stands behind. */
export const writtenRecord = (form: Form, key: string): LessonRecord => ({
  form,
  by: "person",
  key,
  message: "",
  command: "",
  dir: ".",
  excerpt: "",
  fault: "environment",
});

export const lessonOf = ({ id, content, lesson }: { id: string; content: string; lesson: LessonRecord }): Lesson => ({
  ...lesson.form,
  id: lesson.form.id ?? id,
  say: content,
});

/** The names under which its errors have been counted. */
export function namesOf(lesson: LessonRecord): string[] {
  const own = [lesson, ...(lesson.merged ?? [])].flatMap(({ error, formerly }) => [error ?? [], formerly ?? []].flat());
  return own.length > 0 ? [...new Set(own)] : listOf(lesson.form.after).flatMap(({ error }) => listOf(error));
}

export const keysOf = ({ key, merged = [] }: LessonRecord): string[] => [key, ...merged.map((one) => one.key)];

/** What `purge` and redaction leave in the place of a secret. */
const ERASED = /\*{4}|\[REDACTED/;

/** Why a memory's lesson cannot act before a command in some way, if it cannot. */
export function obstacleTo(how: Delivery, { content, lesson }: Holder): string | undefined {
  if (how === "hint") return undefined;
  if (!lesson || lesson.convention) return "it is no lesson";
  const { before, becomes, if: needs } = lesson.form;
  const lack = lackFor(how, lesson.form);
  if (lack) return (how === "rewrite" && lesson.hintOnly) || `it has no ${lack}`;
  // What a person wrote was judged when they wrote it.
  const [risk] = how === "rewrite" && /^(?:draft|model)$/.test(lesson.by) ? risksOf({ content, lesson }) : [];
  if (risk) return `its fix ${risk}`;
  const isErased =
    ERASED.test(JSON.stringify([before, becomes, needs])) || (how === "rewrite" && content.includes("****"));
  return isErased ? "a secret has been erased from it" : undefined;
}

/** How its hint opens. */
export const leadOf = ({ form, by }: LessonRecord): "fixed" | "known" | "command" | "edit" =>
  [form.before, ...listOf(form.after)].some((one) => one?.edit)
    ? "edit"
    : !form.after
      ? "command"
      : by === "draft"
        ? "fixed"
        : "known";
