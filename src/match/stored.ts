import { schemasWithin } from "./form.ts";

let unlimited: ReturnType<typeof schemasWithin> | undefined;

/**
 * Whether stored data has a lesson's keys. No text or size is judged: a purge may have put stars into any text, the id too,
 * and a merge may make a list longer than a file's.
 */
export function isForm(data: unknown): boolean {
  unlimited ??= schemasWithin(Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY);
  return data instanceof Object && unlimited.lesson.safeParse({ ...data, id: "id", say: "say" }).success;
}
