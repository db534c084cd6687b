import { setTimeout as pause } from "node:timers/promises";
import { approve, edit, oneLesson } from "../../lessons/queue/decisions.ts";
import { retireTwins } from "../../lessons/queue/reach.ts";
import { answersCalls, reviewQueue, yamlOf } from "../../lessons/queue/review.ts";
import type { Done } from "../../memory/memories.ts";
import { type Memory, waitsForReview } from "../../memory/memory.ts";
import { spelledOut } from "../../prompt/invisible.ts";
import { commandLine } from "../../prompt/words.ts";
import { Refusal } from "../../store/refusal.ts";
import type { ProjectStore } from "../project-store.ts";
import { type Card, type CardAnswer, cardOf } from "./card.ts";

/** What review needs of a terminal: the command line's, or a host's. */
export interface Dialogs {
  /** Shows a card until it is answered. */
  ask(card: Card): Promise<CardAnswer>;
  /** Gives `undefined` if the person cancels. */
  edit(text: string, extension: "txt" | "yaml"): Promise<string | undefined>;
  say(line: string, level: "info" | "warning"): void;
  /** Asks whether to undo the decision that ended the review, which no card follows. */
  undoesLast?(said: string): Promise<boolean>;
}

interface Decision {
  /** Its place in the queue. */
  at: number;
  op: string;
  said: string;
}

/** How many slices of its indexes a host builds for one card. It draws its screen between them. */
const MAX_SLICES = 20;

/** A recommendation that was made from a part of the evidence could be wrong, so all of it must be indexed. */
async function catchUp(store: ProjectStore): Promise<void> {
  if (!store.hosted) return;
  for (let slice = 0; slice < MAX_SLICES; slice++) {
    store.newSlice();
    const caches = [...store.memories.journals(), store.evidenceIndex].map(({ cache }) => cache.covers());
    if (caches.every(Boolean)) return;
    await pause(1);
  }
  throw new Refusal("busy", "The index is still being built. Try again, or run: hardwon review");
}

/** A memory's text never changes under its id, but where it stands may have. */
function checkUnchanged({ memories }: ProjectStore, shown: Memory): void {
  const now = memories.find(shown.id);
  if (now?.state === shown.state && now.updated === shown.updated) return;
  throw new Refusal("conflict", `${shown.id} was changed elsewhere (${now?.state ?? "gone"}), so nothing was done.`);
}

function decide(store: ProjectStore, shown: Memory, card: Card, answer: CardAnswer): [Done, string] {
  const { id, forgets } = shown;
  checkUnchanged(store, shown);
  if (answer === "reject")
    return [store.memories.apply({ action: "reject", ids: [id] }, { actor: "person" }), `Rejected ${id}`];
  const choice = answer === "approve" ? card.recommended : { as: "hint" as const };
  const how = `${choice.as ? ` as a ${choice.as}` : ""}${choice.global || shown.global ? ", for every project" : ""}`;
  return [approve(store, [id], choice), forgets ? `Deleted ${forgets}` : `Approved ${id}${how}`];
}

/** Gives the id of the new version, which is a draft like any other. */
function reword(store: ProjectStore, shown: Memory, text: string): string {
  checkUnchanged(store, shown);
  const change = answersCalls(shown) ? { wording: {}, written: oneLesson(text) } : { wording: { content: text } };
  return edit(store, { id: shown.id, ...change }, { reason: "edited in review" }).id ?? shown.id;
}

/** Takes a person through all that waits, best first. Gives false if nothing did. */
export async function review(store: ProjectStore, dialogs: Dialogs, suggest = commandLine): Promise<boolean> {
  const say: Dialogs["say"] = (line, level) => dialogs.say(spelledOut(line), level);
  await catchUp(store);
  retireTwins(store);
  const queue = reviewQueue(store).map(({ id }) => id);
  const decisions: Decision[] = [];

  async function waiting(at: number): Promise<Memory | undefined> {
    await catchUp(store);
    const memory = store.memories.find(queue[at] ?? "");
    return memory && waitsForReview(memory) ? memory : undefined;
  }

  /** Shows one draft, and each version that the person makes of it, until they move on. */
  async function settle(at: number): Promise<CardAnswer> {
    /** Wording that was refused. The editor opens with it again. */
    let typed: string | undefined;
    for (let shown = await waiting(at); shown; shown = await waiting(at)) {
      const card = cardOf(store, shown, `${at + 1} of ${queue.length}`, decisions.length > 0);
      const answer = await dialogs.ask(card);
      if (answer === "skip" || answer === "undo" || answer === "quit") return answer;
      try {
        if (answer !== "edit") {
          const [{ op }, said] = decide(store, shown, card, answer);
          decisions.push({ at, op, said });
          say(`${said}. To undo: ${suggest("memory", "undo", op)}`, "info");
          return answer;
        }
        const original = spelledOut(answersCalls(shown) ? yamlOf(shown) : shown.content).trim();
        const extension = answersCalls(shown) ? "yaml" : "txt";
        typed = (await dialogs.edit(typed ? spelledOut(typed) : original, extension))?.replaceAll("\r\n", "\n").trim();
        if (typed && typed !== original) queue[at] = reword(store, shown, typed);
        typed = undefined;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        say(`${error.message}${typed && error.kind === "conflict" ? ` You wrote: ${typed}` : ""}`, "warning");
      }
    }
    return "skip";
  }

  /** Takes back the last decision, and gives the place to go on from. */
  function undo(from: number): number {
    const last = decisions.at(-1);
    if (!last) return from;
    try {
      store.memories.apply({ action: "undo", target: last.op }, { actor: "person" });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(error.message, "warning");
      return from;
    }
    decisions.pop();
    say(`Undone: ${last.said}.`, "info");
    return last.at;
  }

  for (let at = 0; at < queue.length; ) {
    const answer = await settle(at);
    if (answer === "quit") break;
    at = answer === "undo" ? undo(at) : at + 1;
    const last = decisions.at(-1);
    if (at === queue.length && last && (await dialogs.undoesLast?.(last.said))) at = undo(at);
  }
  return queue.length > 0;
}
