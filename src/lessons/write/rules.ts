import { type Form, formSchemas } from "../../match/form.ts";
import { problemsOf } from "../../match/problems.ts";
import type { RuleKind } from "../../match/vocabulary.ts";
import { writtenRecord } from "../../memory/lesson.ts";
import { oneLine } from "../../prompt/words.ts";
import { wordsIn } from "../../shell/sites.ts";
import { isFlag } from "../../shell/steps.ts";
import { GATE_KINDS } from "../../shell/task-names.ts";
import { shortHash } from "../../store/hash.ts";
import { Refusal } from "../../store/refusal.ts";
import { FINGERPRINT_LENGTH, oneCommand, type Taught } from "./teach.ts";

/** A command's first words, and its flags wherever they stand. */
function patternFor(given: string): string {
  const words = wordsIn(oneCommand(given, "The command to refuse"))?.map(({ text }) => text) ?? [];
  return [...words.map((word) => (isFlag(word) ? `... ${word}` : word)), "..."].join(" ");
}

function globFor(given: string): string {
  if (/^(?:[/~]|\.\.\/|\w:)/.test(given)) throw new Refusal("invalid", "Give the path from the project's root.");
  return given.endsWith("/") ? `${given}**` : given;
}

function formOf(kind: RuleKind, target: string): Form {
  if (kind === "refuse") return { before: { command: patternFor(target) }, do: "refuse" };
  if (kind === "protect") return { before: { edit: globFor(target) }, do: "refuse" };
  if (kind === "afterEdit") return { after: { edit: globFor(target) } };
  const { data: needs } = formSchemas().facts.safeParse({ failing: target });
  if (!needs) throw new Refusal("invalid", `The check must be one of: ${GATE_KINDS.join(", ")}.`);
  return { before: { finish: true }, if: needs, do: "stop" };
}

/** One of the simple house rules, made without YAML. */
export function ruleLesson(kind: RuleKind, given: string, advice: string): Taught {
  const [target, content] = [oneLine(given), advice.trim()];
  if (!target) throw new Refusal("invalid", "The rule names no command, file or check.");
  if (!content) throw new Refusal("invalid", "The advice is empty. Say what the agent should do instead.");
  const form = formOf(kind, target);
  for (const { message } of problemsOf({ ...form, id: "rule", say: content }))
    throw new Refusal("invalid", `The rule cannot be made: ${message}.`);
  const error = shortHash(kind, target).slice(0, FINGERPRINT_LENGTH);
  const lesson = { ...writtenRecord(form, shortHash("taught", error, content)), error };
  return { type: "preference", scope: "rules", content, tags: [], lesson };
}
