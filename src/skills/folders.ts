import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { namesIn } from "../store/files.ts";

export const SKILL_FILE = "SKILL.md";
export const BUNDLED_SKILLS = resolve(import.meta.dirname, "../../skills");

/** The skills at a path: the folder itself if it is one, or else each of its subfolders that is. */
export function skillsAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [];
  const isSkill = (folder: string): boolean => existsSync(join(folder, SKILL_FILE));
  return isSkill(path)
    ? [path]
    : namesIn(path)
        .map((name) => join(path, name))
        .filter(isSkill);
}
