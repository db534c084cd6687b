/* What the packs would have done in a project's recorded history, whether they are on or not. */
import type { FailedCall } from "../match/call.ts";
import type { Facts } from "../match/facts.ts";
import { type Match, match } from "../match/match.ts";
import { sentenceOf } from "../match/sentence.ts";
import { packLessons } from "../packs/index.ts";
import { packedFor } from "./deliver.ts";
import type { ListedLesson, ListedPack } from "./pack-list.ts";
import type { Preview } from "./review.ts";
import { failuresIn, type Recorded, touchedBefore } from "./touched.ts";

export interface TriedLesson extends ListedLesson {
  /** The recorded failures that it would have answered, and the latest of them. */
  answers: number;
  sample?: { command: string; error: string; say: string } | undefined;
}

export interface TriedPack extends ListedPack {
  answers: number;
  lessons: TriedLesson[];
}

export interface Trial {
  failures: number;
  answered: Map<string, Pick<TriedLesson, "answers" | "sample">>;
}

/** The evidence holds no look at the machine, so `facts` are today's. */
export function tryPacks(store: Recorded, facts: Facts): Trial {
  const failures = failuresIn(store);
  const answered: Trial["answered"] = new Map();
  const byCall = new Map<FailedCall, Match | undefined>();
  const usual = { granted: "hint", source: "pack", global: true, trust: 0 } as const;
  for (const { line, call: read } of failures.toReversed()) {
    const call = read();
    if (!call) continue;
    const candidates = byCall.has(call) ? undefined : packedFor(call).map(({ lesson }) => ({ ...usual, lesson }));
    if (candidates) byCall.set(call, match(candidates, call, facts)[0]);
    const found = byCall.get(call);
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

export const withTrial = (packs: ListedPack[], { answered }: Trial): TriedPack[] =>
  packs.map((pack) => {
    const lessons = pack.lessons.map((one) => ({ ...one, answers: 0, ...answered.get(one.id) }));
    return { ...pack, lessons, answers: lessons.reduce((sum, { answers }) => sum + answers, 0) };
  });

/** Of a lesson that can act before a call: what it does there, and the recorded commands that it would have touched. */
export function tryAction(store: Recorded, id: string, facts: Facts): Preview | undefined {
  const lesson = packLessons().find((one) => one.lesson.id === id && one.action)?.lesson;
  if (!lesson?.do) return undefined;
  const touched = touchedBefore(store, lesson, lesson.do, facts).sort((a, b) => b.passed - a.passed);
  return { how: lesson.do, sentence: sentenceOf(lesson, lesson.do), touched, overlaps: [] };
}
