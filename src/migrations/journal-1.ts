import { z } from "zod";
import { listOf, oneOrMore } from "../match/form.ts";
import { parseJson } from "../store/files.ts";
import type { Fields } from "../store/logfmt.ts";
import { lessonOfFormat1, upgradedLesson } from "./lesson-1.ts";

const bodyOfFormat1 = z.lazy(() =>
  z.looseObject({ content: z.string(), lesson: lessonOfFormat1, merged: z.array(lessonOfFormat1).default([]) }),
);

/** A memory whose lessons are of format 1, with the one lesson that they are today. Anything else comes back as it is. */
export function upgradedBody<T>(stored: T): T {
  const { data } = bodyOfFormat1.safeParse(stored);
  if (!data) return stored;
  const { merged, ...body } = data;
  const first = upgradedLesson(body.lesson, body.content);
  const others = merged.map((one) => upgradedLesson(one, body.content));
  if (others.length === 0) return { ...body, lesson: first } as T;
  const after = oneOrMore([first, ...others].flatMap(({ form }) => listOf(form.after)));
  // The first one's facts would hold back the hints of the others.
  const { id, why, from, ...acting } = first.form;
  const form = { id, why, from, ...(acting.if ? {} : acting), after };
  return { ...body, lesson: { ...first, form, merged: others.map(({ form: _, ...origin }) => origin) } } as T;
}

/** A line of the journal in today's format. The commands that format 1 stored with a delivery follow from the lesson. */
export function upgradedLine(line: Fields): Fields {
  const { prevents, merged, ...fields } = line;
  if (prevents) fields.granted = /"how":"(\w+)"/.exec(prevents)?.[1] ?? "";
  if (!fields.lesson?.includes('"changes":')) return fields;
  const stored = { content: fields.content, lesson: parseJson(fields.lesson), merged: merged && parseJson(merged) };
  return { ...fields, lesson: JSON.stringify(upgradedBody(stored).lesson) };
}
