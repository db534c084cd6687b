import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { type Delivery, formSchemas, type Lesson } from "../../match/form.ts";
import type { Body } from "../../memory/memory.ts";
import { TEAM_FILE_1 } from "../../migrations/team-1.ts";
import { shortHash } from "../../store/hash.ts";
import { sharedPath } from "../../store/shared-files.ts";
import { bodyOfLesson } from "../queue/decisions.ts";
import { lessonFilesIn } from "../write/files.ts";

export const TEAM_FOLDER = "lessons";

export const hasTeamLessons = (root: string): boolean =>
  [TEAM_FOLDER, TEAM_FILE_1].some((name) => existsSync(join(root, ".hardwon", name)));

export const teamFileNames = (root: string): string[] =>
  lessonFilesIn(sharedPath(root, TEAM_FOLDER)).map((path) => basename(path));

/** A memory as an entry of a lesson file, from which `bodyOfLesson` makes it again. */
export function entryFor(id: string, { type, scope, content, tags, lesson }: Body, asks: Delivery | undefined): Lesson {
  const form = lesson && !lesson.convention && { ...lesson.form, do: asks === "hint" ? undefined : asks };
  const entry = { ...form, id, say: content, from: undefined };
  const usual = bodyOfLesson(entry);
  return {
    ...entry,
    type: type === usual.type ? undefined : type,
    scope: scope === usual.scope ? undefined : scope,
    tags: tags.length > 0 ? tags : undefined,
  };
}

/** Names a version. For a note it is the name that format 1 gave, so that what has arrived stays known. */
export function revisionOf(body: Body, asks = body.lesson?.form.do): string {
  const { type, scope, content, tags, lesson } = body;
  // The schema gives the keys in its own order.
  const form = lesson && !lesson.convention ? [formSchemas().lesson.safeParse(entryFor("id", body, asks)).data] : [];
  const facets = lesson?.facets?.map(({ hash }) => hash) ?? [];
  return shortHash(type, scope, content, ...tags, ...facets, ...form.map((one) => JSON.stringify(one ?? null)));
}
