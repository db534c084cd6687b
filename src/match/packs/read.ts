import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { shortHash } from "../../store/hash.ts";
import { cuesOfLesson } from "../cues.ts";
import type { Lesson } from "../form.ts";
import { yaml } from "../yaml.ts";

export interface PackLesson {
  pack: string;
  lesson: Lesson;
  cues: string[];
  /** Of one that asks to act before a call, a hash of all that decides what it does there. A person approves this. */
  action?: string | undefined;
}

const actionOf = ({ id, before, becomes, if: needs, do: asked = "hint" }: Lesson): string | undefined =>
  asked === "hint" ? undefined : shortHash(JSON.stringify([id, before, becomes, needs, asked])).slice(0, 8);

/** The lessons that come with hardwon. A bundle holds what this gives in its place, so that no hook parses YAML. */
export function readPacks(): PackLesson[] {
  const folder = join(import.meta.dirname, "../../../packs");
  const files = readdirSync(folder).filter((name) => name.endsWith(".yaml"));
  return files.sort().flatMap((file) => {
    const lessons: Lesson[] = yaml().parse(readFileSync(join(folder, file), "utf8"));
    const pack = file.replace(".yaml", "");
    return lessons.map((lesson) => ({ pack, lesson, cues: cuesOfLesson(lesson), action: actionOf(lesson) }));
  });
}
