import type { ParsedStep } from "../shell/command.ts";
import { startsOf } from "../shell/layout.ts";
import type { TypedWord } from "../shell/sites.ts";
import { programOf } from "../shell/steps.ts";
import type { Call } from "./call.ts";
import { type Before, listOf } from "./form.ts";
import { NAMED_TESTS } from "./named-tests/index.ts";
import { type Fit, fitsOf, narrownessOf } from "./pattern.ts";
import { fitsGlobs, Haystack, type Names } from "./text.ts";

/** One command of a call. */
export interface Subject {
  call: Call;
  step: ParsedStep;
  words: TypedWord[];
}

/** A command that meets a lesson's conditions. `choice` is the index of the pattern that it fits. */
export interface Met {
  names: Names;
  fit?: Fit | undefined;
  choice: number;
  /** How many words the conditions pin down. */
  narrowness: number;
}

export const asksAboutCommand = ({ command, program, words, dir }: Before): boolean =>
  Boolean(command ?? program ?? words ?? dir);

/** The conditions that are tested last, since they may need the names that the others found. */
export function passesTests(
  { where = {}, line, test }: Before,
  call: Call,
  names: Names,
  subject?: Subject,
  fit?: Fit,
): Names | undefined {
  const holds = (wanted: string, text = ""): boolean => new Haystack(text).find(wanted, names).length > 0;
  if (!Object.entries(where).every(([name, wanted]) => !Object.hasOwn(names, name) || holds(wanted, names[name])))
    return undefined;
  if (line && !holds(line, "line" in call ? call.line : call.subject)) return undefined;
  if (!test) return names;
  const found = NAMED_TESTS.get(test)?.run({
    call,
    step: subject?.step,
    front: subject?.words.slice(0, fit?.bounds[0] ?? 0) ?? [],
    names,
  });
  return found ? { ...names, ...(found === true ? {} : found) } : undefined;
}

export function isLeftOut({ unless }: Before, { step, words }: Subject): boolean {
  const fitting = unless && { words, starts: startsOf(words, step), loosely: true };
  return listOf(unless).some((one) => fitting && !fitsOf(one, fitting, {}).next().done);
}

/** Tests one command against the conditions that `before` and `after` share. See `Fitting` for `skip`. */
export function meets(conditions: Before, subject: Subject, known: Names = {}, skip?: number): Met | undefined {
  const { call, step, words } = subject;
  const [programs, dirs, needed] = [listOf(conditions.program), listOf(conditions.dir), conditions.words ?? []];
  if (programs.length > 0 && !programs.includes(programOf(step))) return undefined;
  if (!needed.every((word) => words.some(({ value }) => value === word))) return undefined;
  if (!fitsGlobs(dirs, step.dir)) return undefined;

  const starts = startsOf(words, step);
  const patterns = listOf(conditions.command);
  for (const [choice, pattern] of (patterns.length > 0 ? patterns : [undefined]).entries()) {
    const fits = pattern ? fitsOf(pattern, { words, starts, loosely: "failure" in call, skip }, known) : [undefined];
    for (const fit of fits) {
      const names = passesTests(conditions, call, fit?.names ?? known, subject, fit);
      const narrowness = narrownessOf(fit?.tokens ?? []) + Math.min(programs.length, 1) + needed.length;
      if (names) return isLeftOut(conditions, subject) ? undefined : { names, fit, choice, narrowness };
    }
  }
  return undefined;
}
