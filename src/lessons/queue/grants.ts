import { pendingCall } from "../../match/call.ts";
import { isSlow } from "../../match/compose/fix.ts";
import { risksOf } from "../../match/compose/risk.ts";
import { placeAt } from "../../match/examples.ts";
import { DELIVERIES, type Delivery } from "../../match/form.ts";
import { matchOne } from "../../match/match.ts";
import { lessonOf, obstacleTo } from "../../memory/lesson.ts";
import { type Body, type Grant, hasLesson, type LessonMemory, type Memory } from "../../memory/memory.ts";
import { count } from "../../prompt/words.ts";
import { Refusal } from "../../store/refusal.ts";
import type { LessonStore } from "../store.ts";
import { actedOn, sumOf, type Touched, touchedBefore } from "../trial/recorded.ts";
import { claimsFailure, tryLesson, whyPassesBar } from "../trial/trial.ts";

/** What a person should know before choosing how a lesson is delivered. */
export interface DeliveryAdvice {
  recommended: Delivery;
  reason: string;
  allowed: Delivery[];
  /** A command from the project's own history, and what would run in its place. */
  before?: string | undefined;
  after?: string | undefined;
  /** Of the recent commands that it would act on, how many passed as typed, and how many failed with its error. */
  passed: number;
  struck: number;
}

/** One failure may be a slip, or a state that has passed. */
const SESSIONS_NEEDED = 2;

/** Why a person cannot let a memory be delivered in some way, if they cannot. */
function objectionTo(how: Delivery, body: Body): string | undefined {
  const { lesson } = body;
  if (how === "stop" && lesson && lesson.by !== "person" && lesson.form.do !== "stop" && !isSlow(lesson))
    return "its command fails quickly, and a hint then costs no more than a stop";
  if (how === "refuse" && lesson?.form.after && lesson.form.do !== how) return "it is about a failure, and no rule";
  const [risk] = how === "rewrite" ? risksOf(body) : [];
  return risk ? `its fix ${risk}` : obstacleTo(how, body);
}

/** Why the recorded calls bar a rewrite that claims to prevent a failure. What a person has written themselves is their choice. */
export function barredBy(store: LessonStore, memory: Memory): string | undefined {
  if (!hasLesson(memory) || !claimsFailure(memory.lesson.form) || !memory.lesson.form.becomes) return undefined;
  if (memory.lesson.by === "pack" || (memory.lesson.by === "person" && memory.author === "person")) return undefined;
  const lesson = lessonOf(memory);
  const hasPassed = actedOn(store, lesson, "rewrite").some(({ line }) => line.status === "PASS");
  return hasPassed ? whyPassesBar(lesson, tryLesson(store, lesson)) : undefined;
}

/** What to store for a person's choice. Throws a `Refusal` that says why, if the lesson cannot be delivered that way. */
export function grantFor(body: Body, how: Delivery, name: string, bar?: string): Grant | undefined {
  const objection = objectionTo(how, body) ?? (how === "rewrite" ? bar : undefined);
  if (objection) throw new Refusal("invalid", `${name} cannot be a ${how}: ${objection}.`);
  return how === "hint" ? undefined : how;
}

/** The call that a lesson came from, which the evidence may no longer hold. */
function ownCall(memory: LessonMemory, how: Delivery): Pick<Touched, "command" | "to"> | undefined {
  const [lesson, { command, dir }] = [lessonOf(memory), memory.lesson];
  const found = matchOne(lesson, how, pendingCall(command, placeAt(dir)));
  return found && { command, to: found.to };
}

/** The delivery that review recommends, with the project's own evidence for it. Too costly for a list. */
export function adviseDelivery(store: LessonStore, memory: LessonMemory): DeliveryAdvice {
  const { lesson } = memory;
  const allowed = DELIVERIES.filter((how) => !objectionTo(how, memory));
  const best = allowed.find((how) => how !== "hint" && how === lesson.form.do) ?? allowed[1];
  if (!best) {
    const reason = `It cannot be a rewrite: ${objectionTo("rewrite", memory)}.`;
    return { recommended: "hint", reason, allowed, passed: 0, struck: 0 };
  }
  const touched = touchedBefore(store, lessonOf(memory), best);
  const [passed, struck] = [sumOf(touched, "passed"), sumOf(touched, "struck")];
  const shown = touched.find((one) => one.struck > 0) ?? touched[0] ?? ownCall(memory, best);
  const advice = (recommended: Delivery, reason: string): DeliveryAdvice => ({
    recommended,
    reason,
    allowed,
    before: shown?.command,
    after: shown?.to,
    passed,
    struck,
  });
  const bar = passed > 0 && best === "rewrite" ? barredBy(store, memory) : undefined;
  if (bar)
    return { ...advice("hint", `It cannot be a rewrite: ${bar}.`), allowed: allowed.filter((how) => how !== best) };
  if (lesson.by === "person" || !claimsFailure(lesson.form))
    return advice(lesson.form.do === best ? best : "hint", "It was written that way.");
  if (!shown) return advice("hint", "It could not have been applied to any command here so far.");
  if (passed > 0) return advice("hint", `The command has also passed as typed, ${count(passed, "time")}.`);
  if (lesson.form.if) return advice(best, "A look at the machine foretells the failure, and it acts only then.");
  if (new Set(touched.flatMap(({ sessions }) => sessions)).size < SESSIONS_NEEDED)
    return advice(
      "hint",
      `Nothing foretells the failure, and it has struck in one session only. After a second, a ${best} is recommended.`,
    );
  return advice(best, "The command has failed this way in several sessions, and has never passed as typed here.");
}
