/* What a person could do next, and how many past failures each step is worth. */
import { ENOUGH_EPISODES, episodesOf } from "../../lessons/model/episodes.ts";
import { reviewQueue } from "../../lessons/queue/review.ts";
import type { Memory } from "../../memory/memory.ts";
import type { ProjectStore } from "../project-store.ts";
import type { SuggestedStep } from "./model.ts";
import { groupOf, type Replayed } from "./replay.ts";
import { DRAFTED_SHARE } from "./verdict.ts";

const BEST_DRAFTS = 3;

/** Of two that answer as much, the one that is first in `queue`. */
function bestDrafts(calls: Replayed[], queue: Memory[], limit: number): SuggestedStep["drafts"] {
  const [best] = queue
    .map(({ id, content: say }) => {
      const rest = calls.filter(({ answers }) => !answers.some(({ memory }) => memory.id === id));
      return { id, say, answers: calls.length - rest.length, rest };
    })
    .sort((a, b) => b.answers - a.answers);
  if (!best?.answers || limit === 0) return [];
  const { rest, ...draft } = best;
  return [draft, ...bestDrafts(rest, queue, limit - 1)];
}

/** The step that is worth most, given the failed calls and how many of them are open walls. */
export function bestStep(store: ProjectStore, calls: Replayed[], open: number): SuggestedStep | undefined {
  const waiting = calls.filter((call) => groupOf(call) === "waiting");
  const offers = calls.flatMap(
    (call) => (groupOf(call) === "packs" && call.answers.find(({ offer }) => offer)?.offer) || [],
  );
  const packs = [...new Set(offers)].sort();
  const steps = [
    waiting.length > 0 && {
      action: "review" as const,
      words: ["review"],
      worth: waiting.length,
      sentence: "Review the drafts. The best, with the calls that each answers:",
      drafts: bestDrafts(waiting, reviewQueue(store), BEST_DRAFTS),
    },
    offers.length > 0 && {
      action: "enable" as const,
      words: ["lessons", "enable", ...packs],
      worth: offers.length,
      sentence: `Enable built-in hints for ${packs.join(", ")}: they answer ${offers.length} of those calls.`,
      packs,
    },
    {
      action: "draft" as const,
      words: ["draft"],
      worth: open * DRAFTED_SHARE,
      sentence: "Have your own agent draft lessons for the walls that have none. It asks first.",
    },
  ];
  const best = steps
    .filter((step) => step !== false)
    .sort((a, b) => b.worth - a.worth)
    // Episodes are costly to gather, so only where they decide.
    .find(({ action }) => action !== "draft" || episodesOf(store, ENOUGH_EPISODES).length === ENOUGH_EPISODES);
  return best && { drafts: [], packs: [], project: store.project.root, ...best };
}
