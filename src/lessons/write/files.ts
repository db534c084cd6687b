import { join } from "node:path";
import {
  BadFile,
  type BadLesson,
  FILE_LIMITS,
  MAX_FILE_MIB,
  parseEach,
  parseLessons,
  type Written,
} from "../../match/yaml.ts";
import { ifPresent, namesIn, readText } from "../../store/files.ts";
import { Refusal } from "../../store/refusal.ts";

export function textOfFile(path: string): string {
  const text = ifPresent(() => readText(path, MAX_FILE_MIB));
  if (text === undefined) throw new Refusal("not-found", `There is no file at ${path}.`);
  return text;
}

export const readLessonFile = (path: string): Written[] => parseLessons(textOfFile(path), path);

export type Proposed = Written | BadLesson;

const FENCED = /^```(?:ya?ml|json)?[ \t]*\n(.*?)^```[ \t]*$/gims;

/** Keeps a part of a text on the lines that it stood on. */
const inPlace = (text: string, start: number, part: string): string =>
  text.slice(0, start).replace(/[^\n]/g, "") + part;

/** Reads what a model may have written: in Markdown fences or not, and with one bad lesson costing no other. */
export function parseProposed(given: string, name: string): Proposed[] {
  const answer = given.replace(/\r\n?/g, "\n");
  const blocks = [...answer.matchAll(FENCED)].map(({ index, 1: block = "" }) => inPlace(answer, index, `\n${block}`));
  return (blocks.length > 0 ? blocks : [answer]).flatMap((text) => {
    try {
      return [...parseEach(text, name)];
    } catch (error) {
      const items = [...text.matchAll(/^-\s.*?(?=^-\s|(?!.))/gms)];
      if (!(error instanceof BadFile) || items.length < 2 || items.length > FILE_LIMITS.lessons) throw error;
      const each = items.flatMap(({ index, 0: item }) => itemOf(inPlace(text, index, item), name));
      // Where each item is sound, the fault lies between them.
      if (each.every((one) => "lesson" in one)) throw error;
      return each;
    }
  });
}

function itemOf(text: string, name: string): Proposed[] {
  try {
    return [...parseEach(text, name)];
  } catch (bad) {
    if (!(bad instanceof BadFile)) throw bad;
    return [{ bad, id: /\bid: *["']?(\w[\w.-]{0,63})/.exec(text)?.[1] }];
  }
}

/** A hidden file is an editor's lock or an archive's metadata. */
export const isLessonFile = (name: string): boolean => /^[^.].*\.ya?ml$/i.test(name);

/** The paths, by name. */
export const lessonFilesIn = (folder: string): string[] =>
  namesIn(folder)
    .filter(isLessonFile)
    .map((name) => join(folder, name));
