import { blamedStep } from "../read/blamed.ts";
import { withFlagsAs } from "../shell/every-command.ts";
import { advisesBash } from "../shell/powershell.ts";
import { asksForHelp } from "../shell/roles.ts";
import type { Site } from "../shell/sites.ts";
import { isWork } from "../shell/steps.ts";
import { answers, namesOfError, saidBy } from "./after.ts";
import { rewritten } from "./becomes.ts";
import { type Call, type FailedCall, type PendingCall, printedBy, stepsBefore } from "./call.ts";
import { isLeftOut, type Met, meets } from "./conditions.ts";
import { type Approved, withFacets } from "./facet.ts";
import { allHold, type Facts, firstOf, inPowerShell, stated } from "./facts.ts";
import { type Before, type Delivery, type Lesson, listOf } from "./form.ts";
import { tokensOf } from "./pattern.ts";
import { said } from "./say.ts";
import { shownBy } from "./shown.ts";
import { fitsGlobs, type Names } from "./text.ts";
import { factsAt } from "./unsettled.ts";

/** A fix comes before a mere place to look, and all that is the user's own before a pack's advice. */
const VAGUENESS = { person: 0, draft: 0, model: 0, pointer: 1, pack: 2 } as const;

/** A lesson, with what it may do and all that ranks it. */
export interface Candidate {
  lesson: Lesson;
  granted: Delivery;
  source: keyof typeof VAGUENESS;
  global: boolean;
  /** How well it has done, beside others. */
  trust: number;
  /** Without this, none of its facets runs. */
  approved?: Approved | undefined;
}

export interface Match<C extends Candidate = Candidate> {
  candidate: C;
  how: Delivery;
  /** Of a rewrite, the line to run. */
  to?: string | undefined;
  /** What the model is told. */
  say: string;
  narrowness: number;
}

type Matcher = <C extends Candidate>(candidate: C) => Match<C> | undefined;

function afterFailure(call: Call & FailedCall, facts: Facts): Matcher {
  const [output, errors] = [saidBy(call), namesOfError(call.failure)];
  return (candidate) => {
    const { lesson } = candidate;
    const [found] = listOf(lesson.after).flatMap((after) => answers(after, call, output, errors) ?? []);
    if (!found) return undefined;
    const step = found.step ?? blamedStep(call);
    const earlier = stepsBefore(call, step).filter((one) => !isWork(one));
    // The machine is looked at after the work, and what the error itself shows is surer than any look.
    const known = firstOf((question) => stated(shownBy(call))(question), step ? factsAt(step, earlier, facts) : facts);
    const dir = step?.dir ?? call.dir ?? ".";
    const shown = { command: step?.text, output: printedBy(call), dir };
    if (!allHold(lesson.if, dir, withFacets(known, candidate.approved, shown), found.names)) return undefined;
    return { candidate, how: "hint", say: said(lesson.say, found.names), narrowness: found.narrowness };
  };
}

/** It only asks for help, or its input may avert the failure that the stop foretells. A stop with no `after` is a rule, and foretells none. */
const passesStop = ({ command, isFed }: Site, { after }: Lesson): boolean =>
  asksForHelp(command) || (isFed && after !== undefined);

function refusal<C extends Candidate>(candidate: C, before: Before, call: Call & PendingCall, facts: Facts) {
  const { lesson } = candidate;
  // A command that is left out in one spelling is so in all.
  const patterns = [before.command, before.unless]
    .flatMap(listOf)
    .map((one) => tokensOf(one).flatMap((token) => (token.kind === "word" ? token.value : [])));
  const subjects = call.every
    .flatMap((one) => [one, ...[...patterns, before.words ?? []].flatMap((wanted) => withFlagsAs(wanted, one))])
    .map(({ command, words }) => ({ call, step: command, words }));
  const spared = new Set(subjects.filter((one) => isLeftOut(before, one)).map(({ step }) => step.text));
  for (const subject of subjects.filter(({ step }) => !spared.has(step.text) && !asksForHelp(step))) {
    const met = meets(before, subject);
    if (!met) continue;
    const { text: command, dir } = subject.step;
    const steps = subjects.map(({ step }) => step);
    const earlier = steps.slice(
      0,
      steps.findIndex(({ text }) => text === command),
    );
    const known = factsAt(
      subject.step,
      earlier,
      withFacets(facts, candidate.approved, { command, line: call.line, dir }),
    );
    if (allHold(lesson.if, dir, known, met.names))
      return { candidate, how: "refuse" as const, say: said(lesson.say, met.names), narrowness: met.narrowness };
  }
  return undefined;
}

