import { join } from "node:path";
import { errorOf, type Lesson, namesOf } from "../memory/lesson.ts";
import { lessonsOf, type Memory } from "../memory/memory.ts";
import { forEveryProject } from "../memory/moving.ts";
import { DISPLACED, type Operation } from "../memory/operations.ts";
import type { Tally } from "../memory/tally.ts";
import { JsonFolder } from "../store/json-folder.ts";
import { Refusal } from "../store/refusal.ts";
import type { Draft } from "./drafting.ts";
import { applies, type Found, lookUp, trustIn } from "./match.ts";
import { isTheMachines } from "./reach.ts";
import { risksOf } from "./risk.ts";
import type { Shelf } from "./shelf.ts";

const MAX_WAITING = 50;
/** Different fixes for one error that may wait side by side. */
const MAX_ALTERNATIVES = 2;

/** A session and its subagent can share one slip. */
const SLIPS = 2;
const RECURS = "The same name has failed in other sessions too.";
const CONFIRMED = "A second session has shown the same fix.";

/** A key holds the fingerprint of its day, so a lesson from another detector is known by its fix. */
const isSameFix = (one: Lesson, other: Lesson): boolean =>
  one.detector !== other.detector &&
  one.changes.length > 0 &&
  one.changes.every(({ text }, at) => text === other.changes[at]?.text);

/** How much a lesson is likely to be worth. Drafts are reviewed, and kept in a full queue, in this order. */
export function strengthOf(lesson: Lesson, tally: Tally): number {
  const { sessions } = tally.strikes(...namesOf(lesson));
  return sessions + 2 * tally.counters(lesson.key).confirmed + (lesson.fault === "environment" ? 1 : 0);
}

/** Its fix is a formatter or a linter's fixer. */
const runsFixer = ({ changes }: Lesson): boolean =>
  changes.some((change) => change.kind === "first" && change.formats !== undefined);

/** Takes drafts to the journal: once each, best first, and without ever making a hook wait. */
export class DraftQueue {
  /** Drafts that were added to the review queue, or activated. */
  filed = 0;
  readonly #store: Shelf;
  readonly #approveAll: boolean;
  /** Drafts that found the lock taken. They are on disk, so that any later hook of any process can file them. */
  readonly #parked: JsonFolder<Draft>;
  #waiting: Draft[] | undefined;

  constructor(store: Shelf, approveAll: boolean) {
    this.#store = store;
    this.#approveAll = approveAll;
    this.#parked = new JsonFolder(join(store.project.folder, "drafts"));
  }

  /** After a flush: some draft found the lock taken. */
  get isHeldUp(): boolean {
    return Boolean(this.#waiting?.length);
  }

  add(draft: Draft): void {
    this.#waiting = [...(this.#waiting ?? this.#parked.all()), draft].slice(-MAX_WAITING);
  }

  flush(): void {
    const drafts = this.#waiting ?? this.#parked.all();
    this.#waiting = [];
    for (const draft of drafts) {
      const { key } = draft.body.lesson;
      try {
        this.#file(draft);
        this.#parked.remove(key);
      } catch (error) {
        if (!(error instanceof Refusal) || error.kind === "newer-format") throw error;
        // Any other refusal is of a lesson whose hint would not fit, which is not drafted.
        if (error.kind === "busy") {
          this.#waiting.push(draft);
          this.#parked.write(key, draft);
        } else this.#parked.remove(key);
      }
    }
  }

  #file(draft: Draft): void {
    const { memories } = this.#store;
    // Most drafts are repeats, which need no lock. The rest are decided again under it.
    const planned = this.#operation(draft);
    if (!planned) return;
    const { lesson } = draft.body;
    // A wall of the machine that a second project meets is offered once, for all. Only a person widens a lesson's reach.
    const global =
      planned.action === "propose" && !planned.auto && isTheMachines(lesson) && memories.draftedElsewhere(lesson.key);
    const done = memories.decide({ actor: "trigger", reason: this.#reason(draft), global }, () => {
      const operation = this.#operation(draft);
      if (!global) return operation;
      return operation?.action === "propose" ? { action: "propose", body: forEveryProject(operation.body) } : undefined;
    });
    if (done?.action === "propose") this.filed++;
  }

