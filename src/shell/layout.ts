import type { ParsedStep } from "./command.ts";
import type { TypedWord } from "./sites.ts";
import { typed, wrapperKind, wrappersOf } from "./steps.ts";
import { isAssignment } from "./words.ts";

/** The words of a command that is known only by its parts. */
export const typedWordsOf = (step: ParsedStep): TypedWord[] =>
  [...step.env, ...step.wrapper, ...step.argv].map((value) => ({ gap: " ", text: typed(step, [value]), value }));

/** Where a command can be said to start: at its first word, and behind each assignment and wrapper that changes nothing. */
export function startsOf(words: TypedWord[], step: ParsedStep): number[] {
  const starts: number[] = [];
  let at = 0;
  for (const layer of [...wrappersOf(step), undefined]) {
    while (isAssignment(words[at]?.value ?? "")) starts.push(at++);
    starts.push(at);
    if (!layer || wrapperKind(layer) !== "plain") break;
    at += layer.length;
  }
  return starts;
}
