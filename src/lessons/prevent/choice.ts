import { errorOf, type Lesson } from "../../memory/lesson.ts";
import type { Memory } from "../../memory/memory.ts";
import { DELIVERIES, type Delivery, type Prevention } from "../../memory/prevention.ts";
import { count } from "../../prompt/words.ts";
import type { EvidenceIndex } from "../../store/evidence-index.ts";
import { Refusal } from "../../store/refusal.ts";
import { risksOf } from "../risk.ts";
import { commandFor } from "./before.ts";
import { isMechanical } from "./rewrite.ts";
import { commandsIn, foreseen, type Trigger, triggerOf } from "./trigger.ts";

/** What a person should know before choosing how a lesson is delivered. */
export interface DeliveryAdvice {
  recommended: Delivery;
  reason: string;
  allowed: Delivery[];
  /** A command from the project's own history, and what would run in its place. */
  before?: string | undefined;
  after?: string | undefined;
  /** Of the recent commands that it would act on, how many passed as typed, and how many failed. */
  passed: number;
  struck: number;
}

/** A failure that takes this long costs more than a refusal and a second try. */
const SLOW_MS = 30_000;
/** The weight of a change that its error names. */
const NAMED = 3;
const LOOKED_AT = 3000;
const PLACE = "/project";

const isSlow = ({ ms = 0, message, taught }: Lesson): boolean =>
  ms >= SLOW_MS || message.endsWith(" timed out") || Boolean(taught);

/** Why a memory cannot be delivered in some way, if it cannot. */
function obstacleTo(how: Prevention["how"], memory: Memory): string | undefined {
  const { lesson } = memory;
  if (!lesson) return "it is no lesson";
  const trigger = triggerOf(lesson);
  if (!trigger) return "its error cannot be foreseen from a command's text";
  if (how === "stop")
    return isSlow(lesson) ? undefined : "its command fails quickly, and a hint then costs no more than a stop";
  const [risk] = risksOf(memory);
  if (risk) return `its fix ${risk}`;
  if (lesson.builtIn) return undefined;
  const isExact = lesson.changes.length > 0 && lesson.changes.every(isMechanical);
  const place = { cwd: `${PLACE}/${lesson.dir}`, root: PLACE };
  const mendsItsOwn = (): boolean => Boolean(lesson.taught || commandFor(lesson, trigger, lesson.command, place));
  return isExact && mendsItsOwn() ? undefined : "its fix is no mechanical change to the command";
}

/** What to store for a person's choice. Throws a `Refusal` that says why, if the lesson cannot be delivered that way. */
export function preventionFor(memory: Memory, how: Prevention["how"]): Prevention {
  const obstacle = obstacleTo(how, memory);
  const trigger = memory.lesson && triggerOf(memory.lesson);
  if (obstacle || !trigger) throw new Refusal("invalid", `${memory.id} cannot be a ${how}: ${obstacle}.`);
  // A directory is one project's.
  return { how, ...trigger, dir: memory.global ? undefined : trigger.dir };
}

type Record = Pick<DeliveryAdvice, "before" | "after" | "passed" | "struck">;

/** How the commands that a lesson would act on have gone, newest first. */
function recordOf(evidence: EvidenceIndex, lesson: Lesson, trigger: Trigger, canRewrite: boolean): Record {
  const clause = "WHERE ev = 'tool_result' AND instr(fields ->> 'cmd', ?) ORDER BY n DESC LIMIT ?";
  const record: Record = { passed: 0, struck: 0 };
  const past = evidence
    .select(clause, trigger.words[0] ?? trigger.program ?? "", LOOKED_AT)
    .filter(({ rewritten }) => !rewritten);
  for (const { cmd, dir = ".", status, fingerprint } of [
    ...past,
    { cmd: lesson.command, dir: lesson.dir, status: "", fingerprint: "" },
  ]) {
    const [line, place] = [String(cmd), { cwd: `${PLACE}/${dir}`, root: PLACE }];
    const after = canRewrite ? commandFor(lesson, trigger, line, place) : undefined;
    if (canRewrite ? !after : !commandsIn(line, place.cwd, PLACE).some((step) => foreseen(lesson, trigger, step)))
      continue;
    if (status === "PASS") record.passed++;
    const hasStruck = status === "FAIL" && (Boolean(lesson.builtIn) || fingerprint === errorOf(lesson));
    if (hasStruck) record.struck++;
    if (record.before === undefined || (hasStruck && record.struck === 1))
      Object.assign(record, { before: line, after });
  }
  return record;
}

/** The delivery that review recommends, with the project's own evidence for it. Too costly for a list. */
export function adviseDelivery({ evidenceIndex }: { evidenceIndex: EvidenceIndex }, memory: Memory): DeliveryAdvice {
  const { lesson } = memory;
  const allowed = DELIVERIES.filter((how) => how === "hint" || !obstacleTo(how, memory));
  const trigger = lesson && triggerOf(lesson);
  const best = allowed[1];
  if (!lesson || !trigger || !best) {
    const reason = `It cannot be a rewrite: ${obstacleTo("rewrite", memory)}.`;
    return { recommended: "hint", reason, allowed, passed: 0, struck: 0 };
  }
  const record = recordOf(evidenceIndex, lesson, trigger, best === "rewrite");
  const advice = (recommended: Delivery, reason: string): DeliveryAdvice => ({
    recommended,
    reason,
    allowed,
    ...record,
  });
  if (lesson.taught) return advice(best === "rewrite" ? best : "hint", "It was taught that way.");
  if (record.before === undefined) return advice("hint", "It could not have been applied to any command here so far.");
  if (record.passed > 0)
    return advice("hint", `The command has also passed as typed, ${count(record.passed, "time")}.`);
  if (lesson.fault === "code" && !isSlow(lesson) && (lesson.weight ?? 0) < NAMED)
    return advice("hint", "The error may be the code's, so the command alone does not foretell it.");
  return advice(
    best,
    `The command has never passed as typed here, and ${best === "stop" ? "is slow to fail" : "the fix is mechanical"}.`,
  );
}
