import { blamedStep } from "../read/blamed.ts";
import { shapeOf } from "../read/errors/about.ts";
import type { Failure, Step } from "../read/index.ts";
import type { ParsedStep } from "../shell/command.ts";
import { typedWordsOf } from "../shell/layout.ts";
import { parseCommandLine } from "../shell/parse.ts";
import { baseName, isWithin } from "../shell/paths.ts";
import { takesNames } from "../shell/roles.ts";
import { isWork, programOf } from "../shell/steps.ts";
import { findTask } from "../shell/tasks.ts";
import { commandsOf, type FailedCall } from "./call.ts";
import { asksAboutCommand, isLeftOut, meets, passesTests, type Subject } from "./conditions.ts";
import { type After, listOf } from "./form.ts";
import { fitsGlobs, Haystack, isPattern, type Names } from "./text.ts";

/** hardwon's names for an error, the most exact first. */
export const namesOfError = (failure: Failure): string[] =>
  [failure.fingerprint, failure.family, shapeOf(failure), failure.rule?.family, failure.beside, failure.cause].flatMap(
    (name) => name ?? [],
  );

/** All that a failed call said. Its output is not always kept, and never holds the message of a hang. */
export const saidBy = ({
  failure: { message, excerpt },
  output = "",
}: Pick<FailedCall, "failure" | "output">): Haystack => new Haystack([output, excerpt, message].join("\n"));

/** An error belongs to the command that failed, to those that it says it ran, as a task runner does, and to the one that it may only wrap. */
export function suspectsOf(call: FailedCall): ParsedStep[] {
  const blamed = blamedStep(call);
  if (!blamed) return [];
  const echoed = [...call.failure.excerpt.matchAll(/(?:^|\] )\$ (.+)/gm)];
  const ran = echoed.flatMap(([, line = ""]) => parseCommandLine(line, "/", "/").commands);
  const isProxy = blamed.argv.length > 1 && !takesNames(programOf(blamed)) && !findTask(blamed.argv);
  const wrapped = isProxy ? [{ ...blamed, argv: blamed.argv.slice(1) }] : [];
  // Where the output does not show which command failed, it may be any that is not known to have passed.
  const isUnplaced = call.failure.step === undefined && call.failure.filter === undefined;
  const others = isUnplaced ? call.steps.filter((one) => one !== blamed && one.verdict !== "PASS" && isWork(one)) : [];
  return [blamed, ...others, ...wrapped, ...ran.map((step) => ({ ...step, dir: blamed.dir }))];
}

function isAimedAt(packages: string[], call: FailedCall): boolean {
  const at = call.steps.indexOf(blamedStep(call) as Step);
  const targets = call.gates.find(({ step }) => step === at)?.targets ?? [];
  const isThere = (target: string): boolean =>
    packages.some((one) => isWithin(one, target) || baseName(target.replace("workspace:", "")) === baseName(one));
  return !targets.some((target) => target.includes(":")) || targets.some(isThere);
}

/** A failure that a lesson answers. */
export interface AnsweredFailure {
  names: Names;
  step?: ParsedStep | undefined;
  /** An exact name for the error counts for more than a wide one, and that for more than any text. */
  narrowness: number;
}

const NAMED = 100_000;

export function answers(after: After, call: FailedCall, said: Haystack, errors: string[]): AnsweredFailure | undefined {
  if (after.edit) return undefined;
  const [wanted, outputs, tools] = [listOf(after.error), listOf(after.output), listOf(after.tool)];
  const named = errors.findIndex((error) => wanted.includes(error));
  if (wanted.length > 0 && named === -1) return undefined;
  if (tools.length > 0 && !tools.includes(call.kind) && !tools.includes(call.tool)) return undefined;
  if (!fitsGlobs(listOf(after.path), call.subject)) return undefined;
  if (after.package && !isAimedAt(listOf(after.package), call)) return undefined;
  if (after.timeoutBelow && (call.options?.timeoutMs ?? 0) >= after.timeoutBelow * 1000) return undefined;

  // What the command must be is asked first, since a pattern is the costlier test.
  const subjectOf = (step: ParsedStep): Subject => ({ call, step, words: typedWordsOf(step) });
  if (after.unless && commandsOf(call).some((step) => isLeftOut(after, subjectOf(step)))) return undefined;
  const { command, program, words, dir } = after;
  const isAboutCommand = asksAboutCommand(after);
  const suspects = !isAboutCommand
    ? []
    : wanted.length > 0 && outputs.length === 0
      ? suspectsOf(call)
      : commandsOf(call);
  const likely = suspects.map(subjectOf).filter((one) => meets({ command, program, words, dir }, one));
  if (isAboutCommand && likely.length === 0) return undefined;

  for (const output of outputs.length > 0 ? outputs : [undefined]) {
    const narrowness = named >= 0 ? NAMED - named : output && !isPattern(output) ? output.length : 0;
    for (const known of output ? said.find(output) : [{}]) {
      const names = isAboutCommand ? undefined : passesTests(after, call, known);
      if (names) return { names, narrowness };
      for (const subject of likely) {
        const met = meets(after, subject, known);
        if (met) return { names: met.names, step: subject.step, narrowness };
      }
    }
  }
  return undefined;
}
