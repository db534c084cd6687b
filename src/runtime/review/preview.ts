import type { Preview } from "../../lessons/queue/review.ts";
import { sumOf, type Touched } from "../../lessons/trial/recorded.ts";
import { wouldHaveTouched } from "../../lessons/wording.ts";
import { count, shorten, unbroken } from "../../prompt/words.ts";

const MAX_SHOWN = 5;
const MAX_COMMAND = 160;

const command = (text: string): string => shorten(unbroken(text), MAX_COMMAND);

function touchedLines({ command: typed, dir, to, passed, times }: Touched): string[] {
  const notes = [
    dir !== "." && `in ${command(dir)}`,
    times > 1 && count(times, "time"),
    passed > 0 && "PASSED as typed",
  ];
  const remark = notes.filter(Boolean).join(", ");
  return [`  $ ${command(typed)}${remark && `   (${remark})`}`, ...(to ? [`  → ${command(to)}`] : [])];
}

/** What a lesson does with one delivery, as every terminal shows it. */
export function previewLines({ sentence, touched, overlaps }: Preview): string[] {
  const [calls, passed, more] = [sumOf(touched, "times"), sumOf(touched, "passed"), touched.length - MAX_SHOWN];

  return [
    sentence,
    ...overlaps,
    `${wouldHaveTouched(calls, passed)}${calls > 0 ? ":" : "."}`,
    ...touched.slice(0, MAX_SHOWN).flatMap(touchedLines),
    ...(more > 0 ? [`  and ${count(more, "other command")}`] : []),
  ];
}
