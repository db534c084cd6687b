import type { Lesson } from "../match/form.ts";
import { readPacks } from "./read.ts";

let lessons: Lesson[] | undefined;

/** The lessons of every pack, read when they are first needed. */
export function packLessons(): Lesson[] {
  lessons ??= readPacks().flatMap((pack) => pack.lessons);
  return lessons;
}