  #reason(draft: Draft): string {
    const { autoApprove } = this.#store.settings;
    if (this.#activates(draft.body)) return `autoApprove is "${autoApprove}"`;
    if (draft.body.lesson.convention) return "a lint rule keeps being broken";
    return draft.body.lesson.builtIn ? "a known error struck" : "a failure was fixed";
  }

  #activates(body: Draft["body"] | Memory): boolean {
    if (this.#approveAll) return true;
    const { settings, memories } = this.#store;
    if (settings.autoApprove === "none" || !body.lesson || risksOf(body).length > 0) return false;
    // A convention is only for the digest, which takes nothing that no person has read.
    if (body.lesson.convention) return false;
    return settings.autoApprove === "all" || memories.project.tally.counters(body.lesson.key).confirmed >= 2;
  }

  /** What a draft should do to the journal as it stands, if anything. */
  #operation({ body: drafted, verdict, mayBeSlip, attempt }: Draft): Operation | undefined {
    const { memories } = this.#store;
    const { index, tally, operations } = memories.project;
    const { lesson } = drafted;
    const isHeld = verdict !== "draft" || this.#repeatsFixer(lesson);
    const isConfirmed = tally.counters(lesson.key).confirmed >= 2;
    if (isHeld && !isConfirmed && !(mayBeSlip && tally.strikes(errorOf(lesson)).sessions > SLIPS)) return undefined;
    const body = isHeld
      ? { ...drafted, lesson: { ...lesson, why: [...(lesson.why ?? []), isConfirmed ? CONFIRMED : RECURS] } }
      : drafted;
    const siblings = lookUp(memories, [errorOf(lesson), lesson.when?.shape ?? ""]).filter(
      ({ memory }) => memory.note !== DISPLACED,
    );
    const same = siblings.find((one) => one.lesson.key === lesson.key || isSameFix(one.lesson, lesson))?.memory;
    if (same) {
      // Once a person has had a hand in it, by undoing an automatic approval for one, it is theirs to decide.
      const isUntouched =
        same.state === "proposed" &&
        !same.global &&
        operations.naming(same.id).every(({ actor }) => actor === "trigger");
      return isUntouched && this.#activates(same) ? { action: "approve", ids: [same.id], auto: true } : undefined;
    }
    const rivals = siblings.filter((one) => applies(one.lesson, attempt));
    const isBetter = ({ memory, lesson: other }: Found): boolean =>
      memory.state === "active" &&
      (memory.author !== "trigger" || trustIn(memories, other) >= trustIn(memories, lesson));
    if (rivals.some(isBetter) || rivals.filter(({ memory }) => memory.state === "proposed").length >= MAX_ALTERNATIVES)
      return undefined;
    if (index.same(body.content).some(({ note }) => note !== DISPLACED)) return undefined;
    return this.#activates(body) ? { action: "propose", body, auto: true } : this.#proposal(body);
  }

  /** Each complaint that a linter can fix is an error of its own, but "run its fixer" is one lesson for a command. */
  #repeatsFixer(lesson: Lesson): boolean {
    if (lesson.family || !lesson.plain || !runsFixer(lesson)) return false;
    const { index } = this.#store.memories.project;
    return [...index.drafts(), ...index.correcting(lesson.plain)]
      .flatMap(lessonsOf)
      .some((other) => other.plain === lesson.plain && runsFixer(other));
  }

  /** In a full queue a draft takes the place of the weakest, if it is stronger. */
  #proposal(body: Draft["body"]): Operation | undefined {
    const { index, tally } = this.#store.memories.project;
    const queue = index.drafts();
    if (queue.length < MAX_WAITING) return { action: "propose", body };
    const strength = (one: Lesson | undefined): number => (one ? strengthOf(one, tally) : 0);
    const [weakest] = queue
      .map(({ id, lesson }) => ({ id, strength: strength(lesson) }))
      .sort((a, b) => a.strength - b.strength);
    return weakest && weakest.strength < strength(body.lesson)
      ? { action: "propose", body, displaces: weakest.id }
      : undefined;
  }
}
