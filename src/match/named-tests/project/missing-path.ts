import { blamedStep } from "../../../read/blamed.ts";
import type { Step } from "../../../read/index.ts";
import { NAMES_DIRECTORY, NAMES_PACKAGE } from "../../../shell/flags.ts";
import { isRooted, normalPath, resolvePath } from "../../../shell/paths.ts";
import { isInterpreter, isMove, programOf } from "../../../shell/steps.ts";
import { splitFlag } from "../../../shell/words.ts";
import { commandsOf, stepsBefore } from "../../call.ts";
import { endsIn } from "../../facts.ts";
import type { Names } from "../../text.ts";
import { hasFallback, type NamedTest } from "../named-test.ts";
import type { FailedWithFacts } from "./failed.ts";
import { exists, isOutside, runsInProject } from "./places.ts";

/** A path of the project that a call did not find. */
export interface Missing {
  /** As it was written, or from the root if that was absolute. */
  path: string;
  /** From the root. */
  wanted: string;
  dir: string;
  isRelative: boolean;
  step?: Step | undefined;
}

/** Without Go's `/...` and a test's `::name`. */
const pathIn = (word: string): string => normalPath(word.replace(/\/\.\.\.$|::.*/, ""));

/** Such a command reads its paths from another folder than its own. */
const isAimedElsewhere = (step: Step): boolean =>
  /^(?:git|make|go|npm|pnpm|yarn|bun|uv)$/.test(step.wrapper[0] ?? programOf(step)) &&
  [...step.wrapper, ...step.argv].some((word) =>
    [NAMES_DIRECTORY, NAMES_PACKAGE].some((flags) => flags.has(splitFlag(word)[0])),
  );

const relativeTo = (step: Step, path: string): Missing => ({
  path,
  wanted: resolvePath(step.dir, path),
  dir: step.dir,
  isRelative: true,
  step,
});

/** An error gives a path as it was typed, or in full, which reads as from the root. */
function namedBy(step: Step, printed: string): Missing[] {
  return step.argv.map(pathIn).flatMap((word) => {
    if (isRooted(word))
      return endsIn(word, printed) ? { path: printed, wanted: printed, dir: step.dir, isRelative: false, step } : [];
    return word === printed || resolvePath(step.dir, word) === printed ? relativeTo(step, word) : [];
  });
}

function candidatesOf(call: FailedWithFacts, { path, opened }: Names): Missing[] {
  const blamed = blamedStep(call);
  if (call.kind !== "shell") {
    const wanted = call.kind === "read" ? call.subject : pathIn(path ?? ".");
    return [{ path: wanted, wanted, dir: ".", isRelative: false }];
  }
  if (opened) {
    const isScript = blamed && isInterpreter(blamed) && call.gates.length === 0;
    return isScript ? [relativeTo(blamed, pathIn(opened))] : [];
  }
  const all = path ? commandsOf(call).flatMap((step) => namedBy(step, pathIn(path))) : [];
  const failed = all.filter(({ step }) => step?.verdict === "FAIL");
  return (failed.length > 0 ? failed : all).slice(0, 1);
}

/** The paths that an error says are missing, as `path`, or as `opened` if a script asked for one. */
const missingIn = (call: FailedWithFacts, names: Names): Missing[] =>
  candidatesOf(call, names).filter(
    ({ path, wanted, step }) =>
      !/[*?$`{]|(?:^|\/)\.git\//.test(path) &&
      path !== "." &&
      !isOutside(wanted) &&
      (!step ||
        (runsInProject(step) && !isAimedElsewhere(step) && !hasFallback(call, step) && !wasMade(call, step, path))) &&
      !exists(call, wanted),
  );

/** An earlier command of the line made, moved or removed it, so the agent knows where it should be. */
function wasMade(call: FailedWithFacts, step: Step, path: string): boolean {
  return stepsBefore(call, step).some(
    (one) => !isMove(one) && /^(?:git )?(?:rm|mv) /.test(one.text) && one.argv.map(pathIn).includes(path),
  );
}

export const ofMissingPath =
  (test: (call: FailedWithFacts, missing: Missing) => Names | undefined): NamedTest["run"] =>
  ({ call, names }) => {
    if (!("failure" in call)) return false;
    const [found] = missingIn(call, names).flatMap((missing) => {
      const more = test(call, missing);
      return more ? { path: missing.path, dir: missing.dir, ...more } : [];
    });
    return found ?? false;
  };
