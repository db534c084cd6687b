import { join } from "node:path";
import { risksOf } from "../../match/compose/risk.ts";
import { adviceIn } from "../../match/compose/wording.ts";
import { listOf } from "../../match/form.ts";
import { matchOne } from "../../match/match.ts";
import { keysOf, type LessonRecord, lessonOf, namesOf } from "../../memory/lesson.ts";
import type { LessonMemory, Memory } from "../../memory/memory.ts";
import { forEveryProject } from "../../memory/moving.ts";
import { DISPLACED, type Operation } from "../../memory/operations.ts";
import type { Tally } from "../../memory/tally.ts";
import { upgradedBody } from "../../migrations/journal-1.ts";
import { JsonFolder } from "../../store/json-folder.ts";
import { LESSON_VERSION } from "../../store/log.ts";
import { Refusal } from "../../store/refusal.ts";
import { lookUp, trustIn } from "../deliver/deliver.ts";
import type { Draft } from "../infer/drafting.ts";
import { isUntouched, type LessonStore } from "../store.ts";

const MAX_WAITING = 50;
/** Different fixes for one error that may wait side by side. */
const MAX_ALTERNATIVES = 2;

const CONFIRMED = "A second session has shown the same fix.";

/** A key holds the fingerprint of its day, so a lesson from another detector is known by its fix. */
const isSameFix = ({ content, lesson }: LessonMemory, draft: Draft["body"]): boolean =>
  keysOf(lesson).includes(draft.lesson.key) ||
  (Boolean(lesson.formerly) && adviceIn(content, lesson) === adviceIn(draft.content, draft.lesson));

/** How much a lesson is likely to be worth. Drafts are reviewed, and kept in a full queue, in this order. */
export function strengthOf(lesson: LessonRecord, tally: Tally): number {
  const { sessions } = tally.strikes(...namesOf(lesson));
  return sessions + 2 * tally.counters(lesson.key).confirmed + (lesson.fault === "environment" ? 1 : 0);
}

/** Takes drafts to the journal: once each, best first, and without ever making a hook wait. */
export class DraftQueue {
  /** Drafts that were added to the review queue, or activated. */
  filed = 0;
  readonly #store: LessonStore;
  readonly #approveAll: boolean;
  /** Drafts that found the lock taken. They are on disk, so that any later hook of any process can file them. */
  readonly #parked: JsonFolder<Draft>;
  #waiting: Draft[] | undefined;

  constructor(store: LessonStore, approveAll: boolean) {
    this.#store = store;
    this.#approveAll = approveAll;
    this.#parked = new JsonFolder(join(store.project.folder, "drafts"), LESSON_VERSION);
  }

  /** After a flush: some draft found the lock taken. */
  get isHeldUp(): boolean {
    return Boolean(this.#waiting?.length);
  }

  add(draft: Draft): void {
    this.#waiting = [...(this.#waiting ?? this.#unparked()), draft].slice(-MAX_WAITING);
  }

  flush(): void {
    const drafts = this.#waiting ?? this.#unparked();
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

  #unparked(): Draft[] {
    // They are live sessions' drafts, which must not go when a run of `learn` is taken back.
    if (this.#store.memories.learned) return [];
    return this.#parked.all().map((draft) => ({ ...draft, body: upgradedBody(draft.body) }));
  }

  #file(draft: Draft): void {
    const { memories } = this.#store;
    // Most drafts are repeats, which need no lock. The rest are decided again under it.
    const planned = this.#operation(draft);
    if (!planned) return;
    const { lesson } = draft.body;
    // A wall of the machine that a second project meets is offered once, for all. Only a person widens a lesson's reach.
    const global =
      planned.action === "propose" &&
      !planned.auto &&
      Boolean(lesson.belongsTo) &&
      memories.firstDrafts.draftedElsewhere(lesson.key);
    const done = memories.decide({ actor: "trigger", reason: this.#reason(draft), global }, () => {
      const operation = this.#operation(draft);
      if (!global) return operation;
      if (operation?.action !== "propose") return undefined;
      return { action: "propose", body: forEveryProject(operation.body, this.#store.project.id) };
    });
    if (done?.action === "propose") this.filed++;
  }

  #reason(draft: Draft): string {
    const { autoApprove } = this.#store.settings;
    if (this.#activates(draft.body)) return `autoApprove is "${autoApprove}"`;
    return draft.body.lesson.convention ? "a lint rule keeps being broken" : "a failure was fixed";
  }

  #activates(body: Draft["body"] | Memory): boolean {
    if (body.lesson?.facets) return false;
    if (this.#approveAll) return true;
    const { settings, memories } = this.#store;
    if (settings.autoApprove === "none" || !body.lesson || risksOf(body).length > 0) return false;
    // A convention is only for the digest, which takes nothing that no person has read.
    if (body.lesson.convention) return false;
    return settings.autoApprove === "all" || memories.project.tally.counters(body.lesson.key).confirmed >= 2;
  }

  /** What a draft should do to the journal as it stands, if anything. */
  #operation({ body: drafted, verdict, call }: Draft): Operation | undefined {
    const { memories } = this.#store;
    const { index, tally } = memories.project;
    const { lesson } = drafted;
    const isHeld = verdict === "hold";
    if (isHeld && tally.counters(lesson.key).confirmed < 2) return undefined;
    const why = [...listOf(lesson.form.why), CONFIRMED];
    const body = isHeld ? { ...drafted, lesson: { ...lesson, form: { ...lesson.form, why } } } : drafted;
    const errors = listOf(lesson.form.after).flatMap(({ error }) => listOf(error));
    const siblings = lookUp(memories, [...namesOf(lesson), ...errors]).filter(({ note }) => note !== DISPLACED);
    const same = siblings.find((one) => isSameFix(one, body));
    if (same) {
      const isWaiting = same.state === "proposed" && !same.global && isUntouched(memories, same);
      return isWaiting && this.#activates(same) ? { action: "approve", ids: [same.id], auto: true } : undefined;
    }
    const rivals = siblings.filter((one) => !call || matchOne(lessonOf(one), "hint", call));
    const isBetter = ({ state, author, lesson: other }: LessonMemory): boolean =>
      state === "active" && (author !== "trigger" || trustIn(memories, other) >= trustIn(memories, lesson));
    if (rivals.some(isBetter) || rivals.filter(({ state }) => state === "proposed").length >= MAX_ALTERNATIVES)
      return undefined;
    if (index.same(body.content).some(({ note }) => note !== DISPLACED)) return undefined;
    return this.#activates(body) ? { action: "propose", body, auto: true } : this.#proposal(body);
  }

  /** In a full queue a draft takes the place of the weakest, if it is stronger. */
  #proposal(body: Draft["body"]): Operation | undefined {
    const { index, tally } = this.#store.memories.project;
    const queue = index.drafts();
    if (queue.length < MAX_WAITING) return { action: "propose", body };
    const strength = (one: LessonRecord | undefined): number => (one ? strengthOf(one, tally) : 0);
    const [weakest] = queue
      .map(({ id, lesson }) => ({ id, strength: strength(lesson) }))
      .sort((a, b) => a.strength - b.strength);
    return weakest && weakest.strength < strength(body.lesson)
      ? { action: "propose", body, displaces: weakest.id }
      : undefined;
  }
}
