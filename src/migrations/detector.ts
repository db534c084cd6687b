import { type Form, listOf, oneOrMore } from "../match/form.ts";
import { DETECTOR_VERSION } from "../read/index.ts";
import { readSample } from "../read/sample.ts";

interface Named {
  error?: string | undefined;
  detector?: number | undefined;
  formerly?: string | undefined;
  formatting?: boolean | undefined;
  tool?: string | undefined;
  command: string;
  excerpt: string;
}

function withTodaysName<T extends Named>(origin: T): T {
  const { error, detector = DETECTOR_VERSION, tool, command, excerpt: output, formatting } = origin;
  // A teammate's lesson may come without its text.
  const failure = detector !== DETECTOR_VERSION && output ? readSample({ tool, command, output }) : undefined;
  const today = formatting ? failure?.family : failure?.fingerprint;
  return today && today !== error ? { ...origin, error: today, formerly: error, detector: DETECTOR_VERSION } : origin;
}

/** A lesson whose errors an earlier detector named, with the names that today's gives to the failures that it keeps. */
export function withTodaysErrorNames<T extends Named & { form: Form; merged?: Named[] | undefined }>(stored: T): T {
  const lesson = { ...withTodaysName(stored), merged: stored.merged?.map(withTodaysName) };
  const all = [lesson, ...(lesson.merged ?? [])];
  if (!all.some(({ formerly }) => formerly)) return stored;
  const today = (name: string): string => all.find(({ formerly }) => formerly === name)?.error ?? name;
  const after = listOf(lesson.form.after).map((one) => ({ ...one, error: oneOrMore(listOf(one.error).map(today)) }));
  return { ...lesson, form: { ...lesson.form, after: oneOrMore(after) } };
}
