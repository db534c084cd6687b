import type { Site } from "../shell/sites.ts";
import { answers, namesOfError, saidBy } from "./after.ts";
import { rewritten } from "./becomes.ts";
import type { Call, FailedCall, PendingCall } from "./call.ts";
import { type Met, meets } from "./conditions.ts";
import { allHold, type Facts } from "./facts.ts";
import { type Delivery, type Lesson, listOf } from "./form.ts";

/** What worked here comes before a pack's general advice, and that before a mere place to look. */
const VAGUENESS = { person: 0, draft: 0, pack: 1, pointer: 2 } as const;

/** A lesson, with what it may do and all that ranks it. */
export interface Candidate {
  lesson: Lesson;
  granted: Delivery;
  source: keyof typeof VAGUENESS;
  global: boolean;
  /** How well it has done, beside others. */
  trust: number;
}

export interface Match<C extends Candidate = Candidate> {
  candidate: C;
  how: Delivery;
  /** Of a rewrite, the line to run. */
  to?: string | undefined;
  narrowness: number;
}

type Matcher = <C extends Candidate>(candidate: C) => Match<C> | undefined;

function afterFailure(call: FailedCall, facts: Facts): Matcher {
  const [said, errors] = [saidBy(call), namesOfError(call.failure)];
  return (candidate) => {
    const { lesson } = candidate;
    const [found] = listOf(lesson.after).flatMap((after) => answers(after, call, said, errors) ?? []);
    if (!found || !allHold(lesson.if, found.step?.dir ?? call.dir ?? ".", facts)) return undefined;
    return { candidate, how: "hint", narrowness: found.narrowness };
  };
}

function beforeCommand(call: PendingCall, facts: Facts): Matcher {
  return (candidate) => {
    const { lesson, granted: how } = candidate;
    const { before, becomes } = lesson;
    // As a hint, a lesson that knows its failure waits for that.
    if (!before || (how === "hint" && lesson.after)) return undefined;
    const matched = new Map<Site, Met>();
    for (const site of call.sites) {
      const met = meets(before, { call, step: site.command, words: site.words });
      if (met) matched.set(site, met);
    }
    if (matched.size === 0) return undefined;
    const to = becomes && how === "rewrite" ? rewritten(call, before, becomes, matched) : undefined;
    if (how === "rewrite" && to === undefined) return undefined;
    if (![...matched.keys()].every(({ command }) => allHold(lesson.if, command.dir, facts))) return undefined;
    return { candidate, how, to, narrowness: Math.max(...[...matched.values()].map((met) => met.narrowness)) };
  };
}

/** Each is a reason for one lesson to come before another. The lower number wins, and the first difference decides. */
const RANKING: [because: string, of: (match: Match) => number][] = [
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
  const matcher = "failure" in call ? afterFailure(call, facts) : beforeCommand(call, facts);
  return candidates
    .flatMap((candidate) => matcher(candidate) ?? [])
    .sort((a, b) => RANKING.reduce((order, [, of]) => order || of(a) - of(b), 0));
}

/** What one lesson would do by itself. */
export const matchOne = (lesson: Lesson, granted: Delivery, call: Call, facts: Facts): Match | undefined =>
  match([{ lesson, granted, source: "person", global: false, trust: 0 }], call, facts)[0];
