import { posix } from "node:path";
import { type Change, type Conditions, errorOf, folded, type Lesson, SAYS, textNameOf } from "../memory/lesson.ts";
import type { Memories } from "../memory/memories.ts";
import { lessonsOf, type Memory } from "../memory/memory.ts";
import { isAbout, shapeOf } from "../read/errors/about.ts";
import { type Failure, readShell } from "../read/index.ts";
import type { Run } from "../session/session.ts";
import { baseName, isWithin } from "../shell/paths.ts";
import { programOf, wordsOf } from "../shell/steps.ts";

/** As much of a failed command as a lesson's conditions ask about. */
export interface Attempt {
  program: string;
  words: string[];
  targets: string[];
  /** The start of its error. A task runner names there the program that it ran. */
  said?: string | undefined;
}

export interface Found {
  memory: Memory;
  lesson: Lesson;
}

export function attemptOf({
  shell,
  subject,
  failure,
}: {
  shell?: Run | undefined;
  subject: string;
  failure?: Failure | undefined;
}): Attempt {
  if (!shell) return { program: "", words: [], targets: [subject] };
  const { step, gate } = shell;
  return {
    program: programOf(step),
    words: [...step.env, ...wordsOf(step)],
    targets: gate?.targets ?? [],
    said: failure?.excerpt,
  };
}

/** The error says what it is about, so it is the same wall whichever program ran into it. */
const identifiesItself = ({ subject, file, test, family }: Failure): boolean =>
  Boolean(family ?? file ?? test ?? (subject && !subject.includes(" ")));

/** What another call must have in common with this one for the same fix to hold. */
export function conditionsOf(failure: Failure, attempt: Attempt | undefined, changes: Change[]): Conditions {
  if (!attempt) return {};
  const taken = changes.flatMap((change) =>
    change.kind === "drop" ? change.text : change.kind === "replace" ? change.instead : [],
  );
  const words = attempt.words.filter((word) => taken.some((text) => text.split(" ")[0] === word));
  const isOwnWord = words.some((word) => isAbout(failure, word)) && failure.cause === "not-found";
  const touchesArguments =
    changes.some(({ kind }) => kind === "flag") ||
    (taken.length > 0 && !isOwnWord && !changes.some((one) => one.kind === "drop" && one.wrapper));
  const place = changes.find(({ kind, text }) => kind === "directory" && text !== ".")?.text;
  // A word that names the place says that the call was about that place.
  const aim = attempt.words.slice(1).filter((word) => place && baseName(word) === baseName(place));
  const needed = [...(words.some((word) => isAbout(failure, word)) ? [] : words), ...aim];
  return {
    program:
      touchesArguments || !identifiesItself(failure) || failure.cause === "wrong-directory"
        ? attempt.program
        : undefined,
    words: needed.length > 0 ? needed : undefined,
    targets: place ? attempt.targets : undefined,
  };
}

/** A lesson of format 1 has no conditions of its own. They follow from the call that it keeps. */
export function conditionsIn({ when, tool, command, excerpt, changes }: Lesson): Conditions {
  if (when || tool || !excerpt) return when ?? {};
  const { failure, steps, gates } = readShell({ command, output: excerpt, exit: 1, cwd: "/project" });
  const [step] = steps;
  return failure && step
    ? conditionsOf(failure, attemptOf({ shell: { step, before: [], gate: gates[0] }, subject: command }), changes)
    : {};
}

/** Whether a call is like enough to the one that a lesson was learned from. */
export function applies(lesson: Lesson, attempt: Attempt | undefined): boolean {
  const { program, words = [], targets, folder } = conditionsIn(lesson);
  if (!attempt) return !program && words.length === 0;
  if (folder) return attempt.targets.some((target) => `${posix.dirname(target)}/` === folder);
  const isRunByTask =
    lesson.changes.every(({ kind }) => kind === "prefix" || kind === "first") &&
    Boolean(attempt.said?.includes(`$ ${program} `));
  const place = lesson.changes.find(({ kind }) => kind === "directory")?.text ?? "";
  const isThere = (target: string): boolean =>
    Boolean(targets?.includes(target)) ||
    isWithin(place, target) ||
    baseName(target.replace("workspace:", "")) === baseName(place);
  const isAimedThere =
    !targets ||
    attempt.targets.length === 0 ||
    attempt.targets.some(isThere) ||
    !attempt.targets.some((one) => one.includes(":"));
  return (
    (!program || program === attempt.program || isRunByTask) &&
    words.every((word) => attempt.words.includes(word)) &&
    isAimedThere
  );
}

/** The names under which lessons for a failure are filed, the most exact first. */
export const errorsOf = (failure: Failure): string[] =>
  [failure.fingerprint, failure.family, shapeOf(failure)].filter((error) => error !== undefined);

/** The names of the taught texts that a failure holds, the longest first. */
export function textsIn(
  memories: Memories,
  { message, excerpt }: Pick<Failure, "message" | "excerpt">,
  output = "",
): string[] {
  const texts = memories.journals().flatMap(({ index }) => index.texts());
  const said = texts.length > 0 ? folded([message, excerpt, output].join("\0")) : "";
  return texts
    .filter((text) => said.includes(text))
    .sort((a, b) => b.length - a.length)
    .map((text) => SAYS + text);
}

/** The one lookup: the lessons, in any state, that answer one of these errors. The project's come before the machine's. */
export function lookUp(memories: Memories, errors: string[]): Found[] {
  const found = memories.journals().flatMap(({ index }) => errors.flatMap((error) => index.answering(error)));
  return [...new Map(found.map((memory) => [memory.id, memory])).values()].flatMap((memory) =>
    lessonsOf(memory)
      .filter((lesson) =>
        [errorOf(lesson), lesson.when?.shape, textNameOf(lesson)].some((name) => name && errors.includes(name)),
      )
      .map((lesson) => ({ memory, lesson })),
  );
}

/** The weight of a lesson from format 1, or from a person: as much as a change that cures its kind of error. */
const USUAL_WEIGHT = 2;

/** How far a lesson can be trusted, beside others for the same error. */
export function trustIn({ project: { tally } }: Memories, { key, weight = USUAL_WEIGHT }: Lesson): number {
  const { confirmed, worked, failed } = tally.counters(key);
  return weight + 2 * Math.max(confirmed, 1) + worked - 2 * failed;
}
