import type { FailedCall } from "../match/call.ts";
import type { Facts } from "../match/facts.ts";
import { type Lesson, listOf } from "../match/form.ts";
import { match } from "../match/match.ts";
import { packLessons } from "../packs/index.ts";
import { withoutRoot } from "../shell/paths.ts";
import { shortHash } from "../store/hash.ts";
import type { Draft } from "./drafting.ts";

/** The lesson of a pack that answers a failure, if any. */
export function packLessonFor(call: FailedCall, facts: Facts): Lesson | undefined {
  const base = { granted: "hint", source: "pack", global: true, trust: 0 } as const;
  return match(
    packLessons().map((lesson) => ({ ...base, lesson })),
    call,
    facts,
  )[0]?.candidate.lesson;
}

/** What its strikes are counted under, in place of the many fingerprints that its wall has. */
export const errorOfPackLesson = ({ id }: Pick<Lesson, "id">): string => shortHash("built-in", id).slice(0, 12);

export function draftFromPack(
  { say, ...form }: Lesson,
  call: FailedCall & { call: string; ms?: number | undefined },
  session: string,
  root: string,
): Draft {
  const [{ message, excerpt }, error] = [call.failure, errorOfPackLesson(form)];
  const why = ["This lesson comes with hardwon, and its error has struck here.", ...listOf(form.why)];
  const lesson = {
    form: { ...form, why, from: call.call },
    by: "pack",
    key: error,
    error,
    belongsTo: "machine",
    message,
    tool: call.kind === "shell" ? undefined : call.kind,
    command: withoutRoot(call.subject, root),
    dir: call.dir ?? ".",
    excerpt,
    fault: "environment",
    ms: call.ms,
    session,
    calls: [call.call],
  } satisfies Draft["body"]["lesson"];
  const scope = call.kind === "shell" ? "shell" : "tools";
  return { verdict: "draft", body: { type: "learning", scope, content: say, tags: [], lesson } };
}
