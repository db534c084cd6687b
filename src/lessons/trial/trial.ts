import { type FailedCall, pendingCall } from "../../match/call.ts";
import { meaningChangedBy } from "../../match/compose/meaning.ts";
import { failedCall, fullDelivery, placeAt } from "../../match/examples.ts";
import { demandsOf, stated } from "../../match/facts.ts";
import { type Lesson, listOf } from "../../match/form.ts";
import { matchOne } from "../../match/match.ts";
import { sampleOf, wordsAddedBy } from "../../match/pattern.ts";
import { shownBy } from "../../match/shown.ts";
import { lessonOf } from "../../memory/lesson.ts";
import type { LessonMemory } from "../../memory/memory.ts";
import { code, count } from "../../prompt/words.ts";
import { blamedRun, runsOf } from "../../session/open.ts";
import { isMove } from "../../shell/steps.ts";
import { commandDifferences } from "../infer/differences.ts";
import type { LessonStore } from "../store.ts";
import { readLine, wasFollowed } from "./fix-ran.ts";
import { actedOn, callKey, callsAfter, failuresIn, isAnsweredBy, type Struck } from "./recorded.ts";

/** What a project's recorded calls say of a lesson, whoever wrote it. */
export interface Trial {
  /** The failures that it would have answered. */
  answers: number;
  /** The calls that it would have acted on or spoken to, and that were fine. */
  passes: number;
  /** What it advises was run after such a failure, and got past the error. */
  fixRan: boolean;
}

export interface TrialWithEvidence extends Trial {
  /** The failures, newest first. */
  answered: Struck[];
  /** The sessions in which its fix ran. */
  witnesses: string[];
}

/** A fix can come this many calls after its failure. */
const FIX_WITHIN = 20;
const MAX_FOLLOWED = 30;

export function tryLesson(store: LessonStore, lesson: Lesson): TrialWithEvidence {
  const acted = lesson.before ? actedOn(store, lesson, fullDelivery(lesson)).map(({ line }) => line) : [];
  const actedCalls = new Set(acted.map(callKey));
  const answered = failuresIn(store).filter(
    lesson.after ? isAnsweredBy(lesson) : ({ line }) => line.ev === "tool_result" && actedCalls.has(callKey(line)),
  );
  const advice = [lesson.say, ...wordsAddedBy(lesson).map(code)].join(" ");
  // The first strikes are the likeliest to have been put right by hand.
  const followed = answered.slice(-MAX_FOLLOWED).filter(({ line, call }) => {
    const failed = call();
    return failed && wasFollowed(advice, line, failed, callsAfter(store, line, FIX_WITHIN));
  });
  return {
    answers: answered.length,
    passes: acted.filter(({ status }) => status === "PASS").length,
    fixRan: followed.length > 0,
    answered,
    witnesses: [...new Set(followed.map(({ line }) => line.sid))],
  };
}

/** The trial of a stored lesson. One that was drafted from a retry holds the call that worked, which the evidence may no longer. */
export function trialOf(store: LessonStore, memory: LessonMemory): Trial {
  const { answers, passes, fixRan } = tryLesson(store, lessonOf(memory));
  return { answers, passes, fixRan: fixRan || (memory.author === "trigger" && Boolean(memory.lesson.worked)) };
}

/** Whether a lesson claims to answer or prevent a failure, and is no mere rule. */
export const claimsFailure = ({ after, from }: Pick<Lesson, "after" | "from">): boolean =>
  Boolean(from) || listOf(after).some(({ edit }) => !edit);

export const NEVER_RAN = "was never seen to run and get past such a failure";

export const trialLine = ({ answers, passes, fixRan }: Trial, isAboutFailure: boolean): string =>
  !isAboutFailure
    ? `The recorded calls went against it ${count(answers + passes, "time")}.`
    : [
        `It would have answered ${count(answers, "recorded failure")}, and touched ${count(passes, "call")} that passed.`,
        fixRan ? "Its fix was run, and got past the error." : `Its fix ${NEVER_RAN}.`,
      ].join(" ");

/** Whether a fact in a lesson's `if` is one that its failures show. Any other may hold for the calls that passed as well. */
function factTellsApart({ if: needs }: Lesson, answered: Struck[]): boolean {
  const shown = answered.flatMap(({ call }) => call() ?? []).map((call) => stated(shownBy(call)));
  return demandsOf(needs).some(({ kind, names, wanted }) =>
    shown.some((facts) => names.some((name) => facts({ kind, name, dir: "." }) === wanted)),
  );
}

/** Why the calls that passed bar a rewrite that claims to prevent a failure, if they do. */
export function whyPassesBar(lesson: Lesson, { passes, answered }: TrialWithEvidence): string | undefined {
  if (passes === 0 || factTellsApart(lesson, answered)) return undefined;
  return `its command has passed as typed, ${count(passes, "time")}, and no fact tells those calls apart`;
}

/** Why a model's rewrite is none that could have been inferred, judged by what each of its commands would have made of its failures. */
export function meaningChangedIn(
  store: LessonStore,
  lesson: Lesson,
  { answered }: TrialWithEvidence,
): string | undefined {
  const becomes = listOf(lesson.becomes);
  return listOf(lesson.before?.command)
    .map((command, at) => ({ ...lesson, before: { ...lesson.before, command }, becomes: becomes[at] ?? becomes[0] }))
    .map((one) => objectionTo(claimsFailure(lesson) ? recorded(store, one, answered) : plainest(one)))
    .find(Boolean);
}

type Rewritten = [failed: FailedCall | undefined, to: string | undefined];

function recorded(store: LessonStore, lesson: Lesson, answered: Struck[]): Rewritten[] {
  const lines = new Map(actedOn(store, lesson, "rewrite").map(({ line, to }) => [callKey(line), to]));
  return answered.map(({ line, call }) => [call(), lines.get(callKey(line))]);
}

/** A rule has no failure behind it, so it is judged by its plainest command, with an error that excuses no change. */
function plainest({ id, say, before, becomes }: Lesson): Rewritten[] {
  const [command = ""] = listOf(before?.command);
  const run = sampleOf(command);
  const found = matchOne({ id, say, before: { command }, becomes }, "rewrite", pendingCall(run, placeAt()));
  return [[failedCall({ run, prints: "Error" }), found?.to]];
}

function objectionTo(calls: Rewritten[]): string | undefined {
  const objections = calls.flatMap(([failed, to]) => {
    const run = failed && blamedRun(failed);
    if (!failed || !run || !to) return [];
    const [was, is] = [readLine(failed.subject, failed.dir), readLine(to, failed.dir)].map(runsOf);
    const fresh = is?.filter(({ step }) => !was?.some((old) => old.step.text === step.text)) ?? [];
    const later = fresh.at(-1);
    const changes = later ? commandDifferences(failed.failure, run, later).map(({ change }) => change) : [];
    // Every command that it adds must be part of a change, as a set-up in front is.
    const isPart = ({ step }: (typeof fresh)[number]): boolean =>
      !isMove(step) && changes.some(({ text }) => text.includes(step.text));
    return [meaningChangedBy(fresh.slice(0, -1).every(isPart) ? changes : [], run.step, failed.failure)];
  });
  return objections.length > 0 ? objections.find(Boolean) : "it would have rewritten none of the recorded failures";
}
