import { type Call, pendingCall } from "../../match/call.ts";
import { cuesOfLesson, SAYS } from "../../match/cues.ts";
import { callOf, failedCall, placeAt } from "../../match/examples.ts";
import { stated } from "../../match/facts.ts";
import { type Delivery, type Form, listOf } from "../../match/form.ts";
import { match, whyFirst } from "../../match/match.ts";
import { sampleOf } from "../../match/pattern.ts";
import { isPattern } from "../../match/text.ts";
import type { LessonMemory } from "../../memory/memory.ts";
import { code, oneLine, quoted, shorten } from "../../prompt/words.ts";
import { candidateOf, lookUpFor } from "../deliver/deliver.ts";
import type { LessonStore } from "../store.ts";

/** Calls that a lesson is about: its examples, and the plainest that its conditions describe. */
function callsOf({ examples = [], before, after }: Form): Call[] {
  const dir = listOf(before?.dir)[0]?.replace(/\/?\*.*/, "") || ".";
  const failures = listOf(after).flatMap(({ output, command = "run" }) =>
    listOf(output).flatMap((prints) =>
      isPattern(prints) ? [] : (failedCall({ run: sampleOf(listOf(command)[0] ?? ""), prints }) ?? []),
    ),
  );
  return [
    ...examples.flatMap((example) => (example.acts === false ? [] : (callOf(example, { before }) ?? []))),
    ...listOf(before?.command).map((pattern) => pendingCall(sampleOf(pattern), placeAt(dir))),
    ...failures,
  ];
}

/** A sentence for each active lesson that claims a call which this one claims too, saying which of them acts. */
export function overlapsOf({ memories }: LessonStore, memory: LessonMemory, how: Delivery): string[] {
  const { form } = memory.lesson;
  const own = callsOf(form);
  // A narrower lesson is found by no call of this one's, but is filed under the same program.
  const programs = cuesOfLesson(form)
    .filter((cue) => cue.startsWith("before "))
    .map((cue) => cue.replace(/^(before \S* ).*/s, "$1"));
  const near = [
    ...own.flatMap((call) => lookUpFor(memories, call)),
    ...memories
      .journals()
      .flatMap(({ index }) => [...programs, ...(form.after ? [SAYS] : [])].flatMap((cue) => index.filedFrom(cue))),
  ];
  const others = new Map(near.map((one) => [one.id, one as LessonMemory]));
  for (const id of [memory.id, memory.replaces]) others.delete(id ?? "");
  return [...others.values()].flatMap((other) => {
    const pair = [candidateOf(memories, memory, how), candidateOf(memories, other, other.granted ?? "hint")];
    if (memory.state === "active" && other.created > memory.created) pair.reverse();
    for (const call of [...own, ...callsOf(other.lesson.form)]) {
      const [first, second] = match(pair, call, stated(form.if, other.lesson.form.if));
      if (!first || !second) continue;
      const claimed =
        "line" in call ? code(shorten(call.line, 60)) : `the failure of ${code(shorten(call.subject, 60))}`;
      const winner = first.candidate.memory === memory ? "This one" : other.id;
      return `It overlaps ${other.id} (${quoted(shorten(oneLine(other.content), 80))}): both claim ${claimed}. ${winner} wins there, because ${whyFirst(first, second)}.`;
    }
    return [];
  });
}
