import { shortHash } from "../../store/hash.ts";
import { type PackLesson, readPacks } from "./read.ts";

export type { PackLesson };

let lessons: PackLesson[] | undefined;

/** The lessons of every pack, read when they are first needed. */
export function packLessons(): PackLesson[] {
  lessons ??= readPacks();
  return lessons;
}

export const packNames = (): string[] => [...new Set(packLessons().map(({ pack }) => pack))];

/** What its counts are kept under. */
export const keyOfPackLesson = (id: string): string => shortHash("built-in", id).slice(0, 12);

export const packLesson = (id: string | undefined): PackLesson | undefined =>
  packLessons().find(({ lesson }) => lesson.id === id);
