import type { Memory } from "../../src/memory/memory.ts";
import { count } from "../../src/prompt/words.ts";
import type { OperationRequest } from "../server/requests.ts";
import type { Case } from "../server/views.ts";
import { seen } from "./operations.ts";
import type { Picked } from "./parts/delivery.tsx";

export type ReviewAction = "approve" | "reject";

/** What a verdict on some cases comes to. The button, the request and the toast all come from this, so they cannot differ. */
export interface PlannedReview {
  label: string;
  /** The cases that it applies to. */
  taken: Case[];
  request: OperationRequest;
  done: string;
  /** Names those that it passes over. */
  passedOver?: string | undefined;
}

/** A memory comes back from an undo under the same id, and is then a new thing to decide. */
export const versionOf = ({ id, updated }: Memory): string => `${id} ${updated}`;

/** Differs whenever approving a case would do something else. */
export const versionsAtStake = (one: Case): string => [one, ...one.displaced].map(versionOf).join();

const QUOTED = 60;
const NAMED = 3;

const quoted = ({ content }: Memory): string =>
  `“${content.length > QUOTED ? `${content.slice(0, QUOTED).trimEnd()}…` : content}”`;

/** How a pick reads after a verb. */
export const pickedWords = ({ as, global }: Picked): string =>
  `${as ? ` as a ${as}` : ""}${global ? " for every project" : ""}`;

function doneWords(verdict: ReviewAction, cases: Case[]): string {
  const proposals = cases.filter(({ state }) => state === "proposed" || state === "rejected").length;
  const others = cases.length - proposals;
  const replaced = verdict === "approve" ? cases.flatMap(({ displaced }) => displaced).length : 0;
  const globals = cases.filter(({ global }) => global).length;
  const words = [
    proposals > 0 && `${verdict === "approve" ? "approved" : "rejected"} ${count(proposals, "proposal")}`,
    replaced > 0 && `replaced ${count(replaced, "memory", "memories")}`,
    others > 0 && `${verdict === "approve" ? "kept" : "dropped"} ${count(others, "memory", "memories")}`,
    globals > 0 && (globals < cases.length ? `${globals} of them for every project` : "for every project"),
  ];
  return words
    .filter(Boolean)
    .join(", ")
    .replace(/^./, (first) => first.toUpperCase());
}

const requestFor = (action: ReviewAction, cases: Case[]): OperationRequest => ({
  operation: { action, ids: cases.map(({ id }) => id) },
  seen: seen(action === "approve" ? cases.flatMap((one) => [one, ...one.displaced]) : cases),
});

/** "Approve" would be a riddle for a memory that went stale, or for a request to forget one. */
export function decideOne(verdict: ReviewAction, one: Case, picked: Picked): PlannedReview {
  const plain = { taken: [one], request: requestFor(verdict, [one]), done: doneWords(verdict, [one]) };
  const isProposal = one.state === "proposed" || one.state === "rejected";
  if (verdict === "approve") {
    const label = one.forgets ? "Forget it" : isProposal ? "Approve" : "Keep it";
    if (one.forgets) return { ...plain, label, done: `Forgot 1 memory${pickedWords({ global: one.global })}` };
    return { ...plain, label, request: { ...plain.request, ...picked }, done: plain.done + pickedWords(picked) };
  }
  if (one.forgets)
    return one.outdated ? { ...plain, label: "Dismiss" } : { ...plain, label: "Keep it", done: "Kept 1 memory" };
  if (one.state !== "active") return { ...plain, label: isProposal ? "Reject" : "Drop it" };
  // A lesson that has gone back to hinting is active, so to drop it is to delete it.
  const operation = { action: "delete" as const, ids: [one.id] };
  return { ...plain, label: "Drop it", request: { ...plain.request, operation, reason: "Dropped in review" } };
}

/** Whatever deletes a memory is decided on its own, as is a risky fix, whose warning shows only there, and whatever would fail the rest. */
function whyAlone(verdict: ReviewAction, one: Case, taken: Case[]): string | undefined {
  if (verdict === "reject") return one.state === "active" ? "would delete a lesson" : undefined;
  if (one.outdated) return "is outdated";
  if (one.obstacle) return "cannot be approved as it is";
  if (one.forgets) return "asks to forget a memory";
  if (one.warnings.length > 0) return "is risky";
  const touched = (some: Case): string[] => [some, ...some.displaced].map(({ id }) => id);
  const clashes = taken.flatMap(touched).some((id) => touched(one).includes(id));
  return clashes ? "changes the same memory as another" : undefined;
}

export function decideMany(verdict: ReviewAction, cases: Case[]): PlannedReview {
  const taken: Case[] = [];
  const left: string[] = [];
  for (const one of cases) {
    const why = whyAlone(verdict, one, taken);
    if (why) left.push(`${quoted(one)} ${why}`);
    else taken.push(one);
  }
  const named = [...left.slice(0, NAMED), ...(left.length > NAMED ? [`and ${left.length - NAMED} more`] : [])];
  return {
    label: `${verdict === "approve" ? "Approve" : "Reject"} ${taken.length}${left.length > 0 ? ` of ${cases.length}` : ""}`,
    taken,
    request: requestFor(verdict, taken),
    done: doneWords(verdict, taken),
    passedOver: left.length > 0 ? `Left to decide one at a time: ${named.join("; ")}.` : undefined,
  };
}
