import type { ListedLesson } from "../lessons/packs/list.ts";
import type { TriedLesson, TriedPack } from "../lessons/packs/trial.ts";
import type { Preview } from "../lessons/queue/review.ts";
import { packState, packsWouldAnswer } from "../lessons/wording.ts";
import { count, shorten, unbroken } from "../prompt/words.ts";
import { previewLines } from "../runtime/review/preview.ts";
import { bold, dim, indent, table, yellow } from "./print.ts";

const MAX_SAMPLE = 160;
const MAX_IN_A_ROW = 40;

const short = (text: string, limit = MAX_SAMPLE): string => shorten(unbroken(text), limit);

/** A row for each pack, with what it would have answered. */
export function packTable(packs: TriedPack[]): string[] {
  return table(
    packs.map((pack) => {
      const { name, lessons, answers } = pack;
      const { state, exceptions } = packState(pack);
      const sample = lessons.toSorted((a, b) => b.answers - a.answers)[0]?.sample;
      const past = sample ? `${count(answers, "failure")}, such as ${dim(short(sample.command, MAX_IN_A_ROW))}` : "";
      return [bold(name), exceptions ? `${state} (${exceptions})` : state, count(lessons.length, "lesson"), past];
    }),
  );
}

export function historyLine(packs: TriedPack[], failures: number): string {
  return failures > 0
    ? packsWouldAnswer(packs, failures)
    : "This project has no recorded failure to try the packs on. `hardwon learn` reads its past sessions.";
}

function factsOf({ how, asks, waits, note }: ListedLesson): string {
  const more = waits ? yellow(`its ${asks} waits for approval`) : asks !== "hint" && how !== asks && `can also ${asks}`;
  return [how, more, note].filter(Boolean).join(" · ");
}

export function lessonLines(lesson: TriedLesson & { action: Preview | undefined }): string[] {
  const { id, say, warnings, answers, sample, action } = lesson;
  const past = sample
    ? [
        `It would have answered ${count(answers, "failure")}, last:`,
        `  $ ${short(sample.command)}`,
        `  ${short(sample.error)}`,
        ...(sample.say === say ? [] : [`  → ${sample.say}`]),
      ]
    : [];
  const lines = [
    say,
    ...warnings.map((warning) => yellow(`! the fix ${warning}`)),
    ...past.map(dim),
    ...(action ? previewLines(action).map((line, at) => dim(at === 0 ? `With --rewrites: ${line}` : line)) : []),
  ];
  return [`${bold(id)}  ${factsOf(lesson)}`, indent(lines.join("\n")), ""];
}
