import { samplesOf } from "../../src/errors/classes.ts";
import { findError, trackErrors } from "../../src/errors/tracker.ts";
import { type Touched, touchedAfter, touchedBefore } from "../../src/lessons/trial/recorded.ts";
import { adviceLesson, failingCommand, replacementLesson } from "../../src/lessons/write/teach.ts";
import { lessonOf } from "../../src/memory/lesson.ts";
import { oneLine } from "../../src/prompt/words.ts";
import type { ProjectStore } from "../../src/runtime/project-store.ts";
import { Refusal } from "../../src/store/refusal.ts";
import { summariseTouched, type TouchedSummary } from "./lessons.ts";

interface ErrorToTeach {
  message: string;
  tool: string;
  /** The latest line or file that had the error. */
  call: string;
  /** The command of that line which failed. */
  command: string;
}

export function errorToTeach(store: ProjectStore, id: string): ErrorToTeach {
  const { message, fingerprint } = findError(trackErrors(store, store.project.root), id);
  const [line] = samplesOf(store.evidenceIndex, fingerprint);
  const [tool, call] = [String(line?.tool ?? ""), String(line?.cmd ?? line?.input ?? "")];
  return { message, tool, call, command: line?.cmd ? failingCommand(line) : "" };
}

/** Advice for an `error`, or else a rewrite. */
type Typed = { error?: string | undefined; replace: string; by: string };

function touchedBy(store: ProjectStore, { error, replace, by }: Typed): Touched[] {
  if (error) return touchedAfter(store, lessonOf({ id: "", ...adviceLesson(store, "?", error) }));
  // Which calls it touches is known before what they become.
  const isOpen = ["", oneLine(replace)].includes(oneLine(by));
  const lesson = lessonOf({ id: "", ...replacementLesson(replace, isOpen ? `env ${replace}` : by) });
  return touchedBefore(store, lesson, "rewrite")
    .map((one) => (isOpen ? { ...one, to: undefined } : one))
    .sort((a, b) => Math.sign(b.passed) - Math.sign(a.passed));
}

/** Asked while a person types, so a text that will not do is an answer and no error. */
export function tryTeaching(store: ProjectStore, typed: Typed): { reached?: TouchedSummary; problem?: string } {
  try {
    return { reached: summariseTouched(touchedBy(store, typed)) };
  } catch (problem) {
    if (problem instanceof Refusal) return { problem: problem.message };
    throw problem;
  }
}
