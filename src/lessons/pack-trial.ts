/* What the packs would have done in a project's recorded history, whether they are on or not. */
import type { Facts } from "../match/facts.ts";
import { type Match, match } from "../match/match.ts";
import { sentenceOf } from "../match/sentence.ts";
import { packLessons } from "../packs/index.ts";
import { packedFor } from "./deliver.ts";
import type { ListedLesson, ListedPack } from "./pack-list.ts";
import type { Preview } from "./review.ts";
import { callOfEvidence, type Recorded, recentFailures, touchedBefore } from "./trial.ts";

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
  const failures = recentFailures(store);
  const answered: Trial["answered"] = new Map();
  const byCall = new Map<string, Match | undefined>();
  const outputs = new Map<string, { excerpt: string; spill: string }>();
  for (const line of failures.toReversed()) {
    // A session keeps the output of an error's first strikes only.
    const strike = `${line.sid}\0${line.fingerprint}`;
    if (line.excerpt) outputs.set(strike, { excerpt: String(line.excerpt), spill: String(line.spill ?? "") });
    const whole = { ...line, ...outputs.get(strike) };
    const command = String(line.cmd ?? line.input ?? line.tool);
    const key = [command, line.dir, line.fingerprint, whole.excerpt].join("\0");
    if (!byCall.has(key)) {
      const call = callOfEvidence(store, whole);
      const usual = { granted: "hint", source: "pack", global: true, trust: 0 } as const;
      const candidates = call ? packedFor(call).map(({ lesson }) => ({ ...usual, lesson })) : [];
      byCall.set(key, call && match(candidates, call, facts)[0]);
    }
    const found = byCall.get(key);
    if (!found) continue;
    const { id } = found.candidate.lesson;
    const sample = { command, error: String(line.output_summary ?? ""), say: found.say };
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
