import type { Facts } from "../../match/facts.ts";
import { packLesson } from "../../match/packs/index.ts";
import { sentenceOf } from "../../match/sentence.ts";
import { matchesAmong, packHintsFor } from "../deliver/deliver.ts";
import type { Preview } from "../queue/review.ts";
import type { LessonStore } from "../store.ts";
import { askOnce, failuresIn, touchedBefore } from "../trial/recorded.ts";
import type { ListedLesson, ListedPack } from "./list.ts";

export interface TriedLesson extends ListedLesson {
  /** The recorded failures that it would have answered, and the latest of them. */
  answers: number;
  sample?: { command: string; error: string; say: string } | undefined;
}

export interface TriedPack extends ListedPack {
  answers: number;
  lessons: TriedLesson[];
}

export interface PackTrial {
  failures: number;
  answered: Map<string, Pick<TriedLesson, "answers" | "sample">>;
}

/** The evidence holds no look at the machine, so `facts` are today's. */
export function tryPacks(store: LessonStore, facts: Facts): PackTrial {
  const failures = failuresIn(store);
  const answered: PackTrial["answered"] = new Map();
  const hintFor = askOnce((call) => matchesAmong(store, packHintsFor(call), call, facts)[0]);
  for (const struck of failures.toReversed()) {
    const [{ line }, found] = [struck, hintFor(struck)];
    if (!found) continue;
    const { id } = found.candidate.lesson;
    const sample = {
      command: String(line.cmd ?? line.input ?? line.tool),
      error: String(line.output_summary ?? ""),
      say: found.say,
    };
    answered.set(id, { answers: (answered.get(id)?.answers ?? 0) + 1, sample });
  }
  return { failures: failures.length, answered };
}

export const withTrial = (packs: ListedPack[], { answered }: PackTrial): TriedPack[] =>
  packs.map((pack) => {
    const lessons = pack.lessons.map((one) => ({ ...one, answers: 0, ...answered.get(one.id) }));
    return { ...pack, lessons, answers: lessons.reduce((sum, { answers }) => sum + answers, 0) };
  });

/** Of a lesson that can act before a call: what it does there, and the recorded commands that it would have touched. */
export function tryAction(store: LessonStore, id: string, facts: Facts): Preview | undefined {
  const lesson = packLesson(id)?.lesson;
  if (!lesson?.do || lesson.do === "hint") return undefined;
  const touched = touchedBefore(store, lesson, lesson.do, facts).sort((a, b) => b.passed - a.passed);
  return { how: lesson.do, sentence: sentenceOf(lesson, lesson.do), touched, overlaps: [] };
}
