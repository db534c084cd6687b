import { join } from "node:path";
import { stringify } from "yaml";
import { play } from "./play.ts";
import { tempFolder, writeFiles } from "./sandbox.ts";

let played = 0;

/** Plays the same steps in several sessions. */
export function sessions(box, times, steps, start = undefined) {
  const all = Array.from({ length: times }, () => [{ session: `s${++played}` }, ...steps]);
  play(box, all.flat(), { start });
}

export function addLesson(box, lesson, ...flags) {
  const folder = writeFiles(tempFolder(), { "lesson.yaml": stringify([lesson]) });
  box.json("lessons", "add", join(folder, "lesson.yaml"), ...flags);
}
