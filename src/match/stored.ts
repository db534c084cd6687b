import { formSchemas } from "./form.ts";

/** Whether stored data has a lesson's keys. A purge may have put stars into any text, the id too, so no text is judged. */
export const isForm = (data: unknown): boolean =>
  data instanceof Object && formSchemas().lesson.safeParse({ ...data, id: "id", say: "say" }).success;
