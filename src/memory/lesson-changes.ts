import { withTrueExamples } from "../match/examples.ts";
import { type After, type Form, listOf, oneOrMore } from "../match/form.ts";
import { asHint, namesItsRewrite, REWORDED } from "../match/reworded.ts";
import { baseName } from "../shell/paths.ts";
import { Refusal } from "../store/refusal.ts";
import type { LessonRecord } from "./lesson.ts";
import type { Memory } from "./memory.ts";

/* What becomes of a lesson's form when its memory is reworded, narrowed, merged or made global. */

const withForm = (lesson: LessonRecord, form: Form): LessonRecord => ({ ...lesson, form: withTrueExamples(form) });

/** New words that no longer name what a rewrite adds are other advice, and the rewrite is not theirs. */
export function reworded(lesson: LessonRecord, content: string): LessonRecord {
  return namesItsRewrite(content, lesson.form) ? lesson : { ...lesson, form: asHint(lesson.form), hintOnly: REWORDED };
}

/** Adds conditions to `before` and to each `after`. One that is given as `undefined` is taken away. */
export function narrowed(lesson: LessonRecord, conditions: Pick<After, "program" | "words">): LessonRecord {
  const { after, before } = lesson.form;
  return withForm(lesson, {
    ...lesson.form,
    after: oneOrMore(listOf(after).map((one) => ({ ...one, ...conditions }))),
    before: before && { ...before, ...conditions },
  });
}

/** One lesson that answers the failures of all. What it does before a command is the first one's. */
export function mergedLesson(memories: Memory[], content: string): LessonRecord | undefined {
  const [first, ...others] = new Map(memories.flatMap(({ lesson }) => (lesson ? [[lesson.key, lesson]] : []))).values();
  if (!first) return undefined;
  const all = [first, ...others];
  const differ = others.some(({ form }) => JSON.stringify(form.if) !== JSON.stringify(first.form.if));
  // The facts of a draft are those that its error shows, so its hint is the same without them.
  const isLossy = differ && all.some(({ by, form }) => by === "person" && form.if);
  if (isLossy || (others.length > 0 && all.some(({ form }) => form.before && !form.after)))
    throw new Refusal(
      "invalid",
      "These lessons act under different conditions. Edit one to say it all, and delete the rest.",
    );
  const form = {
    ...(differ ? { ...asHint(first.form), if: undefined, before: undefined } : first.form),
    after: oneOrMore(all.flatMap((one) => listOf(one.form.after))),
    examples: all.flatMap((one) => one.form.examples ?? []),
  };
  const merged = all.flatMap(({ form: _, merged: earlier = [], ...origin }, at) =>
    at === 0 ? earlier : [origin, ...earlier],
  );
  return reworded({ ...withForm(first, form), merged: merged.length > 0 ? merged : undefined }, content);
}

/** None of its conditions names a place in one project. */
export function withoutPlace(lesson: LessonRecord): LessonRecord {
  const { after, before } = lesson.form;
  const anywhere = ({ dir, package: packages, path, ...rest }: After): After => {
    const words = rest.words?.filter((word) => baseName(word) !== baseName(listOf(packages)[0] ?? ""));
    // Without its folder, the shape of a missing path would match every missing path.
    const errors = listOf(rest.error).slice(0, path ? 1 : undefined);
    return { ...rest, words: words?.length ? words : undefined, error: oneOrMore(errors) };
  };
  const form = {
    ...lesson.form,
    after: oneOrMore(listOf(after).map(anywhere)),
    before: before && { ...before, dir: undefined },
  };
  return withForm(lesson, form);
}
