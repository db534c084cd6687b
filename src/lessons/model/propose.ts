import { risksOf } from "../../match/compose/risk.ts";
import { tryExamples } from "../../match/examples.ts";
import type { Facet } from "../../match/facts.ts";
import { isNote, type Lesson, listOf } from "../../match/form.ts";
import { matchOne } from "../../match/match.ts";
import { asHint } from "../../match/reworded.ts";
import { isPattern } from "../../match/text.ts";
import { lessonOf } from "../../memory/lesson.ts";
import type { Origin } from "../../memory/memories.ts";
import { type Body, hasLesson, isCurrent, type Memory } from "../../memory/memory.ts";
import { DISPLACED } from "../../memory/operations.ts";
import { latestOf } from "../../memory/versions.ts";
import { isRefused, twinsOf } from "../../memory/write-checks.ts";
import { code, quoted } from "../../prompt/words.ts";
import { redactAll } from "../../redact/secrets.ts";
import { Refusal } from "../../store/refusal.ts";
import { lookUpFor } from "../deliver/deliver.ts";
import { ADDRESSES_A_MODEL } from "../infer/vetoes.ts";
import { bodyWithFacets } from "../queue/decisions.ts";
import type { LessonStore } from "../store.ts";
import { spansOf } from "../trial/fix-ran.ts";
import {
  claimsFailure,
  meaningChangedIn,
  NEVER_RAN,
  type Trial,
  type TrialWithEvidence,
  tryLesson,
  whyPassesBar,
} from "../trial/trial.ts";
import { type Beside, facetsOf } from "../write/facets.ts";
import type { Proposed } from "../write/files.ts";
import { isTelling } from "../write/teach.ts";

/** What became of one entry of a file or an answer. */
export interface Proposal {
  id: string | null;
  accepted: boolean;
  why: string;
  trial: Trial;
  /** The memory that it became, or its twin. */
  memory?: string | undefined;
}

interface Proposer extends Pick<Origin, "reason"> {
  /** What `draft` asked a model for. All that it writes waits for a person. */
  asked?: "lessons" | "rules";
  /** The files beside the one that was proposed. Without them, a lesson can bring no facet. */
  beside?: Beside;
}

const UNTRIED: Trial = { answers: 0, passes: 0, fixRan: false };
const TWINS_FROM = 5;

/** What is wrong with a lesson, whatever has been recorded. */
function flawOf(lesson: Lesson): string | undefined {
  const failed = tryExamples(lesson).find(({ problem }) => problem);
  if (failed) return `Its example ${code(failed.example.run ?? "")} fails: ${failed.problem}.`;
  if (JSON.stringify(redactAll(lesson)) !== JSON.stringify(lesson)) return "It holds what looks like a secret.";
  if (ADDRESSES_A_MODEL.test(lesson.say)) return "It gives a model orders about its instructions, which no fix does.";
  const vague = listOf(lesson.after)
    .filter(({ command, program, error, line }) => !(command ?? program ?? error ?? line))
    .flatMap(({ output }) => listOf(output))
    .find((text) => !isPattern(text) && !isTelling(text));
  return vague && `${quoted(vague)} would match nearly any failure. Give more of the error's text.`;
}

/** The memory that says the same: in the same words, or by naming the same fix for one of the same failures. */
function twinOf(
  { memories }: LessonStore,
  lesson: Lesson,
  named: Memory | undefined,
  tried: TrialWithEvidence,
): Memory | undefined {
  const fixOf = (say: string): string[] => spansOf(say).map((span) => span.join(" "));
  const fix = (call: { subject: string }): string[] => fixOf(lesson.say).filter((span) => !call.subject.includes(span));
  const alike = tried.answered.slice(0, TWINS_FROM).flatMap((struck) => {
    const call = struck.call();
    if (!call || fix(call).length === 0) return [];
    return lookUpFor(memories, call, ["active", "proposed", "stale", "rejected", "blocked"]).filter(
      (one) =>
        fix(call).every((span) => fixOf(one.content).some((other) => ` ${other} `.includes(` ${span} `))) &&
        matchOne(lessonOf(one), "hint", call),
    );
  });
  const all = [...(named && isRefused(named) ? [named] : []), ...twinsOf(memories, lesson.say).same, ...alike];
  // A new version of a lesson is no twin of the old one.
  const isOlder = (one: Memory): boolean => one.id === named?.id && isCurrent(one.state) && !isSame(one, lesson);
  const twins = all.filter(
    (one) => (isCurrent(one.state) || isRefused(one)) && one.note !== DISPLACED && !isOlder(one),
  );
  return twins.find(isRefused) ?? twins[0];
}

const hashesOf = (facets: Facet[] = []): string => facets.map(({ hash }) => hash).join();

const isSame = ({ content, lesson: record }: Memory, { say, after, if: needs }: Lesson): boolean =>
  content === say && JSON.stringify([record?.form.after, record?.form.if]) === JSON.stringify([after, needs]);