function atEditOrFinish({ edit, finish }: PendingCall, facts: Facts): Matcher {
  return (candidate) => {
    const { lesson, granted } = candidate;
    const conditions = edit?.when === "done" ? listOf(lesson.after) : listOf(lesson.before);
    const holds = (file?: string): boolean =>
      allHold(lesson.if, ".", withFacets(facts, candidate.approved, { edit: file, dir: "." }), file ? { file } : {});
    const file = edit?.files.find(
      (one) => conditions.some(({ edit: globs }) => globs && fitsGlobs(listOf(globs), one)) && holds(one),
    );
    const names: Names = file ? { file } : {};
    if (!(file ?? (finish && lesson.before?.finish && holds()))) return undefined;
    return { candidate, how: edit?.when === "done" ? "hint" : granted, say: said(lesson.say, names), narrowness: 0 };
  };
}

function beforeCommand(call: Call & PendingCall, facts: Facts): Matcher {
  return (candidate) => {
    const { lesson, granted: how } = candidate;
    const { before, becomes } = lesson;
    // As a hint, a lesson that knows its failure waits for that.
    if (!before || before.edit || before.finish || (how === "hint" && lesson.after)) return undefined;
    if (how === "refuse") return refusal(candidate, before, call, facts);
    const matched = new Map<Site, Met>();
    for (const site of call.sites) {
      const met = meets(before, { call, step: site.command, words: site.words });
      if (met && !(how === "stop" && passesStop(site, lesson))) matched.set(site, met);
    }
    if (matched.size === 0) return undefined;
    const to = becomes && how === "rewrite" ? rewritten(call, before, becomes, matched) : undefined;
    if (how === "rewrite" && to === undefined) return undefined;
    const holdsAt = (site: Site): boolean => {
      const earlier = call.sites.slice(0, call.sites.indexOf(site)).filter((one) => !matched.has(one));
      const known = factsAt(
        site.command,
        earlier.map(({ command }) => command),
        facts,
      );
      const { text: command, dir } = site.command;
      return allHold(lesson.if, dir, withFacets(known, candidate.approved, { command, line: call.line, dir }), {
        program: site.command.argv[0] ?? "",
        ...matched.get(site)?.names,
      });
    };
    if (![...matched.keys()].every(holdsAt)) return undefined;
    const say = said(lesson.say, [...matched.values()][0]?.names ?? {});
    return { candidate, how, to, say, narrowness: Math.max(...[...matched.values()].map((met) => met.narrowness)) };
  };
}

/** Each is a reason for one lesson to come before another. The lower number wins, and the first difference decides. */
const RANKING: [because: string, of: (match: Match) => number][] = [
  ["it refuses the call", ({ how }) => Number(how !== "refuse")],
  ["it acts before the command runs", ({ how }) => Number(how === "hint")],
  ["its advice is the more exact", ({ candidate }) => VAGUENESS[candidate.source]],
  ["it is the project's own", ({ candidate }) => Number(candidate.global)],
  ["a person wrote it", ({ candidate }) => Number(candidate.source !== "person")],
  ["its fix has done better", ({ candidate, how }) => (how === "hint" ? -candidate.trust : 0)],
  ["it is the narrower", ({ narrowness }) => -narrowness],
];

export const whyFirst = (first: Match, second: Match): string =>
  RANKING.find(([, of]) => of(first) !== of(second))?.[0] ?? "it is the newer";

/** The one matcher: the lessons that have something to do about a call, the one that acts first. Give the newest first. */
export function match<C extends Candidate>(candidates: readonly C[], call: Call, facts: Facts): Match<C>[] {
  if (candidates.length === 0) return [];
  const matcher =
    "failure" in call
      ? afterFailure({ ...call, facts }, facts)
      : (call.edit || call.finish ? atEditOrFinish : beforeCommand)({ ...call, facts }, facts);
  const isCommand = "failure" in call || call.line !== "";
  return candidates
    .flatMap((candidate) => matcher(candidate) ?? [])
    .filter(({ how, say }) => how === "refuse" || !(isCommand && advisesBash(say) && inPowerShell(facts)))
    .sort((a, b) => RANKING.reduce((order, [, of]) => order || of(a) - of(b), 0));
}

/** What one lesson would do by itself. Without `facts`, its `if` is taken to hold, unless an error shows otherwise. */
export const matchOne = (
  lesson: Lesson,
  granted: Delivery,
  call: Call,
  facts: Facts = stated(lesson.if),
  approved?: Approved,
): Match | undefined =>
  match([{ lesson, granted, source: "person", global: false, trust: 0, approved }], call, facts)[0];
