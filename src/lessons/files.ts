import { join } from "node:path";
import { MAX_FILE_MIB, parseLessons, type Written } from "../match/yaml.ts";
import { ifPresent, namesIn, readText } from "../store/files.ts";
import { Refusal } from "../store/refusal.ts";

export function readLessonFile(path: string): Written[] {
  const text = ifPresent(() => readText(path, MAX_FILE_MIB));
  if (text === undefined) throw new Refusal("not-found", `There is no file at ${path}.`);
  return parseLessons(text, path);
}

/** The paths, by name. A hidden file is an editor's lock or an archive's metadata. */
export const lessonFilesIn = (folder: string): string[] =>
  namesIn(folder)
    .filter((name) => /^[^.].*\.ya?ml$/i.test(name))
    .map((name) => join(folder, name));