/** The body of a lesson that nobody vouches for. A rewrite that the trial does not bear out is taken from it. */
function bodyOf(store: LessonStore, lesson: Lesson, tried: TrialWithEvidence, beside: Beside | undefined): Body {
  const { lesson: record, ...body } = bodyWithFacets(lesson, beside);
  if (!record) return body;
  const hintOnly =
    lesson.becomes &&
    (meaningChangedIn(store, lesson, tried) ?? (claimsFailure(lesson) && whyPassesBar(lesson, tried)));
  const first = tried.answered.find(({ line }) => line.call === lesson.from) ?? tried.answered.at(-1);
  const { failure, subject = "", dir = "." } = first?.call() ?? {};
  const form = hintOnly ? asHint({ ...record.form, before: lesson.after ? undefined : lesson.before }) : record.form;
  const origin = failure && { message: failure.message, excerpt: failure.excerpt, command: subject, dir };
  return { ...body, lesson: { ...record, ...origin, form, by: "model", hintOnly: hintOnly || undefined } };
}

function proposeOne(store: LessonStore, lesson: Lesson, proposer: Proposer): Proposal {
  const { memories, settings } = store;
  const tried = tryLesson(store, lesson);
  const { answers, passes, fixRan } = tried;
  const result = (accepted: boolean, why: string, memory?: string): Proposal => ({
    id: lesson.id,
    accepted,
    why,
    trial: { answers, passes, fixRan },
    memory,
  });
  const flaw = flawOf(lesson);
  if (flaw) return result(false, flaw);
  const beside = proposer.asked ? undefined : proposer.beside;
  let facets: Facet[];
  try {
    facets = facetsOf(lesson, beside);
  } catch (error) {
    if (error instanceof Refusal) return result(false, error.message);
    throw error;
  }
  // One that names no failure is still about some, if it would mend calls that failed, or speak only to such.
  const mendsFailures =
    !proposer.asked && lesson.do !== "refuse" && answers > 0 && Boolean(lesson.becomes ?? passes === 0);
  const isAboutFailure = claimsFailure(lesson) || proposer.asked === "lessons" || mendsFailures;
  if (isAboutFailure && answers === 0) return result(false, "It answers no failure that has been recorded here.");

  const named = memories.project.index.named(lesson.id);
  const earlier = named && latestOf(memories, named.id);
  const alike = twinOf(store, lesson, earlier, tried);
  // The same words with other code are a new version.
  const isRecoded = alike?.id === earlier?.id && hashesOf(alike?.lesson?.facets) !== hashesOf(facets);
  const twin = alike && isRecoded && !isRefused(alike) ? undefined : alike;
  if (twin && isRefused(twin))
    return result(false, `It repeats ${twin.id}, which a person has ${twin.state}.`, twin.id);
  if (twin) {
    // Only the sessions that bear it out count, however often it is proposed.
    if (hasLesson(twin))
      for (const root of tried.witnesses.slice(0, twin.author === "trigger" ? 1 : undefined))
        memories.project.tally.add(Date.parse(twin.updated), { ev: "fix", key: twin.lesson.key, root });
    return result(false, `It is a duplicate of ${twin.id}, which is ${twin.state} and is strengthened by it.`, twin.id);
  }

  const replaces = earlier && isCurrent(earlier.state) && !earlier.global ? earlier.id : undefined;
  // Review knows by its `from` that a lesson with no `after` is about a failure.
  const from = isAboutFailure && !claimsFailure(lesson) ? String(tried.answered.at(-1)?.line.call) : lesson.from;
  const body = { ...bodyOf(store, { ...lesson, from }, tried, beside), replaces };
  const risks = risksOf(body);
  const isSure = (isNote(lesson) || (fixRan && passes === 0)) && risks.length === 0 && !replaces;
  const auto = settings.autoApprove === "all" && isSure && !proposer.asked && facets.length === 0;
  try {
    const { id } = memories.apply({ action: "propose", body, auto }, { actor: "agent", reason: proposer.reason });
    const notes = [
      auto ? "It was approved as a hint, by the autoApprove setting." : "It waits for review.",
      ...(isAboutFailure && !fixRan ? [`Its fix ${NEVER_RAN}.`] : []),
      ...risks.map((risk) => `Its fix ${risk}.`),
      ...(body.lesson?.hintOnly ? [`It cannot be a rewrite: ${body.lesson.hintOnly}.`] : []),
    ];
    return result(true, notes.join(" "), id);
  } catch (error) {
    if (error instanceof Refusal && error.kind === "invalid") return result(false, error.message);
    throw error;
  }
}

/** Sends lessons to trial, and those that pass to review. Each is stored by itself, and the results keep their order. */
export function propose(store: LessonStore, entries: Proposed[], proposer: Proposer = {}): Proposal[] {
  const results = entries.map((entry) =>
    "bad" in entry
      ? { id: entry.id ?? null, accepted: false, why: entry.bad.message, trial: UNTRIED }
      : proposeOne(store, entry.lesson, proposer),
  );
  store.memories.project.tally.flush();
  return results;
}
